// Package denoise cleans whole pictures of any size, with a network or with a classical filter.
//
// A picture is cut into tiles. Each is cleaned inside a window that also holds every pixel that its answer depends
// on, so the result is the same as in one piece, and the memory is that of one window for each core.
package denoise

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/parallel"
)

// Small windows spend more of their work on margins, and large ones make progress and cancelling coarse.
const longestWindow = 512

// usualWindowBytes shares some memory among the cores, but leaves each of many enough.
func usualWindowBytes() int { return max(32<<20, 256<<20/max(2, parallel.Workers)) }

// Job is the cleaning of a picture, or of a part of it.
type Job struct {
	Input
	Method Method
	Region image.Rectangle // the whole picture, if empty
	Shrink int             // above 1, each pixel of the result is the mean of a square with this side
	Depth  Depth           // of the result; by default the picture's own

	WindowBytes int // the memory for each core, which a method with a very wide margin may exceed

	Turn     func(clean func()) // if set, it calls for each tile to be cleaned, once there is a core for it
	Progress func(done float64) // if set, it is told after each tile, by one goroutine at a time
}

// Result is a cleaned picture.
type Result struct {
	Picture
	// PSNR is in decibels, of the region as clipped to [0, 1] and before it was shrunk. It is NaN unless noise was added.
	PSNR float64
}

// Run cleans on all cores, unless the context ends first.
func (j Job) Run(ctx context.Context) (Result, error) {
	j = j.withDefaults()
	tiles, size := j.tiles()
	result, squares := j.form().Blank(), make([]float64, len(tiles))
	var hazy haze
	if j.Own.Clipped && j.Method.averages && !j.Scored() {
		hazy = hazeOf(j.Own.Level)
	}
	var next atomic.Int32
	var reporting sync.Mutex
	var workers errgroup.Group
	done := 0
	for range min(parallel.Workers, len(tiles)) {
		workers.Go(func() (err error) {
			defer recoverAs(&err)
			w := worker{Job: j, size: size, haze: hazy, clean: j.Method.start(j.shapeOf(image.Rectangle{Max: size}))}
			for t := int(next.Add(1)) - 1; t < len(tiles) && ctx.Err() == nil; t = int(next.Add(1)) - 1 {
				j.Turn(func() { squares[t] = w.cleanTile(tiles[t], result) })
				reporting.Lock()
				done++
				j.Progress(float64(done) / float64(len(tiles)))
				reporting.Unlock()
			}
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return Result{}, err
	}
	return Result{result, -10 * math.Log10(floats.Sum(squares)/float64(j.shapeOf(j.Region).Pixels()))}, nil
}

// recoverAs keeps a fault in one job from ending the program.
func recoverAs(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("cleaning a picture: %v\n%s", fault, debug.Stack())
	}
}

func (j Job) withDefaults() Job {
	j.Region, j.Shrink, j.Depth = cmp.Or(j.Region, j.Bounds()), max(1, j.Shrink), cmp.Or(j.Depth, j.Picture.Depth)
	if j.Turn == nil {
		j.Turn = func(clean func()) { clean() }
	}
	if j.Progress == nil {
		j.Progress = func(float64) {}
	}
	return j
}

// form is the result, without its pixels.
func (j Job) form() Picture {
	shape := dataset.Shape{Width: ceilDiv(j.Region.Dx(), j.Shrink), Height: ceilDiv(j.Region.Dy(), j.Shrink), Colour: j.Colour}
	return Picture{Shape: shape, Depth: j.Depth, Alpha: j.Alpha && j.Depth != Floats}
}

// Cost is about the memory that the job takes beside its picture, and the multiplications.
func (j Job) Cost() (bytes int, products float64) {
	j = j.withDefaults()
	tiles, size := j.tiles()
	result, area := j.form(), size.X*size.Y
	bytes = min(parallel.Workers, len(tiles))*area*j.bytesPerPixel() + result.Width*result.Height*result.PixelBytes()
	return bytes, j.Method.products * float64(len(tiles)*area*j.Channels())
}

func (j Job) bytesPerPixel() int {
	const copies = 4 // of the window, on its way to the method and back
	return 4 * (j.Method.values + copies*j.Channels())
}

// tile is a part of the result, and the corner of the window in which it is cleaned.
type tile struct {
	image.Rectangle
	corner image.Point
}

// tiles cuts up the region. All windows have one size, so that each core needs one set of buffers.
func (j Job) tiles() (tiles []tile, window image.Point) {
	side := min(longestWindow, int(math.Sqrt(float64(cmp.Or(j.WindowBytes, usualWindowBytes())/j.bytesPerPixel()))))
	longest := max(side-2*j.Method.margin, j.Method.margin, 1)
	columns, width := j.cut(j.Region.Min.X, j.Region.Max.X, j.Width, longest)
	rows, height := j.cut(j.Region.Min.Y, j.Region.Max.Y, j.Height, longest)
	for _, y := range rows {
		for _, x := range columns {
			tiles = append(tiles, tile{image.Rect(x.from, y.from, x.to, y.to), image.Pt(x.window, y.window)})
		}
	}
	return tiles, image.Pt(width, height)
}

// span is a tile along one axis, and where its window starts.
type span struct{ from, to, window int }

// cut divides a part of a length evenly. Windows stay inside the picture, so that its edges are theirs too, and they
// start on the method's grid, so that strides fall where they would in one piece.
func (j Job) cut(from, to, length, longest int) (spans []span, window int) {
	margin, grid := j.Method.margin, max(1, j.Method.grid)
	step := ceilDiv(ceilDiv(to-from, ceilDiv(to-from, longest)), j.Shrink) * j.Shrink
	for at := from; at < to; at += step {
		s := span{at, min(to, at+step), max(0, at-margin) / grid * grid}
		spans, window = append(spans, s), max(window, min(length, s.to+margin)-s.window)
	}
	window += (length - window) % grid
	for i := range spans {
		spans[i].window = min(spans[i].window, length-window)
	}
	return spans, window
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// worker is one core's part in a job.
type worker struct {
	Job
	size        image.Point // of a window
	clean       cleaner
	haze        haze // if there is any
	noisy, kept []float32
}

// cleanTile writes a tile into the result, and returns its squared error.
func (w *worker) cleanTile(t tile, result Picture) (squares float64) {
	window := image.Rectangle{Max: w.size}.Add(t.corner)
	w.noisy, w.kept = w.Read(window, w.noisy), resized(w.kept, w.shapeOf(t.Rectangle).Pixels())
	copyShared(w.kept, t.Rectangle, w.clean(w.noisy), window, w.Channels())
	if w.haze != nil {
		w.haze.removeFrom(w.kept)
	}
	if squares = math.NaN(); w.Scored() {
		squares = squaredError(w.kept, w.Picture.Read(t.Rectangle, w.noisy))
	}
	place := image.Rect(0, 0, ceilDiv(t.Dx(), w.Shrink), ceilDiv(t.Dy(), w.Shrink)).Add(t.Min.Sub(w.Region.Min).Div(w.Shrink))
	result.Write(place, shrink(w.kept, w.shapeOf(t.Rectangle), w.Shrink))
	for y := place.Min.Y; result.Alpha && y < place.Max.Y; y++ {
		for x := place.Min.X; x < place.Max.X; x++ {
			at := image.Pt(x, y)
			result.Depth.set(result.alphaAt(at), w.Picture.Depth.get(w.alphaAt(at.Mul(w.Shrink).Add(w.Region.Min))))
		}
	}
	return squares
}

// squaredError clips the answer, as a screen would.
func squaredError(answer, clean []float32) (sum float64) {
	for p, value := range answer {
		miss := float64(clip(value) - clean[p])
		sum += miss * miss
	}
	return sum
}

// shrink averages squares of pixels, or what there is of them at the edges.
func shrink(values []float32, shape dataset.Shape, side int) []float32 {
	if side == 1 {
		return values
	}
	channels, width := shape.Channels(), ceilDiv(shape.Width, side)
	means := make([]float32, width*ceilDiv(shape.Height, side)*channels)
	for y := range shape.Height {
		for left := 0; left < shape.Width; left += side {
			mean, across := means[(y/side*width+left/side)*channels:], min(side, shape.Width-left)
			share := 1 / float32(across*min(side, shape.Height-y/side*side))
			for x := range across {
				for c := range channels {
					mean[c] += share * clip(values[(y*shape.Width+left+x)*channels+c])
				}
			}
		}
	}
	return means
}
