package measure

import (
	"cmp"
	"image"
	"slices"

	"autoencoder-playground/internal/baseline"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
)

// handwriting finds the ink in a photograph of a digit, and draws it as MNIST was made: white on black, of one size
// and centred. It returns nil if there is no ink, or if the picture is like those already, perhaps with noise.
func handwriting(picture image.Image, pen dataset.Pen, to dataset.Shape) []byte {
	const longest = 200
	shape := dataset.Shape{Width: picture.Bounds().Dx(), Height: picture.Bounds().Dy()}.Within(longest)
	grey, paper := make([]float32, shape.Pixels()), make([]float32, shape.Pixels())
	kernel.FromBytes(grey, dataset.Fit(picture, shape))
	if usual := quantile(grey, 0.5); usual < 0.15 || usual > 0.85 && shape == to {
		return nil
	}
	baseline.Median(min(shape.Width, shape.Height)*2/3|1)(paper, grey, shape.Width) // which follows shadows, and not strokes
	dots := mainBlots(inked(grey, paper), shape.Width)
	if len(dots) == 0 {
		return nil
	}
	pixels := make([]byte, to.Pixels())
	for p, value := range trace(dots, pen, to) {
		pixels[p] = byte(255*value + 0.5)
	}
	return pixels
}

func quantile(values []float32, share float64) float32 {
	return slices.Sorted(slices.Values(values))[int(share*float64(len(values)-1))]
}

// inked says which pixels are about half as far from the paper as the strongest ink is: darker, or lighter for chalk.
func inked(grey, paper []float32) []bool {
	const faintest, specks = 0.06, 0.003
	ink, contrast := make([]bool, len(grey)), make([]float32, len(grey))
	kernel.Difference(contrast, grey, paper)
	strongest := quantile(contrast, specks)
	if chalk := quantile(contrast, 1-specks); chalk > -1.5*strongest {
		strongest = chalk
	}
	for p := range ink {
		ink[p] = max(strongest, -strongest) > faintest && contrast[p]/strongest > 0.45
	}
	return ink
}

// mainBlots returns the inked pixels, without specks of dirt. What touches the picture's edge, as a shadow or the table
// does, counts only if there is little else.
func mainBlots(ink []bool, width int) (dots []image.Point) {
	bounds := image.Rect(0, 0, width, len(ink)/width)
	var blots [][]image.Point
	for p := range ink {
		var blot []image.Point
		take := func(at image.Point) {
			if at.In(bounds) && ink[at.Y*width+at.X] {
				ink[at.Y*width+at.X], blot = false, append(blot, at)
			}
		}
		take(image.Pt(p%width, p/width))
		for i := 0; i < len(blot); i++ {
			for near := range 25 { // which bridges a gap of one pixel
				take(blot[i].Add(image.Pt(near%5-2, near/5-2)))
			}
		}
		if blot != nil {
			blots = append(blots, blot)
		}
	}
	weight := func(blot []image.Point) int {
		if slices.ContainsFunc(blot, func(at image.Point) bool { return !at.In(bounds.Inset(1)) }) {
			return len(blot)
		}
		return 30 * len(blot)
	}
	slices.SortFunc(blots, func(a, b []image.Point) int { return cmp.Compare(weight(b), weight(a)) })
	for _, blot := range blots {
		if 5*weight(blot) >= weight(blots[0]) {
			dots = append(dots, blot...)
		}
	}
	return dots
}

// trace draws some pixels with a pen, which is the finer the wider their strokes are already.
func trace(dots []image.Point, pen dataset.Pen, to dataset.Shape) []float32 {
	box, isDot := image.Rectangle{}, map[image.Point]bool{}
	for _, at := range dots {
		box, isDot[at] = box.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))}), true
	}
	side, outline := float64(max(box.Dx(), box.Dy())), 0.0
	var strokes [][]dataset.Point
	for _, at := range dots {
		strokes = append(strokes, []dataset.Point{{X: float64(at.X-box.Min.X) / side, Y: float64(at.Y-box.Min.Y) / side}})
		if !isDot[at.Add(image.Pt(1, 0))] || !isDot[at.Add(image.Pt(0, 1))] {
			outline += 2
		}
	}
	halfWidth := float64(len(dots))/outline - 0.5 // between the middles of its outermost pixels
	pen.Radius = max(0.5/float64(to.Width), pen.Radius-halfWidth*pen.Box/side)
	return pen.Draw(strokes, to)
}
