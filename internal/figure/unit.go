package figure

import (
	"fmt"
	"image"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// chosenUnit returns the query's layer, from 0, and unit, as far as the first shown run has them.
func (s scene) chosenUnit() (run train.Run, layer, unit int) {
	run = s.shown[0]
	layer = min(s.Layer, run.Whole.Depth()) - 1
	if layer >= run.Model.Depth() { // pre-training has yet to reach it
		run.Model = run.Whole.Autoencoder()
	}
	return run, layer, min(s.Unit, run.Whole.Encoder[layer].Maps().Channels-1)
}

// filter enlarges one unit's weights.
func filter(s scene) render.Figure {
	run, layer, unit := s.chosenUnit()
	tile := s.unitFilter(run, layer, run.Whole.FiltersOf(layer, s.Decoder, unit).Row(0))
	alt := fmt.Sprintf("Unit %d of layer %d has weights up to ±%s.", unit, layer+1, number(float64(tile.High)))
	if _, shared := run.Whole.Encoder[layer].Conv(); shared {
		alt += fmt.Sprintf(" It uses the same ones at every place of its map, and sees %d×%d pixels.", tile.Width, tile.Height)
	}
	if layer > 0 {
		alt += " They are multiplied out through the layers below, which is an approximation."
	}
	return s.sheet(render.Sheet{Rows: []render.Row{{Tiles: []render.Tile{tile}}}, Wanted: 1}, alt)
}

// unitAtWork shows the test images that excite a unit most and, with the unit switched off, what their
// reconstructions lose.
func unitAtWork(s scene) render.Figure {
	run, layer, unit := s.chosenUnit()
	network, probe := run.Given(config.Clean).Network(), s.Data.TestProbe
	excitement := s.Excitements(run)[layer][unit]
	var picks []int
	for _, piece := range excitement.Best {
		picks = append(picks, piece.Image)
	}
	clean, _ := s.Evaluator.Images(probe.Only(picks...), config.Clean)
	sheet := render.Sheet{Wanted: 3, Rows: []render.Row{{Heading: s.muted("excited most by"), Tiles: s.tiles(clean)}}}
	for i, piece := range excitement.Best {
		tile := &sheet.Rows[0].Tiles[i]
		tile.Caption = s.muted("%s", brief(piece.Activation))
		if piece.Pixels.Size() != image.Pt(tile.Width, tile.Height) {
			tile.Outlines = []image.Rectangle{piece.Pixels}
		}
	}
	alt := fmt.Sprintf("Unit %d has a mean activation of %s, and reaches %s", unit, brief(excitement.Mean), brief(excitement.Best[0].Activation))
	if sheet.Rows[0].Tiles[0].Outlines != nil {
		alt += " on the outlined pixels"
	}
	alt += "."
	if run.Model.Decodes() {
		sheet.Rows = append(sheet.Rows, render.Row{Heading: s.muted("reconstructed"), Tiles: s.tiles(network.Apply(clean))})
	}
	if !s.Off {
		return s.sheet(sheet, alt)
	}

	silenced := run
	silenced.Model = run.Model.Silenced(layer, unit)
	both := s.Measure([]train.Run{run, silenced}, probe, config.Clean)
	if run.Model.Classifies() {
		return s.sheet(sheet, alt+fmt.Sprintf(" Without it, mistakes go from %s to %s.", percent(both[0].LabelError), percent(both[1].LabelError)))
	}
	sheet.Rows = append(sheet.Rows, s.lossRows(network.Apply(clean), silenced.Given(config.Clean).Network().Apply(clean))...)
	return s.sheet(sheet, alt+fmt.Sprintf(" Without it, the error on clean test images goes from %s to %s.", number(both[0].Error), number(both[1].Error)))
}

func (s scene) lossRows(with, without ae.Matrix) []render.Row {
	lost := render.Row{Heading: s.muted("what is lost")}
	for i := range with.Rows {
		kernel.Difference(with.Row(i), with.Row(i), without.Row(i))
		lost.Tiles = append(lost.Tiles, s.differenceTile(with.Row(i)))
	}
	return []render.Row{{Heading: s.muted("without the unit"), Tiles: s.tiles(without)}, lost}
}
