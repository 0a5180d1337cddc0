package figure

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// stages are the parts of a training step. Each returns its pictures, and its arithmetic in words.
var stages = []func(slowStep) ([]render.Row, string){
	slowStep.corrupt, slowStep.encode, slowStep.decode, slowStep.compare, slowStep.gradient, slowStep.update,
}

const notAmongLargest = " That is not among the largest, so the code has 0."

// slowStep is a run's next step, to be shown a stage at a time.
type slowStep struct {
	scene
	train.NextStep
	run      train.Run
	followed int // which of the traced units the words are about
}

func step(s scene) render.Figure {
	next := s.NextStep(s.shown[0])
	rows, words := stages[s.Stage](slowStep{s, next, s.shown[0], follow(next.Trace)})
	return s.sheet(render.Sheet{Rows: rows, Wanted: 3}, words)
}

// follow prefers a unit that the first image switches on, and then any that the batch has something to say to.
func follow(trace ae.Trace) int {
	return largestFirst(len(trace.Units), func(i int) (liveliness float32) {
		if magnitude(channel(trace.Activations.Row(0), trace.Units[i], len(trace.Biases))...) != 0 {
			liveliness++
		}
		if slices.Max(trace.Gradient.Row(i)) != slices.Min(trace.Gradient.Row(i)) {
			liveliness++
		}
		return liveliness
	})[0]
}

// row shows the first rows of a matrix: as images if they are, and otherwise as grids of units.
func (s slowStep) row(heading string, m ae.Matrix, asImage func([]float32) render.Tile) render.Row {
	if m.Cols == len(s.Data.Mean) && s.Phase.Layer <= 1 && !s.Source().Points {
		return s.rowOf(heading, m, asImage)
	}
	return s.rowOf(heading, m, func(values []float32) render.Tile { return s.gridTile(values, s.run) })
}

func (s slowStep) rowOf(heading string, m ae.Matrix, tile func([]float32) render.Tile) render.Row {
	const shown = 4
	row := render.Row{Heading: s.muted("%s", heading)}
	for i := range min(shown, m.Rows) {
		row.Tiles = append(row.Tiles, tile(m.Row(i)))
	}
	return row
}

// ringed marks one value of a row's first picture.
func ringed(row render.Row, value int) render.Row {
	row.Tiles[0].Ring = row.Tiles[0].PlaceOf(value)
	return row
}

func (s slowStep) codeRow() render.Row {
	return s.rowOf("code", s.Code, func(values []float32) render.Tile { return s.codeTile(s.Task.Model, values, s.run) })
}

// unitsRow shows something of each traced unit, the followed one first, with its steepest weight marked.
func (s slowStep) unitsRow(heading string, m ae.Matrix) render.Row {
	row, steepest := s.row(heading, s.onImage(m), s.filterTile), s.steepest()
	if conv, ok := s.Task.Encoder[0].Conv(); ok {
		// A kernel is a window for each map below, and they are set side by side, or in a column if they are few.
		mosaic := newMosaic(ae.Maps{Width: window, Height: window, Channels: conv.In().Channels}, MaxSide, 0)
		if mosaic.Count <= 3 {
			mosaic.Columns = 1
		}
		row = s.rowOf(heading, m, func(weights []float32) render.Tile { return s.kernelTile(mosaic, weights) })
		at := mosaic.within(steepest/(window*window), pixelAt(image.Pt(steepest%window, steepest/window%window))).Min
		steepest = at.Y*row.Tiles[0].Width + at.X
	}
	for i := range row.Tiles {
		row.Tiles[i].Caption = s.muted("%d", s.Units[i])
	}
	row.Tiles[0], row.Tiles[s.followed] = row.Tiles[s.followed], row.Tiles[0]
	return ringed(row, steepest)
}

func (s slowStep) kernelTile(mosaic Mosaic, weights []float32) render.Tile {
	byPlace := make([]float32, len(weights))
	for i, weight := range weights {
		byPlace[i%(window*window)*mosaic.Maps+i/(window*window)] = weight
	}
	picture, scale := mosaic.arrange(byPlace), s.Signed(weights, len(weights), 1)
	picture.Low, picture.High, picture.Ramp = scale.Low, scale.High, scale.Ramp
	return render.Tile{Picture: picture}
}

func (s slowStep) steepest() int { return largest(s.onImage(s.Gradient).Row(s.followed)) }

// onImage leaves out a dense layer's weights on the level that it is told, which have no place in a picture.
func (s slowStep) onImage(weights ae.Matrix) ae.Matrix {
	if s.run.Told && !s.Task.Convolutional() {
		weights.Cols = s.Input.Cols
	}
	return weights
}

func (s slowStep) corrupt() ([]render.Row, string) {
	miss := difference(s.Input, s.Clean)
	p, clean, input := largest(miss.Row(0)), s.row("clean", s.Clean, s.tile), s.row("input", s.Input, s.tile)
	words := fmt.Sprintf("Step %s takes a batch of %s %s, with %s.", grouped(s.run.Step+1), grouped(s.Input.Rows), plural.Noun(s.Input.Rows, "image"), s.Noise)
	if s.Phase.Layer > 1 {
		words += fmt.Sprintf(" Layer %d is learning, so its inputs are the codes of the frozen layers.", s.Phase.Layer)
	}
	if miss.Row(0)[p] == 0 {
		return []render.Row{clean, input}, words
	}
	words += fmt.Sprintf(" In the first, the ringed input goes from %.2f to %.2f.", s.Clean.Row(0)[p], s.Input.Row(0)[p])
	return []render.Row{ringed(clean, p), ringed(input, p)}, words
}

func (s slowStep) encode() ([]render.Row, string) {
	if conv, ok := s.Task.Encoder[0].Conv(); ok {
		return s.convolve(conv)
	}
	unit, code, which := s.Units[s.followed], s.codeRow(), " of the first layer"
	isCode := s.Task.Depth() == 1 && !s.Task.Variational()
	if isCode {
		code, which = ringed(code, unit), " (ringed)"
	}
	sum, bias := s.Sums.Row(0)[unit], s.Biases[unit]
	words := fmt.Sprintf("For the first image, unit %d%s weighs its %d inputs to %.3f, and adds its bias of %.3f. Then %s(%.3f) = %.3f.",
		unit, which, s.Trace.Seen.Cols, sum-bias, bias, s.Task.Encoder[0].Activation().Label, sum, s.Activations.Row(0)[unit])
	if isCode && s.Code.Row(0)[unit] != s.Activations.Row(0)[unit] {
		words += notAmongLargest
	}
	return []render.Row{s.row("input", s.Input, s.tile), code}, words
}

// convolve follows one kernel to the place in the first image where its sum is largest.
func (s slowStep) convolve(conv ae.Conv) ([]render.Row, string) {
	unit, maps, input := s.Units[s.followed], conv.Out(), s.row("input", s.Input, s.tile)
	place := train.Largest(channel(s.Sums.Row(0), unit, maps.Channels))
	if s.Phase.Layer <= 1 {
		input.Tiles[0].Outlines = []image.Rectangle{measure.Reads(conv, pixelAt(image.Pt(place%maps.Width, place/maps.Width)))}
	}
	mapped := s.rowOf(fmt.Sprint("map ", unit), s.Activations, func(values []float32) render.Tile {
		return s.mosaicTile(newMosaic(maps, 0, unit), values, s.run)
	})
	sum, bias := s.Sums.Row(0)[place*maps.Channels+unit], s.Biases[unit]
	words := fmt.Sprintf("Unit %d slides its %d weights over the input. At the ringed place they give %.3f, and it adds its bias of %.3f. Then %s(%.3f) = %.3f.",
		unit, s.Before.Cols, sum-bias, bias, s.Task.Encoder[0].Activation().Label, sum, s.Activations.Row(0)[place*maps.Channels+unit])
	return []render.Row{input, ringed(mapped, place), s.codeRow()}, words
}

func (s slowStep) decode() ([]render.Row, string) {
	p := largest(s.Output.Row(0))
	words := fmt.Sprintf("Each code of %s becomes %s. For the first image the largest, ringed, is %.3f.",
		plural.Of(s.Code.Cols, "number"), plural.Of(s.Output.Cols, "output"), s.Output.Row(0)[p])
	if s.run.Skips && s.Task.Decodes() {
		words += " The skips add each convolution's input on the way."
	}
	return []render.Row{s.codeRow(), ringed(s.row("output", s.Output, s.tile), p)}, words
}

func (s slowStep) compare() ([]render.Row, string) {
	miss := s.row("output − target, and the loss", difference(s.Output, s.Target), s.differenceTile)
	for i := range miss.Tiles {
		miss.Tiles[i].Caption = s.muted("%s", number(float64(s.Losses[i])))
	}
	words := fmt.Sprintf("The first image has a loss of %s, and the batch a mean of %s.", number(float64(s.Losses[0])), number(s.Cost.Loss))
	var terms []string
	for _, name := range slices.Sorted(maps.Keys(s.Cost.Penalties)) {
		terms = append(terms, number(s.Cost.Penalties[name])+" for "+name)
	}
	if len(terms) > 0 {
		words += fmt.Sprintf(" Adding %s gives a cost of %s.", strings.Join(terms, " and "), number(s.Cost.Total))
	}
	return []render.Row{s.row("output", s.Output, s.tile), s.row("target", s.Target, s.tile), miss}, words
}

func (s slowStep) gradient() ([]render.Row, string) {
	unit, slope, way := s.Units[s.followed], s.Gradient.Row(s.followed)[s.steepest()], "lowering"
	if slope < 0 {
		way = "raising"
	}
	which := ""
	if s.onImage(s.Gradient).Cols < s.Gradient.Cols {
		which = " on the image"
	}
	words := fmt.Sprintf("Of unit %d's weights%s, the ringed one matters most to this batch: the cost's slope there is %s, so on this batch %s it would help.", unit, which, number(float64(slope)), way)
	if slope == 0 {
		words = fmt.Sprintf("No image of this batch depends on unit %d's weights, so they have no gradient.", unit)
	}
	if _, ok := s.Task.Encoder[0].Conv(); ok && s.Data.Test.Colour && s.Phase.Layer <= 1 {
		words += " A kernel has a window each for red, green and blue, from the top."
	}
	return []render.Row{s.unitsRow("the weights of some units", s.Before), s.unitsRow("gradient", s.Gradient)}, words
}

func (s slowStep) update() ([]render.Row, string) {
	change := difference(s.After, s.Before)
	at := func(m ae.Matrix) float64 { return float64(m.Row(s.followed)[s.steepest()]) }
	outcome := fmt.Sprintf("so it goes from %.5f to %.5f.", at(s.Before), at(s.After))
	if s.Mean.Rows == 0 {
		words := fmt.Sprintf("The ringed weight moves by −rate × slope = −%s × %s = %s, %s", number(s.Rate), number(at(s.Gradient)), number(at(change)), outcome)
		return []render.Row{s.unitsRow("gradient", s.Gradient), s.unitsRow("change, magnified", change), s.unitsRow("after", s.After)}, words
	}
	words := fmt.Sprintf("Adam follows the running mean of the ringed weight's slopes, %s, and not this batch's %s.", number(at(s.Mean)), number(at(s.Gradient)))
	if at(s.Mean)*at(s.Gradient) < 0 {
		words += " Earlier batches pulled the other way."
	}
	words += fmt.Sprintf(" It divides by their typical size: −%s × %s / %s = %s, %s", number(s.Rate), number(at(s.Mean)), number(at(s.Typical)), number(at(change)), outcome)
	return []render.Row{s.unitsRow("Adam's mean gradient", s.Mean), s.unitsRow("change, magnified", change), s.unitsRow("after", s.After)}, words
}
