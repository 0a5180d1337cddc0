package figure

import (
	"cmp"
	"fmt"
	"math"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// These four are the stations of one image's way through one run.

func cleanImage(s scene) render.Figure {
	if s.picture != nil {
		return s.single(s.picture, "Your picture, as the network is given it.")
	}
	clean, _ := s.chosen()
	return s.single(clean.Row(0), "The clean test image.")
}

func noisyImage(s scene) render.Figure {
	return s.single(s.input().Row(0), "The input to the network.")
}

func answer(s scene) render.Figure {
	run := s.shown[0]
	output := run.Given(s.TestNoise()).Network().Apply(s.input()).Row(0)
	if run.Model.Decodes() {
		return s.single(output, "The reconstruction by "+run.Name+".")
	}
	best := train.Largest(output)
	words := render.Words{Text: s.Source().Classes[best], Color: s.color(run), Bold: true}
	sure := s.muted("%.0f%% sure", 100*output[best])
	return render.Sheet{Rows: []render.Row{{Heading: words}, {Heading: sure}}}.Figure(s.View, words.Text+", "+sure.Text)
}

// input is what the first shown run is given: labels are learned from clean images.
func (s scene) input() ae.Matrix {
	clean, noisy := s.chosen()
	if s.shown[0].Model.Classifies() {
		return clean
	}
	return noisy
}

func (s scene) single(pixels []float32, alt string) render.Figure {
	if s.Source().Points {
		chart := s.plane(s.heading(s.title(s.shown[0])), render.Series{Color: s.color(s.shown[0]), Style: render.Dots, Points: []render.XY{point(pixels)}})
		return render.Charts(s.View, fmt.Sprintf("%s It is the point (%.2f, %.2f).", alt, pixels[0], pixels[1]), chart)
	}
	return render.Sheet{Rows: []render.Row{{Tiles: []render.Tile{s.tile(pixels)}}}, Wanted: 1}.Figure(s.View, alt)
}

func code(s scene) render.Figure {
	run := s.shown[0]
	values, room := run.Given(s.TestNoise()).Encode().Apply(s.input()).Row(0), int(float64(min(s.Width, cmp.Or(s.Height, s.Width)))*s.Density)
	alt := fmt.Sprintf("The code of %s, which begins %.2f.", plural.Of(len(values), "number"), values[:min(8, len(values))])
	var tile render.Tile
	top := run.Model.Encoder[run.Model.Depth()-1]
	if _, ok := top.Conv(); ok {
		mosaic := newMosaic(top.Maps(), room, 0)
		tile, alt = s.mosaicTile(mosaic, values, run), alt+fmt.Sprintf(" The picture has %d of its %s.", mosaic.Count, plural.Of(mosaic.Maps, "feature map"))
	} else {
		tile = s.codeColumns(values, run, room)
	}
	figure := render.Sheet{Rows: []render.Row{{Tiles: []render.Tile{tile}}}, Wanted: 1}.Figure(s.View, alt)
	figure.Data = s.diagram(run)
	return figure
}

// codeColumns shows a dense code in a square of device pixels.
func (s scene) codeColumns(values []float32, run train.Run, room int) render.Tile {
	columns := int(math.Ceil(math.Sqrt(float64(len(values)) / 2)))
	if len(values) > 100 {
		columns = int(math.Ceil(math.Sqrt(float64(len(values)))))
	}
	rows := (len(values) + columns - 1) / columns
	pitch := max(1, min(int(40*s.Density), room/rows))
	return s.grid(values, run, columns, pitch, min(pitch/4, int(math.Ceil(s.Density))))
}
