package figure

import (
	"fmt"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/render"
)

// stages are the parts of a training step. Each returns its pictures, and its arithmetic in words.
var stages = []func(slowStep) ([]render.Row, string){
	slowStep.corrupt, slowStep.encode, slowStep.decode, slowStep.compare, slowStep.gradient, slowStep.update,
}

// slowStep is a run's next step, to be shown a stage at a time.
type slowStep struct {
	scene
	experiment.NextStep
	run experiment.Run
}

func step(s scene) render.Figure {
	rows, words := stages[s.Stage](slowStep{s, s.NextStep(s.shown[0]), s.shown[0]})
	return render.Sheet{Rows: rows, Wanted: 3}.Figure(s.View, words)
}

// row shows the first rows of a matrix: as images if they are, and otherwise as grids of units.
func (s slowStep) row(heading string, m ae.Matrix, asImage func([]float32) render.Tile) render.Row {
	const shown = 4
	row := render.Row{Heading: s.muted("%s", heading)}
	for i := range min(shown, m.Rows, s.Input.Rows) {
		if m.Cols == len(s.Data.Mean) && s.Phase.Layer <= 1 && !s.Source().Points {
			row.Tiles = append(row.Tiles, asImage(m.Row(i)))
		} else {
			row.Tiles = append(row.Tiles, s.gridTile(m.Row(i), s.run))
		}
	}
	return row
}

func (s slowStep) codeRow() render.Row {
	return s.row("code", s.Code, func(values []float32) render.Tile { return s.gridTile(values, s.run) })
}

func (s slowStep) corrupt() ([]render.Row, string) {
	miss := difference(s.Input, s.Clean)
	p := largest(miss.Row(0))
	words := fmt.Sprintf("Step %s takes a batch of %s images, with %s.", grouped(s.run.Step+1), grouped(s.Input.Rows), s.Noise)
	if s.Phase.Layer > 1 {
		words += fmt.Sprintf(" Layer %d is learning, so its inputs are the codes of the frozen layers.", s.Phase.Layer)
	}
	if miss.Row(0)[p] != 0 {
		words += fmt.Sprintf(" In the first, input %d goes from %.2f to %.2f.", p, s.Clean.Row(0)[p], s.Input.Row(0)[p])
	}
	return []render.Row{s.row("clean", s.Clean, s.tile), s.row("input", s.Input, s.tile)}, words
}

func (s slowStep) encode() ([]render.Row, string) {
	activation := s.run.Whole.Encoder[max(0, s.Phase.Layer-1)].F.Label
	words := fmt.Sprintf("For the first image, unit 0 weighs its %d inputs to %.3f, and adds its bias of %.3f. Then %s(%.3f) = %.3f.",
		s.Input.Cols, s.Sum, s.Bias, activation, s.Sum+s.Bias, s.Activation)
	return []render.Row{s.row("input", s.Input, s.tile), s.codeRow()}, words
}

func (s slowStep) decode() ([]render.Row, string) {
	p := largest(s.Output.Row(0))
	words := fmt.Sprintf("Each code of %d numbers becomes %d outputs. For the first image the largest is output %d, at %.3f.", s.Code.Cols, s.Output.Cols, p, s.Output.Row(0)[p])
	return []render.Row{s.codeRow(), s.row("output", s.Output, s.tile)}, words
}

func (s slowStep) compare() ([]render.Row, string) {
	miss := s.row("output − target, and the loss", difference(s.Output.Slice(0, s.Target.Rows), s.Target), s.differenceTile)
	for i := range miss.Tiles {
		miss.Tiles[i].Caption = s.muted("%s", number(float64(s.Losses[i])))
	}
	words := fmt.Sprintf("The first image has a loss of %s, and the batch a mean of %s.", number(float64(s.Losses[0])), number(s.Cost.Loss))
	if s.Cost.Total() > s.Cost.Loss {
		words += fmt.Sprintf(" Sparsity adds %s and decay %s, for a cost of %s.", number(s.Cost.Sparsity), number(s.Cost.Decay), number(s.Cost.Total()))
	}
	return []render.Row{s.row("output", s.Output, s.tile), s.row("target", s.Target, s.tile), miss}, words
}

func (s slowStep) gradient() ([]render.Row, string) {
	p := largest(s.Gradient.Row(0))
	slope, way := s.Gradient.Row(0)[p], "lowering"
	if slope < 0 {
		way = "raising"
	}
	words := fmt.Sprintf("Of unit 0's weights, number %d matters most: the cost's slope there is %s, so %s it helps.", p, number(float64(slope)), way)
	if slope == 0 {
		words = "Unit 0 was off for every image of this batch, so its weights have no gradient."
	}
	return []render.Row{s.row("weights of the first units", s.Before, s.filterTile), s.row("gradient", s.Gradient, s.filterTile)}, words
}

func (s slowStep) update() ([]render.Row, string) {
	p, change := largest(s.Gradient.Row(0)), difference(s.After, s.Before)
	words := fmt.Sprintf("At a rate of %s, that weight goes from %.5f to %.5f, a change of %s.",
		number(s.Rate), s.Before.Row(0)[p], s.After.Row(0)[p], number(float64(change.Row(0)[p])))
	return []render.Row{s.row("before", s.Before, s.filterTile), s.row("change, magnified", change, s.filterTile), s.row("after", s.After, s.filterTile)}, words
}
