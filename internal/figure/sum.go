package figure

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/render"
)

const window = 3

// term is what one map adds to a convolution's sum. A value that is NaN is a 0 which is not in the map.
type term struct {
	unit                      int
	values, weights, products [window * window]float32
	sum                       float32
}

// terms lays out the sum of one output. A transposed convolution is shown as the plain one that it equals: over its
// input spread out by the stride, with the kernel turned half round.
func terms(conv ae.Conv, input []float32, unit int, at image.Point) []term {
	in := conv.In()
	all := make([]term, in.Channels)
	for k := range all {
		t := &all[k]
		for i := range t.values {
			offset, between := image.Pt(i%window-1, i/window-1), false
			from := at.Mul(conv.Stride).Add(offset)
			if conv.Transposed {
				from = at.Add(offset).Div(conv.Stride)
				between, t.weights[i] = from.Mul(conv.Stride) != at.Add(offset), *conv.W.At(k, (unit+1)*len(t.values)-1-i)
			} else {
				t.weights[i] = *conv.W.At(unit, k*len(t.values)+i)
			}
			t.unit, t.values[i] = k, float32(math.NaN())
			if !between && from.In(image.Rect(0, 0, in.Width, in.Height)) {
				t.values[i] = input[(from.Y*in.Width+from.X)*in.Channels+k]
				t.sum += t.values[i] * t.weights[i]
			}
			t.products[i] = t.values[i] * t.weights[i]
		}
	}
	return all
}

// windowSum shows the arithmetic of the place that is pointed at, for the maps that add the most to it.
func windowSum(s scene) render.Figure {
	f := s.forward()
	input := f.values[f.place.Layer-1]
	if f.lessGrey() || f.told() {
		input = ae.Network(f.blocks[0][:1]).Apply(s.input()).Row(0)
	}
	all := terms(f.conv(), input, f.place.Unit, f.place.point())
	shown := min(len(all), window)
	if s.Height > 0 { // a row is four of the eleven cells that go across, and a heading
		shown = max(1, min(len(all), (s.Height-s.Type)/(4*min(s.Width, 28*s.Type)/11+3*s.Type/2)))
	}
	var limits [3]float32
	order := largestFirst(len(all), func(k int) float32 { return magnitude(all[k].sum) })[:shown]
	for _, t := range all {
		limits = [3]float32{max(limits[0], magnitude(t.values[:]...)), max(limits[1], magnitude(t.weights[:]...)), max(limits[2], magnitude(t.products[:]...))}
	}
	sheet := render.Sheet{Wanted: 3, Whole: true}
	for _, k := range order {
		t, row := all[k], render.Row{Heading: s.muted("%s adds %.3f", f.source(k), all[k].sum)}
		for i, numbers := range [][]float32{t.values[:], t.weights[:], t.products[:]} {
			row.Tiles = append(row.Tiles, s.numbersTile(numbers, limits[i]))
		}
		sheet.Rows = append(sheet.Rows, row)
	}
	for i, caption := range []string{"values", "× weights", "= products"} {
		sheet.Rows[shown-1].Tiles[i].Caption = s.muted("%s", caption)
	}
	words := f.arithmetic(all, shown)
	for sentence := range strings.SplitAfterSeq(words, ". ") {
		sheet.Rows = append(sheet.Rows, render.Row{Heading: s.heading(s.muted("%s", sentence))})
	}
	return s.sheet(sheet, words)
}

// lessGrey reports whether the place's convolution is given the image less a constant.
func (f forward) lessGrey() bool {
	_, shifts := f.blocks[f.place.Layer-1][0].(ae.Shift)
	return shifts
}

// told reports whether it is given the image scaled, and the level of the noise as one more map.
func (f forward) told() bool { return f.place.Layer == 1 && f.run.Told }

// source names one of the maps that the place reads.
func (f forward) source(unit int) string {
	if f.place.Layer > 1 {
		return fmt.Sprintf("map %d of %s", unit, f.name(f.place.Layer-1))
	}
	if f.told() && unit == f.Data.Test.Channels() {
		return "σ"
	}
	name := "the input"
	if f.Data.Test.Colour {
		name = []string{"red", "green", "blue"}[unit]
	}
	if f.lessGrey() || f.told() && f.run.Skips {
		name = fmt.Sprintf("(%s − %v)", name, ae.Grey)
	}
	if f.told() {
		name += " / √(1 + σ²)"
	}
	return name
}

func (f forward) arithmetic(all []term, shown int) string {
	p, block, maps, seen := f.place, f.blocks[f.place.Layer-1], f.blocks[f.place.Layer-1].Maps(), f.seen()
	index, sum, bias := (p.Row*maps.Width+p.Column)*maps.Channels+p.Unit, float32(0), block.Biases().Vector()[p.Unit]
	for _, t := range all {
		sum += t.sum
	}
	words := fmt.Sprintf("Map %d of %s, at row %d and column %d, sees %d×%d pixels. Its products add up to %.3f", p.Unit, f.name(p.Layer), p.Row, p.Column, seen.Dx(), seen.Dy(), sum)
	if shown < len(all) {
		words += fmt.Sprintf(" over all %d maps below", len(all))
	}
	words += fmt.Sprintf(", and its bias is %.3f.", bias)
	if sum += bias; f.conv().Transposed && f.run.Skips {
		skipped := f.values[len(f.blocks)-p.Layer][index]
		words, sum = words+fmt.Sprintf(" The skip adds %.3f.", skipped), sum+skipped
	}
	activated := ae.Network{ae.Activate{F: block.Activation(), Units: 1}}.Apply(rowOf(sum)).Row(0)[0]
	words += fmt.Sprintf(" Then %s(%.3f) = %.3f.", block.Activation().Label, sum, activated)
	if f.run.TopK > 0 && p.Layer == f.run.Whole.Depth() && f.values[p.Layer][index] == 0 && activated != 0 {
		words += notAmongLargest
	}
	switch {
	case f.conv().Transposed && f.conv().Stride > 1:
		words += " A mirror spreads the maps below apart, with zeros between them, and turns its kernel half round."
	case f.conv().Transposed:
		words += " A mirror turns its kernel half round."
	case slices.ContainsFunc(all[0].values[:], isNaN):
		words += " Beyond the edge, every value is 0."
	}
	return words
}

// numbersTile writes a window's numbers on it, without the 0 before the point for which it has no room.
func (s scene) numbersTile(values []float32, limit float32) render.Tile {
	tile := render.Tile{Picture: s.Signed(values, window, window)}
	tile.Low, tile.High = -max(1e-30, limit), max(1e-30, limit)
	for _, value := range values {
		text := brief(value)
		if size := magnitude(value); isNaN(value) {
			text = "0"
		} else if size < 0.995 {
			text = strings.Replace(text, "0.", ".", 1)
		} else if value < 0 && size < 9.95 {
			text = fmt.Sprintf("%.1f", value)
		}
		tile.Numbers = append(tile.Numbers, text)
	}
	return tile
}
