package figure

import (
	"fmt"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// drawing shows what each run makes of the visitor's strokes, or of a test image or their picture with them rubbed out.
func drawing(s scene) render.Figure {
	if s.Source().Points {
		return arrows(s)
	}
	shape, pen := s.Data.Test.Shape, s.Data.Pen
	input, _ := s.chosen()
	want := input.Clone().Row(0)
	switch {
	case s.picture != nil:
		want = s.picture
		fallthrough
	case s.Erase:
		copy(input.Row(0), pen.Erase(want, s.strokes, shape))
	default:
		want = pen.Draw(s.strokes, shape)
		copy(input.Row(0), want)
	}
	sheet := render.Sheet{Wanted: 4, Widest: "error 000, usually 00.0"}
	alt := "Each run's code and reconstruction of the drawing."
	for _, run := range s.shown {
		model := run.Given(config.Clean)
		row := render.Row{Left: s.title(run), Tiles: []render.Tile{s.tile(input.Row(0)), s.codeTile(model, model.Encode().Apply(input).Row(0), run)}}
		output := model.Network().Apply(input).Row(0)
		if run.Model.Classifies() {
			best := train.Largest(output)
			row.Tiles = append(row.Tiles, render.Tile{Caption: render.Words{Text: s.Source().Classes[best], Color: s.theme.Ink, Bold: true}})
			row.Right = s.muted("%s, %.0f%% sure", s.Source().Classes[best], 100*output[best])
		} else {
			miss := make([]float32, len(want))
			squaredError := float64(kernel.Difference(miss, output, want))
			row.Tiles = append(row.Tiles, s.tile(output), s.differenceTile(miss))
			row.Right = s.muted("error %s, usually %s", number(squaredError), number(s.cleanError(run)))
			if squaredError > 3*s.cleanError(run) {
				row.Right.Color = s.theme.Alert
			}
		}
		words := run.Name + ": " + row.Right.Text
		if s.Width < 45*s.Type { // on a phone the words go above, and leave the pictures the width
			sheet.Widest, row = "", render.Row{Heading: render.Words{Text: words, Color: s.color(run), Bold: true}, Tiles: row.Tiles}
		}
		sheet.Rows, alt = append(sheet.Rows, row), alt+" "+words+"."
	}
	for i, caption := range []string{"input", "code", "output", "error"} {
		if tiles := sheet.Rows[len(sheet.Rows)-1].Tiles; i < len(tiles) && tiles[i].Values != nil {
			tiles[i].Caption = s.muted("%s", caption)
		}
	}
	figure := sheet.Figure(s.View, alt)
	figure.Data = pen.Blank // so that the pad has the same colours
	return figure
}

// cleanError is a run's error on clean test images.
func (s scene) cleanError(run train.Run) float64 {
	return s.Remember([2]any{"clean error", run.Index}, func() float64 {
		return s.Measure([]train.Run{run}, s.Data.TestProbe, config.Clean)[0].Error
	})
}

// arrows shows where each run moves the point of the plane that is pointed at.
func arrows(s scene) render.Figure {
	at := kernel.NewMatrix(1, 2)
	at.Row(0)[0], at.Row(0)[1] = float32(s.X*planeSide), float32(s.Y*planeSide)
	var charts []render.Chart
	from := point(at.Row(0))
	alt := fmt.Sprintf("The point (%.2f, %.2f) and its reconstructions.", from.X, from.Y)
	for _, run := range s.shown {
		to := point(run.Given(s.TestNoise()).Network().Apply(at).Row(0))
		chart := s.plane(s.title(run),
			render.Series{Color: s.color(run), Style: render.Arrows, Points: []render.XY{from, to}},
			render.Series{Color: s.color(run), Style: render.Dots, Points: []render.XY{to}})
		chart.Pointable = true
		charts, alt = append(charts, chart), alt+fmt.Sprintf(" %s: (%.2f, %.2f).", run.Name, to.X, to.Y)
	}
	return render.Charts(s.View, alt, charts...)
}

// gallery offers test images to choose from.
func gallery(s scene) render.Figure {
	clean, _ := s.Evaluator.Images(s.Data.TestSet.Only(s.Data.Showcase...), config.Clean)
	tiles := s.tiles(clean)
	for i, pick := range s.Data.Showcase {
		tiles[i].Pick = render.Pick{Kind: "image", Index: pick}
	}
	return render.Sheet{Rows: []render.Row{{Tiles: tiles}}, Wrap: true, Wanted: 10}.Figure(s.View, "Test images to choose from.")
}
