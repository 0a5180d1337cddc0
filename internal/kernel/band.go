package kernel

import "sync"

// scratch is the memory of one call to a convolution.
type scratch struct {
	input, output, weights room
	gathered
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// room grows to the most that has been taken from it.
type room []float32

// take leaves a vector's worth to spare, for a tile that runs over the end.
func (r *room) take(n int) []float32 {
	if len(*r) < n+line {
		*r = aligned(n + line)
	}
	return (*r)[:n]
}

// band is the part of a convolution's input that is worked on at a time, copied into a border of zeros: some rows
// of a large image, or several small images. It is a grid of cells, each of which gives the same outputs from its
// own pixels and their neighbours.
type band struct {
	Maps
	cellWidth, cellHeight int // in pixels
	across, down, images  int // cells in a row, rows of them, and images
}

// bandFloats keeps a band in the second-level cache, beside the weights.
const bandFloats = 16 << 10

func newBand(m Maps, cellWidth, cellHeight int) band {
	const fewestRows, mostImages = 4, 16
	b := band{Maps: m, cellWidth: cellWidth, cellHeight: cellHeight, across: ceilDiv(m.Width, cellWidth), images: 1}
	b.down = split(b.allDown(), max(fewestRows, bandFloats/(b.pitch()*cellHeight))).at(0)
	if b.down == b.allDown() {
		b.images = max(1, min(mostImages, bandFloats/b.imageSize()))
	}
	return b
}

func (b *band) allDown() int   { return ceilDiv(b.Height, b.cellHeight) }
func (b *band) pitch() int     { return (b.across*b.cellWidth + 2) * b.Channels }
func (b *band) imageSize() int { return (b.down*b.cellHeight + 2) * b.pitch() }

// offsets lists where each cell is in an array with these steps.
func (b *band) offsets(image, down, across int) (offsets []int32) {
	for i := range b.images {
		for y := range b.down {
			for x := range b.across {
				offsets = append(offsets, int32(i*image+y*down+x*across))
			}
		}
	}
	return offsets
}

// origins lists where each cell's border begins.
func (b *band) origins() []int32 {
	return b.offsets(b.imageSize(), b.cellHeight*b.pitch(), b.cellWidth*b.Channels)
}

// tap is how far a value lies from its cell's origin. The cell's first pixel is (0, 0).
func (b *band) tap(x, y, channel int) int32 {
	return int32((y+1)*b.pitch() + (x+1)*b.Channels + channel)
}

// piece says what a band holds at present.
type piece struct{ image, images, top, down int } // the last two count rows of cells

// each fills the band with one piece of the maps after another.
func (b *band) each(maps Matrix, s *scratch, do func(p piece, cells int)) {
	s.a = s.input.take(min(b.images, maps.Rows) * b.imageSize())
	clear(s.a)
	for image := 0; image < maps.Rows; image += b.images {
		for top := 0; top < b.allDown(); top += b.down {
			p := piece{image, min(b.images, maps.Rows-image), top, min(b.down, b.allDown()-top)}
			for i := range p.images {
				b.fill(s.a[i*b.imageSize():], maps.Row(image+i), p)
			}
			do(p, p.images*p.down*b.across)
		}
	}
}

func (b *band) fill(to, image []float32, p piece) {
	width, pitch := b.Width*b.Channels, b.pitch()
	for row := range p.down*b.cellHeight + 2 {
		if y, inside := p.top*b.cellHeight+row-1, to[row*pitch+b.Channels:][:width]; y >= 0 && y < b.Height {
			copy(inside, image[y*width:])
		} else {
			clear(inside)
		}
	}
}
