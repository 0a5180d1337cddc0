package figure

import (
	"fmt"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// filters shows each unit's weights as an image: as many as fit, or with no height given, 256 of each
// run or all of one.
func filters(s scene) render.Figure {
	if s.Source().Points {
		return folds(s)
	}
	sheet, alt := render.Sheet{Wrap: true, Wanted: 240 / s.Type}, "The units' weights as images."
	for _, run := range s.shown {
		layer := min(s.Layer, run.Whole.Depth())
		units := run.Whole.Encoder[layer-1].Maps().Channels
		count := units
		switch {
		case run.Whole.Convolutional() && layer == 1:
			sheet.Whole = len(s.shown) == 1
		case s.Height > 0:
			count = min(count, int(float64(s.Width*s.Height)*s.Density*s.Density)/(s.Data.Test.Width*s.Data.Test.Height)+1)
		case len(s.shown) > 1:
			count = min(count, 256)
		}
		weights := firstFilters(run.Whole, layer-1, s.Decoder, count)
		title := s.title(run)
		title.Text += ": " + s.describeFilters(layer, weights.Rows, units)
		row := render.Row{Heading: s.heading(title)}
		for unit := range weights.Rows {
			tile := s.unitFilter(run, layer-1, weights.Row(unit))
			if len(s.shown) == 1 {
				tile.Pick = render.Pick{Kind: "unit", Index: unit}
			}
			row.Tiles = append(row.Tiles, tile)
		}
		sheet.Rows, alt = append(sheet.Rows, row), alt+" "+title.Text+"."
	}
	return sheet.Figure(s.View, alt)
}

// firstFilters returns so many of a layer's, or fewer if taking them through large convolutions would be slow.
func firstFilters(model ae.Model, l int, decoder bool, count int) ae.Matrix {
	const mostProducts = 2e10
	if !model.Convolutional() {
		return model.Filters(l, decoder).Slice(0, count)
	}
	products := 0
	for _, block := range model.Encoder[:l+1] {
		products += block.Weights().Products()
	}
	return model.FiltersOf(l, decoder, upTo(min(count, int(mostProducts/float64(products))))...)
}

func (s scene) describeFilters(layer, shown, all int) string {
	text := fmt.Sprint(all, " encoder filters")
	if s.Decoder {
		text = fmt.Sprint(all, " decoder filters")
	}
	if s.Height == 0 && shown < all {
		text = fmt.Sprint(shown, " of ", text)
	}
	if layer > 1 {
		text += fmt.Sprintf(" of layer %d, approximated by multiplying out the weights", layer)
	}
	return text
}

// features shows a few units of each layer, each above the test images that excite it most.
func features(s scene) render.Figure {
	const units, examples = 24, 3
	run, probe := s.shown[0], s.Data.TestProbe
	clean, _ := s.Evaluator.Images(probe, config.Clean)
	pass := run.Whole.At(0).Encode().NewPass(clean.Rows)
	pass.Forward(clean)
	sheet, alt := render.Sheet{Wanted: 6}, "Filters of each layer, and the test images that excite them most."
	// In little room, each layer keeps one row of examples.
	rows := examples
	if s.Height > 0 {
		rows = max(1, min(examples, s.Height/(run.Whole.Depth()*30)-1))
	}
	for l := range run.Whole.Depth() {
		weights, outputs := run.Whole.Filters(l, false), pass.Output(len(run.Whole.EncodeTo(l+1)))
		name, width := fmt.Sprint("layer ", l+1), ae.Span(weights)/s.Data.Test.Channels()
		if l > 0 {
			name += " ≈"
		}
		block := make([]render.Row, 1+rows)
		block[0].Left, block[0].Right = render.Words{Text: name, Color: s.color(run), Bold: true}, s.muted("spans %d px", width)
		block[1].Left = s.muted("excited by")
		for unit := range min(units, weights.Rows) {
			block[0].Tiles = append(block[0].Tiles, s.filterTile(weights.Row(unit)))
			order := largestFirst(outputs.Rows, func(i int) float32 { return outputs.Row(i)[unit] })
			for rank, i := range order[:min(rows, len(order))] {
				block[1+rank].Tiles = append(block[1+rank].Tiles, s.tile(clean.Row(i)))
			}
		}
		sheet.Rows = append(sheet.Rows, block...)
		alt += fmt.Sprintf(" In layer %d, half of a filter's energy lies in a median of %s.", l+1, plural.Of(width, "pixel"))
	}
	sheet.Rows[0].Heading = s.heading(s.muted("%s. ≈ marks weights multiplied out; a span is the median count of pixels with half a filter's energy.", run.Name))
	if s.Bare && slices.ContainsFunc(s.Runs, func(other train.Run) bool { return other.Whole.Convolutional() }) {
		sheet.Rows[0].Heading = s.title(run) // since the page may be following a run that has no such figure
	}
	return sheet.Figure(s.View, alt)
}
