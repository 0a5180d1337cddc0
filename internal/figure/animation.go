package figure

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// A frame's measures, in pixels.
const frameWidth, frameMargin, frameType = 880, 20, 15

// Frame draws one frame of an animation: the epoch, the reconstructions, the filters and the curve.
// All snapshots of an experiment give the same size.
func Frame(snapshot *train.Snapshot) (*image.RGBA, error) {
	const left, right, middle = frameMargin, frameWidth - frameMargin, frameWidth / 2
	runs, tile := len(snapshot.Runs), snapshot.Data.Test.Height
	upper, lower := (runs+2)*(max(tile, 56)+4), max(288, runs*(max(tile, 28)+2*frameType))
	if snapshot.Source().Points {
		upper = 300
	}
	caption := image.Rect(left, 14, right, 40)
	bar := image.Rect(left, caption.Max.Y+4, right, caption.Max.Y+8)
	above := image.Rect(left, 0, right, upper).Add(image.Pt(0, bar.Max.Y+frameMargin))
	below := image.Rect(left, 0, right, lower).Add(image.Pt(0, above.Max.Y+frameMargin/2))

	frame := image.NewRGBA(image.Rect(0, 0, frameWidth, below.Max.Y+frameMargin/2))
	fill := func(box image.Rectangle, ink color.Color) {
		draw.Draw(frame, box, image.NewUniform(ink), image.Point{}, draw.Src)
	}
	fill(frame.Rect, render.Light.Paper)
	fill(bar, render.Light.Faint)
	bar.Max.X = left + bar.Dx()*snapshot.Step/max(1, snapshot.Steps)
	fill(bar, render.Light.Ink)
	writeCaption(frame, caption, snapshot)

	for name, box := range map[string]image.Rectangle{
		"triples": above,
		"filters": image.Rect(left, below.Min.Y, middle, below.Max.Y),
		"loss":    image.Rect(middle+frameMargin/2, below.Min.Y, right, below.Max.Y),
	} {
		query := NewQuery(name)
		query.View = render.View{Width: box.Dx(), Height: box.Dy(), Density: 1, Type: frameType}
		drawn, err := Draw(snapshot, query)
		if err != nil {
			return nil, err
		}
		draw.Draw(frame, box, drawn.Image(), image.Point{}, draw.Src)
	}
	return frame, nil
}

// writeCaption says on the left how far training has come, and on the right what is shown.
func writeCaption(frame *image.RGBA, box image.Rectangle, snapshot *train.Snapshot) {
	line := func(words render.Words, size, width int) *image.RGBA {
		view := render.View{Width: width, Density: 1, Type: size}
		drawn := render.Sheet{Rows: []render.Row{{Heading: words}}}.Figure(view, "")
		drawn.StandIns = map[string]string{snapshot.Source().Label: "Your images"}
		return drawn.Image()
	}
	longest := slices.MaxFunc(snapshot.Runs, func(a, b train.Run) int { return a.TotalEpochs() - b.TotalEpochs() })
	epoch := fmt.Sprintf("Epoch %.2f of %d · step %s", snapshot.Epoch(), longest.TotalEpochs(), grouped(snapshot.Step))
	draw.Draw(frame, box, line(render.Words{Text: epoch, Color: render.Light.Ink, Bold: true}, frameType+3, box.Dx()/2), image.Point{}, draw.Src)

	about := line(render.Words{Text: fmt.Sprint(snapshot.Source().Label, ", tested with ", snapshot.TestNoise()), Color: render.Light.Muted}, frameType, box.Dx()/2)
	box.Min = box.Max.Sub(about.Rect.Size())
	draw.Draw(frame, box, about, image.Point{}, draw.Src)
}
