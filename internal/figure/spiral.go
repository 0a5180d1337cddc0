package figure

import (
	"fmt"
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/internal/render"
)

const planeSide = 1.1 // the spiral and its noise fit in a square of this side

func point(values []float32) render.XY {
	return render.XY{X: float64(values[0]), Y: float64(values[1])}
}

// plane is a chart of the spiral, with other series over it.
func (s scene) plane(title render.Words, series ...render.Series) render.Chart {
	const steps = 150
	spiral := render.Series{Color: s.ghostColor(), Points: make([]render.XY, steps+1)}
	for i := range spiral.Points {
		spiral.Points[i].X, spiral.Points[i].Y = dataset.SpiralAt(float64(i) / steps)
	}
	return render.Chart{
		Title: title, Square: true, Series: append([]render.Series{spiral}, series...),
		X: render.Axis{Max: planeSide, Hidden: true}, Y: render.Axis{Max: planeSide, Hidden: true},
	}
}

// manifold draws an arrow from each noisy point to its reconstruction.
func manifold(s scene) render.Figure {
	picks := s.Data.TestSet.Picks[:min(250, s.Data.Test.Count)]
	_, noisy := s.Evaluator.Images(s.Data.TestSet.Only(picks...), s.TestNoise())
	var charts []render.Chart
	alt := "Arrows from noisy points to their reconstructions, over the spiral."
	add := func(title render.Words, score string, answers ae.Matrix) {
		starts, arrows := render.Series{Color: s.theme.Muted, Style: render.Specks}, render.Series{Color: title.Color, Style: render.Arrows}
		for i := range noisy.Rows {
			starts.Points = append(starts.Points, point(noisy.Row(i)))
			arrows.Points = append(arrows.Points, point(noisy.Row(i)), point(answers.Row(i)))
		}
		title.Text += ": " + score
		charts, alt = append(charts, s.plane(title, starts, arrows)), alt+" "+title.Text+"."
	}
	for _, run := range s.shown {
		add(s.title(run), s.runScore(run), run.Given(s.TestNoise()).Network().Apply(noisy))
	}
	if s.Query.Baselines && s.TestNoise() != config.Clean {
		wiener := s.Wiener(s.TestNoise())
		add(s.muted("Wiener"), s.score(s.Error(wiener, s.Scored(), s.TestNoise())), wiener.Apply(noisy))
	}
	return render.Charts(s.View, alt, charts...)
}

// folds stands in for filters in the plane: the line w·x + b = 0 where each first-layer unit switches on.
func folds(s scene) render.Figure {
	var charts []render.Chart
	for _, run := range s.shown {
		// The sums at the origin and at (1, 0) and (0, 1) give w and b, whatever is done to the input first.
		layer, corners := run.Given(s.TestNoise()).Encoder[0], kernel.NewMatrix(3, 2)
		corners.Row(1)[0], corners.Row(2)[1] = 1, 1
		sums := ae.Network(layer[:slices.Index(layer, ae.Layer(layer.Sums()))+1]).Apply(corners)
		lines := render.Series{Color: s.color(run).Towards(s.theme.Paper, 0.45), Style: render.Thin}
		for unit := range min(64, layer.Outputs()) {
			b := float64(sums.Row(0)[unit])
			w := render.XY{X: float64(sums.Row(1)[unit]) - b, Y: float64(sums.Row(2)[unit]) - b}
			length := math.Hypot(w.X, w.Y)
			x, y, dx, dy := -b*w.X/length/length, -b*w.Y/length/length, -2*w.Y/length, 2*w.X/length
			lines.Points = append(lines.Points, render.XY{X: x - dx, Y: y - dy}, render.XY{X: x + dx, Y: y + dy}, render.Gap)
		}
		charts = append(charts, s.plane(s.heading(s.title(run)), lines))
	}
	return render.Charts(s.View, fmt.Sprint("The lines in the plane where the first layer's units switch on, for ", plural.Of(len(charts), "run"), "."), charts...)
}
