package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// codes returns a run's codes for the test probe, under the noise that it trains on, which is where the
// penalty acts.
func (s scene) codes(run train.Run) ae.Matrix {
	return s.Outputs(run.Model.Encode(), s.Data.TestProbe, run.Corruption())
}

func activity(s scene) render.Figure {
	chart := render.Chart{X: render.Axis{Label: "code units, most active first", Max: 1, Percent: true}, Y: render.Axis{Label: "mean activation"}}
	alt, targets := "The mean activation of each code unit.", map[float64]bool{}
	for _, run := range s.shown {
		means := columnMeans(s.codes(run))
		slices.Sort(means)
		series, sum := render.Series{Label: run.Name, Color: s.color(run)}, 0.0
		for i := range means {
			mean, n := float64(means[len(means)-1-i]), float64(len(means))
			series.Points, sum = append(series.Points, render.XY{X: float64(i) / n, Y: mean}, render.XY{X: float64(i+1) / n, Y: mean}), sum+mean
		}
		if !targets[run.Rho] {
			chart.Series, targets[run.Rho] = append(chart.Series, s.level(fmt.Sprint("ρ = ", run.Rho), run.Rho, 1)), true
		}
		chart.Series = append(chart.Series, series)
		chart.Y.Max = max(chart.Y.Max, min(1, 2.5*run.Rho*math.Exp2(max(0, math.Ceil(math.Log2(series.Points[0].Y/(2.4*run.Rho)))))))
		alt += fmt.Sprintf(" %s: %.3f on average, for ρ = %v.", run.Name, sum/float64(len(means)), run.Rho)
	}
	return render.Charts(s.View, alt, chart)
}

func activations(s scene) render.Figure {
	const bins = 20
	var charts []render.Chart
	alt := "How single activations are spread between 0 and 1."
	for _, run := range s.shown {
		codes := s.codes(run)
		var shares [bins]float64
		for i := range codes.Rows {
			for _, value := range codes.Row(i) {
				shares[max(0, min(bins-1, int(value*bins)))] += 1 / float64(codes.Rows*codes.Cols)
			}
		}
		bars, high := render.Series{Color: s.color(run), Style: render.Filled}, 0.0
		for bin, share := range shares {
			bars.Points = append(bars.Points, render.XY{X: (float64(bin) + 0.06) / bins, Y: share}, render.XY{X: (float64(bin) + 0.94) / bins, Y: share}, render.Gap)
			high += share * float64(bin/(bins/2))
		}
		low := fmt.Sprintf("%.0f%% below 0.1", 100*(shares[0]+shares[1]))
		alt += fmt.Sprintf(" %s: %s, and %s above 0.5.", run.Name, low, percent(high))
		charts = append(charts, render.Chart{
			Title: s.title(run), X: render.Axis{Label: "activation", Max: 1}, Y: render.Axis{Label: "share", Max: 1, Percent: true},
			Series: []render.Series{bars}, Marks: []render.Mark{{X: run.Rho}},
			Tags: []render.Cell{s.note(0.55, 0.88, low), s.note(0.55, 0.72, percent(high)+" above 0.5")},
		})
	}
	return render.Charts(s.View, alt, charts...)
}

func (s scene) note(x, y float64, text string) render.Cell {
	return render.Cell{At: render.XY{X: x, Y: y}, Fill: s.theme.Paper, Words: render.Words{Text: text, Color: s.theme.Ink}}
}

func klCurve(s scene) render.Figure {
	const steps = 200
	chart := render.Chart{X: render.Axis{Label: "a unit's mean activation"}, Y: render.Axis{Label: "KL(ρ || mean)"}}
	alt := "The KL divergence of a unit's mean activation from ρ."
	for _, run := range s.shown {
		chart.X.Max = max(chart.X.Max, min(1, 8*run.Rho))
	}
	for _, run := range s.shown {
		at := func(mean float64) render.XY { return render.XY{X: mean, Y: ae.KL(run.Rho, mean)} }
		curve := render.Series{Color: s.color(run), Style: render.Thin, Points: []render.XY{at(1e-6)}}
		for step := 1.0; step < steps; step++ {
			curve.Points = append(curve.Points, at(chart.X.Max*step/steps))
		}
		units, sum := render.Series{Color: s.color(run), Style: render.Dots}, 0.0
		for unit, mean := range columnMeans(s.codes(run)) {
			sum += at(float64(mean)).Y
			if unit < 100 {
				units.Points = append(units.Points, at(float64(mean)))
			}
		}
		if len(s.shown) > 1 {
			curve.Label = run.Name
		}
		chart.Series, chart.Marks = append(chart.Series, curve, units), append(chart.Marks, render.Mark{X: run.Rho})
		chart.Y.Max = max(chart.Y.Max, at(0.9*chart.X.Max).Y, at(run.Rho/10).Y)
		alt += fmt.Sprintf(" %s: %s over all units, for ρ = %v.", run.Name, number(sum), run.Rho)
	}
	chart.Y.Min = -0.04 * chart.Y.Max
	return render.Charts(s.View, alt, chart)
}

func cost(s scene) render.Figure {
	run := s.shown[0]
	chart := render.Chart{Title: s.whose(), X: s.epochAxis(), Y: render.Axis{Label: "cost per image", Log: true, Min: 0.1, Max: 100}, Marks: s.marks()}
	alt := "The parts of the cost of " + run.Name + "."
	type part struct {
		render.Series
		of func(*ae.Cost) float64
	}
	parts := []part{{render.Series{Label: "loss", Color: s.color(run)}, func(c *ae.Cost) float64 { return c.Loss }}}
	for i, name := range train.PenaltiesOf(run.Curve) {
		series := render.Series{Label: name, Color: s.theme.Ink, Style: []render.Style{render.Dashed, render.Solid, render.Dotted}[i%3]}
		parts = append(parts, part{series, func(c *ae.Cost) float64 { return c.Penalties[name] }})
	}
	for _, part := range parts {
		latest := math.NaN()
		for _, point := range run.Curve {
			if value := part.of(cmp.Or(point.Cost, &ae.Cost{})); value > 0 {
				part.Points, latest = append(part.Points, render.XY{X: point.Epoch, Y: value}), value
				chart.Y.Min = min(chart.Y.Min, math.Pow(10, math.Floor(math.Log10(value))))
				chart.Y.Max = max(chart.Y.Max, math.Pow(10, math.Ceil(math.Log10(value))))
			}
		}
		chart.Series = append(chart.Series, part.Series)
		if latest > 0 {
			alt += fmt.Sprintf(" %s: %s.", part.Label, number(latest))
		}
	}
	return render.Charts(s.View, alt, chart)
}
