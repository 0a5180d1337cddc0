package dataset

import (
	"image"
	"math/rand/v2"

	"autoencoder-playground/internal/kernel"
)

// patch says where a patch lies among the bytes of some photographs: its first pixel, and the steps to the next
// pixel and the next row. Swapping or negating the steps turns and mirrors it.
type patch struct{ first, right, down int32 }

// levels is the value of each byte.
var levels = func() (values [256]float32) {
	var all [256]byte
	for b := range all {
		all[b] = byte(b)
	}
	kernel.FromBytes(values[:], all[:])
	return values
}()

func (p patch) read(pixels []float32, photos []byte, shape Shape) {
	channels, right := shape.Channels(), int(p.right)
	for y := range shape.Height {
		row := pixels[y*shape.Width*channels:][:shape.Width*channels]
		for c := range channels {
			for x, at := c, int(p.first)+y*int(p.down)+c; x < len(row); x, at = x+channels, at+right {
				row[x] = levels[photos[at]]
			}
		}
	}
}

// turned returns one of a square's eight turns and mirror images.
func (p patch) turned(way, side int) patch {
	if way&1 != 0 {
		p.first, p.right = p.first+int32(side-1)*p.right, -p.right
	}
	if way&2 != 0 {
		p.first, p.down = p.first+int32(side-1)*p.down, -p.down
	}
	if way&4 != 0 {
		p.right, p.down = p.down, p.right
	}
	return p
}

// split picks the corner of a training or a test patch in a photograph. No pixel may be in both kinds.
type split func(random *rand.Rand, photo Shape, side int, test bool) image.Point

// byStrip keeps the right fifth of a photograph for the test.
func byStrip(random *rand.Rand, photo Shape, side int, test bool) image.Point {
	from, to := 0, photo.Width*4/5
	if test {
		from, to = to, photo.Width
	}
	return image.Pt(from+random.IntN(max(1, to-from-side+1)), random.IntN(photo.Height-side+1))
}

// byCells lays a grid over a photograph, and keeps one in so many of its cells for the test. They lie a knight's
// move or so apart, so that the test sees sky, subject and ground as training does.
func byCells(oneIn int) split {
	return func(random *rand.Rand, photo Shape, side int, test bool) image.Point {
		cells := func(length int) int { return max(min(5, length/side), 2*length/(3*side)) }
		columns, rows := cells(photo.Width), cells(photo.Height)
		for {
			at := image.Pt(random.IntN(photo.Width-side+1), random.IntN(photo.Height-side+1))
			if test { // few places at random would lie wholly in one cell
				at = image.Pt(withinCell(random, photo.Width, columns, side), withinCell(random, photo.Height, rows, side))
			}
			fits := true
			for _, corner := range [4]image.Point{{0, 0}, {side - 1, 0}, {0, side - 1}, {side - 1, side - 1}} {
				column, row := (at.X+corner.X)*columns/photo.Width, (at.Y+corner.Y)*rows/photo.Height
				fits = fits && ((column+3*row)%oneIn == 0) == test
			}
			if fits || columns*rows == 1 {
				return at
			}
		}
	}
}

// withinCell picks where a patch starts, so that it lies in one of the equal cells along a length.
func withinCell(random *rand.Rand, length, cells, side int) int {
	cell := random.IntN(cells)
	from, to := (cell*length+cells-1)/cells, ((cell+1)*length+cells-1)/cells
	return from + random.IntN(to-from-side+1)
}

// cutter picks patches from photographs. They take no memory of their own.
type cutter struct {
	photos []Images
	side   int
	split  split
	turns  bool
}

// cut returns the training patches, and so many test patches.
func (c cutter) cut(tests int) (train, test Images) {
	all := Images{Shape: Shape{c.side, c.side, c.photos[0].Colour}, Count: trainingPatches + tests}
	var starts []int
	for _, photo := range c.photos {
		starts, all.bytes = append(starts, len(all.bytes)), append(all.bytes, photo.bytes...)
	}
	random, channels := rand.New(rand.NewPCG(1, uint64(c.side))), all.Channels()
	for i := range all.Count {
		n := random.IntN(len(c.photos))
		photo := c.photos[n].Shape
		at := c.split(random, photo, c.side, i >= trainingPatches)
		p := patch{int32(starts[n] + (at.Y*photo.Width+at.X)*channels), int32(channels), int32(photo.Width * channels)}
		if c.turns {
			p = p.turned(random.IntN(8), c.side)
		}
		all.patches = append(all.patches, p)
	}
	return all.Slice(0, trainingPatches), all.Slice(trainingPatches, all.Count)
}
