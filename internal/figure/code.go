package figure

import (
	"fmt"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

const (
	noDecoder      = "No decoder: it learns labels."
	slidersAtATime = 32
)

// cleanCodes returns a run's codes for the clean test probe. They are shared, and must not be changed.
func (s scene) cleanCodes(run train.Run) ae.Matrix {
	return s.Remember([2]any{"codes", run.Index}, func() ae.Matrix {
		return s.Outputs(run.Model.Encode(), s.Data.TestProbe, config.Clean)
	})
}

// decoding returns the shown runs whose decoder fits their encoder.
func (s scene) decoding() []train.Run {
	return slices.DeleteFunc(slices.Clone(s.shown), func(run train.Run) bool { return !run.Model.DecodesCode() })
}

// leftOut says why any run with skips is missing from a figure of all that decode.
func (s scene) leftOut() (rows []render.Row) {
	for _, run := range s.Runs {
		if reason := noSkips(run); reason != "" && s.Run == All && s.Name != "parts" {
			rows = append(rows, render.Row{Heading: s.muted("%s is left out. %s", run.Name, reason)})
		}
	}
	return rows
}

// Slider is one code unit's value for an image, and the range that it has over the test images.
type Slider struct {
	Unit  int             `json:"unit"`
	Value measure.Reading `json:"value,omitzero"`
	Low   measure.Reading `json:"low,omitzero"`
	High  measure.Reading `json:"high,omitzero"`
}

// sliders decodes the chosen image's code as it is, and with some of its units set by hand.
func sliders(s scene) render.Figure {
	run := s.shown[0]
	if !run.Model.Decodes() {
		return s.message(noDecoder)
	}
	clean, _ := s.chosen()
	code, all := run.Given(config.Clean).Encode().Apply(clean), s.cleanCodes(run)
	var units []Slider
	for unit := s.Unit; unit < min(code.Cols, s.Unit+slidersAtATime); unit++ {
		value := code.Row(0)[unit]
		low, high := value, value
		for i := range all.Rows {
			low, high = min(low, all.Row(i)[unit]), max(high, all.Row(i)[unit])
		}
		units = append(units, Slider{unit, measure.Reading(value), measure.Reading(low), measure.Reading(high)})
	}
	before := s.tile(run.Model.Decode().Apply(code).Row(0))
	for unit, value := range s.set {
		if unit < code.Cols {
			code.Row(0)[unit] = value
		}
	}
	after := s.tile(run.Model.Decode().Apply(code).Row(0))
	before.Caption, after.Caption = s.muted("its own"), s.muted("yours")
	moved := squaredDistance(after.Values, before.Values)
	figure := s.sheet(render.Sheet{Rows: []render.Row{{Tiles: []render.Tile{before, after}}}, Wanted: 2},
		fmt.Sprintf("The decoded image with %s set by hand, which moves it by a squared distance of %s.", plural.Of(len(s.set), "unit"), number(moved)))
	figure.Data = units
	return figure
}

// walk goes in a straight line from one test image to another: through the pixels, and through each code.
func walk(s scene) render.Figure {
	steps := max(5, min(9, s.Width/(8*s.Type)))
	to := s.To
	if to == All {
		to = s.Data.Showcase[min(3, len(s.Data.Showcase)-1)]
	}
	ends, _ := s.Evaluator.Images(s.Data.TestSet.Only(s.chosenIndex(), to), config.Clean)
	between := func(ends ae.Matrix) ae.Matrix {
		shares, way := kernel.NewMatrix(steps, 2), kernel.NewMatrix(steps, ends.Cols)
		for i := range steps {
			t := float32(i) / float32(steps-1)
			shares.Row(i)[0], shares.Row(i)[1] = 1-t, t
		}
		kernel.Mul(way, shares, ends)
		return way
	}
	sheet := render.Sheet{Wanted: steps, Whole: true, Rows: []render.Row{{Left: s.muted("pixels"), Tiles: s.tiles(between(ends))}}}
	alt := fmt.Sprintf("A walk of %d steps from test image %d to %d.", steps, s.chosenIndex(), to)
	for _, run := range s.decoding() {
		tiles := s.tiles(run.Model.Decode().Apply(between(run.Given(config.Clean).Encode().Apply(ends))))
		apart := squaredDistance(tiles[steps/2].Values, sheet.Rows[0].Tiles[steps/2].Values)
		sheet.Rows = append(sheet.Rows, render.Row{Left: s.title(run), Tiles: tiles})
		alt += fmt.Sprintf(" Halfway, %s is a squared distance of %s from the mix of the pixels.", run.Name, number(apart))
	}
	sheet.Rows = append(sheet.Rows, s.leftOut()...)
	return sheet.Figure(s.View, alt)
}

// buildUp makes the chosen image from one unit after another, starting with those furthest from their
// means. The rest are held at their means, which is what the decoder's bias expects of them.
func buildUp(s scene) render.Figure {
	const columns = 16
	clean, _ := s.chosen()
	sheet, alt := render.Sheet{Wanted: 8}, "One image built up from its code, a unit at a time."
	for _, run := range s.decoding() {
		code, known := run.Given(config.Clean).Encode().Apply(clean).Row(0), columnMeans(s.cleanCodes(run))
		maps := run.Model.Encoder[run.Model.Depth()-1].Maps()
		units := maps.Channels
		unusual := make([]float32, units)
		for j := range code {
			unusual[j%units] += (code[j] - known[j]) * (code[j] - known[j])
		}
		first := min(s.Unit, units-1)
		order := largestFirst(units, func(unit int) float32 { return unusual[unit] })[:min(units, first+columns)]
		partial, weights := kernel.NewMatrix(len(order)-first, len(code)), run.Model.FiltersOf(run.Model.Depth()-1, true, order[first:]...)
		parts := render.Row{Left: s.title(run), Tiles: []render.Tile{captioned(s.tile(clean.Row(0)), s.muted("clean"))}}
		for rank, unit := range order {
			for j := unit; j < len(code); j += units {
				known[j] = code[j]
			}
			if rank < first {
				continue
			}
			copy(partial.Row(rank-first), known)
			tile := captioned(s.filterTile(weights.Row(rank-first)), s.muted("%s", brief(code[unit])))
			if len(code) > units {
				tile = captioned(s.mosaicTile(newMosaic(maps, 0, unit), code, run), s.muted("map %d", unit))
			}
			parts.Tiles = append(parts.Tiles, tile)
		}
		whole := captioned(s.tile(run.Given(config.Clean).Network().Apply(clean).Row(0)), s.muted("all"))
		sums := render.Row{Left: s.muted("so far"), Tiles: []render.Tile{whole}}
		for i, tile := range s.tiles(run.Model.Decode().Apply(partial)) {
			sums.Tiles = append(sums.Tiles, captioned(tile, s.muted("%d", first+i+1)))
		}
		left := squaredDistance(sums.Tiles[1].Values, clean.Row(0))
		sheet.Rows = append(sheet.Rows, parts, sums)
		alt += fmt.Sprintf(" With %d of its %s, %s has an error of %s.", first+1, plural.Of(units, "unit"), run.Name, number(left))
	}
	if len(sheet.Rows) == 0 {
		return s.message(noDecoder)
	}
	sheet.Rows = append(sheet.Rows, s.leftOut()...)
	return sheet.Figure(s.View, alt)
}
