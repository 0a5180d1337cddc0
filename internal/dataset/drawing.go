package dataset

import "math"

// Point is a place on a drawing pad, from (0, 0) at the top left to (1, 1).
type Point struct{ X, Y float64 }

// Pen says how a drawing is made to look like a data set's images. Its lengths are fractions of a side.
type Pen struct {
	Radius  float64
	Box     float64 // the drawing's longer side is scaled to this and centred; 0 leaves it as drawn
	ByMass  bool    // centred by its centre of mass, and not its box
	Blank   float32 // what an erased pixel becomes
	Patches bool    // its mean is moved to 0.5
}

var (
	digitPen   = Pen{Radius: 1.3 / 28, Box: 20.0 / 28, ByMass: true} // as MNIST was made
	clothesPen = Pen{Radius: 1.8 / 28, Box: 1}
	patchPen   = Pen{Radius: 0.1, Blank: 0.5, Patches: true}
)

// penFor draws dark on light if the images are mostly light.
func penFor(images Images) Pen {
	var sum float32
	mean := images.Slice(0, min(100, images.Count)).Mean()
	for _, value := range mean {
		sum += value
	}
	return Pen{Radius: 0.05, Blank: float32(math.Round(float64(sum) / float64(len(mean))))}
}

const eraserRadius = 0.08 // of a side

// Draw returns an image of some strokes.
func (p Pen) Draw(strokes [][]Point, shape Shape) []float32 {
	place, side := p.fit(strokes), shape.Width
	cover := ink(strokes, place, p.Radius, shape)
	var mass, x, y float64
	for i, value := range cover {
		v := float64(value)
		mass, x, y = mass+v, x+v*(float64(i%side)+0.5), y+v*(float64(i/side)+0.5)
	}
	if total := mass * float64(side); p.ByMass && mass > 0 {
		cover = ink(strokes, func(at Point) Point { return Point{place(at).X + 0.5 - x/total, place(at).Y + 0.5 - y/total} }, p.Radius, shape)
	}
	image := make([]float32, shape.Pixels())
	for i := range image {
		if value := cover[i/shape.Channels()]; p.Patches {
			image[i] = max(0.1, min(0.9, 0.5+0.6*(value-float32(mass)/float32(len(cover)))))
		} else {
			image[i] = p.Blank + value*(1-2*p.Blank)
		}
	}
	return image
}

// Erase returns an image with some strokes rubbed out.
func (p Pen) Erase(image []float32, strokes [][]Point, shape Shape) []float32 {
	erased, cover := make([]float32, len(image)), ink(strokes, asDrawn, eraserRadius, shape)
	for i := range erased {
		erased[i] = image[i] + cover[i/shape.Channels()]*(p.Blank-image[i])
	}
	return erased
}

func asDrawn(at Point) Point { return at }

// fit scales and centres strokes into the pen's box. The beginnings of a drawing are not blown up.
func (p Pen) fit(strokes [][]Point) func(Point) Point {
	const smallest = 0.2
	if p.Box == 0 {
		return asDrawn
	}
	low, high := Point{1, 1}, Point{}
	for _, stroke := range strokes {
		for _, at := range stroke {
			low, high = Point{min(low.X, at.X), min(low.Y, at.Y)}, Point{max(high.X, at.X), max(high.Y, at.Y)}
		}
	}
	scale := (p.Box - 2*p.Radius) / max(smallest, high.X-low.X, high.Y-low.Y)
	return func(at Point) Point {
		return Point{0.5 + scale*(at.X-(low.X+high.X)/2), 0.5 + scale*(at.Y-(low.Y+high.Y)/2)}
	}
}

// ink returns how much of each pixel a round pen covers.
func ink(strokes [][]Point, place func(Point) Point, radius float64, shape Shape) []float32 {
	image, width, height := make([]float32, shape.Width*shape.Height), float64(shape.Width), float64(shape.Height)
	reach := radius*width + 0.5
	for _, stroke := range strokes {
		for i := range stroke {
			a, b := place(stroke[max(0, i-1)]), place(stroke[i])
			a, b = Point{a.X*width - 0.5, a.Y*height - 0.5}, Point{b.X*width - 0.5, b.Y*height - 0.5}
			for y := max(0, int(min(a.Y, b.Y)-reach)); y <= min(shape.Height-1, int(max(a.Y, b.Y)+reach)); y++ {
				for x := max(0, int(min(a.X, b.X)-reach)); x <= min(shape.Width-1, int(max(a.X, b.X)+reach)); x++ {
					image[y*shape.Width+x] = max(image[y*shape.Width+x], float32(min(1, reach-distance(Point{float64(x), float64(y)}, a, b))))
				}
			}
		}
	}
	return image
}

// distance is from p to the segment between a and b.
func distance(p, a, b Point) float64 {
	dx, dy := b.X-a.X, b.Y-a.Y
	along := max(0, min(1, ((p.X-a.X)*dx+(p.Y-a.Y)*dy)/(dx*dx+dy*dy+1e-12)))
	return math.Hypot(p.X-a.X-along*dx, p.Y-a.Y-along*dy)
}
