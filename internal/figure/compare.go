package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"autoencoder-playground/internal/baseline"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// bottleneck plots each run's latest error against the size of its code.
func bottleneck(s scene) render.Figure {
	runs := slices.SortedStableFunc(slices.Values(s.shown), func(a, b train.Run) int { return cmp.Compare(a.Whole.CodeSize(), b.Whole.CodeSize()) })
	smallest, largest := min(2, runs[0].Whole.CodeSize()), max(runs[len(runs)-1].Whole.CodeSize(), min(128, len(s.Data.Mean)))
	components := baseline.Components(s.Data.Train)
	pca := render.Series{Label: "PCA", Color: s.theme.Ink, Style: render.Dashed}
	chart := render.Chart{
		X: render.Axis{Label: "numbers in the code", Log: true, Min: float64(smallest) / 1.3, Max: float64(largest) * 1.3},
		Y: s.errorAxis(), Key: []render.Series{pca},
	}
	pca.Label = "" // its end lies among the runs' labels
	for size := smallest; size < 2*largest; size *= 2 {
		k := min(size, largest)
		if k <= components || components == len(s.Data.Mean) {
			pca.Points = append(pca.Points, render.XY{X: float64(k), Y: s.Error(s.PCA(k, runs[0].Output == "sigmoid"), s.Scored(), s.TestNoise())})
		}
		if size == k {
			chart.X.Ticks = append(chart.X.Ticks, render.Tick{Value: float64(k), Label: strconv.Itoa(k)})
		}
	}
	chart.Series = append(chart.Series, s.level("mean image", s.Error(s.MeanImage(), s.Scored(), s.TestNoise()), chart.X.Max), pca)

	alt, joined := []string{"Test error against the size of the code."}, render.Series{Color: s.ghostColor()}
	var dots []render.Series
	for _, run := range runs {
		at := render.XY{X: float64(run.Whole.CodeSize()), Y: run.Latest.Error}
		joined.Points = append(joined.Points, at)
		dots = append(dots, render.Series{Label: run.Name, Color: s.color(run), Style: render.Dots, Points: []render.XY{at}})
		alt = append(alt, fmt.Sprintf("%s: %s; %s: %s.", run.Name, number(at.Y), s.PCAFor(run).Name, number(s.Error(s.PCAFor(run), s.Scored(), s.TestNoise()))))
	}
	if len(slices.CompactFunc(slices.Clone(joined.Points), func(a, b render.XY) bool { return a.X == b.X })) == len(runs) {
		chart.Series = append(chart.Series, joined)
	}
	chart.Series = append(chart.Series, dots...)
	return render.Charts(s.View, strings.Join(alt, " "), chart)
}

// robustness plots quality against the level of the test noise.
func robustness(s scene) render.Figure {
	const steps = 8
	noise := s.TestNoise()
	for _, run := range s.shown {
		if noise == config.Clean {
			noise = config.Corruption{Noise: run.Corruption().Noise}
		}
	}
	if noise == config.Clean {
		noise = config.Settings{Noise: "gaussian"}.Corruption()
	}
	chart := render.Chart{X: render.Axis{Label: noise.Label + " noise: fraction of pixels hit", Max: 0.8}, Y: render.Axis{Label: "PSNR in dB"}}
	if noise.Additive {
		chart.X = render.Axis{Label: noise.Label + " noise: σ", Max: 1}
		if s.Source().Points {
			chart.X.Max = 0.12
		} else if s.Source().Patches && s.Data.Photo.Plain && !slices.ContainsFunc(s.shown, func(run train.Run) bool { return max(run.Level, run.TestLevel) > 0.3 }) {
			chart.X.Max = 0.4 // a photograph has far less contrast than ink has
		}
	}
	methods := s.methods(noise)
	for _, method := range methods {
		method.Tuning = "" // which differs along the line
		chart.Series = append(chart.Series, s.methodSeries(method))
	}
	for _, run := range s.shown {
		chart.Series = append(chart.Series, render.Series{Label: run.Name, Color: s.color(run)})
		if mark := s.trainedAt(run); run.Noise == noise.Name && run.Step > 0 && !slices.Contains(chart.Marks, mark) {
			chart.Marks = append(chart.Marks, mark)
		}
	}
	for step := range steps + 1 {
		noise.Level = chart.X.Max * float64(step) / steps
		var errors []float64
		for _, method := range s.methods(noise) {
			errors = append(errors, s.Error(method, s.Data.TestProbe, noise))
		}
		for _, measured := range s.Measure(s.shown, s.Data.TestProbe, noise) {
			errors = append(errors, measured.Error)
		}
		for i, squaredError := range errors {
			psnr := s.PSNR(squaredError)
			if i < len(methods) && psnr > 60 { // with nothing to remove, a tuned method only copies
				psnr = math.NaN()
			}
			chart.Series[i].Points = append(chart.Series[i].Points, render.XY{X: noise.Level, Y: psnr})
		}
	}
	guess := chart.Series[len(methods)-1].Points[0].Y
	chart.Y.Min, chart.Y.Max = 5*math.Floor(guess/5)-5, 5*math.Ceil(guess/5)
	alt := []string{fmt.Sprintf("PSNR as the test noise goes from 0 to %v.", chart.X.Max)}
	for _, mark := range chart.Marks {
		alt = append(alt, fmt.Sprintf("At %v: %s.", mark.X, mark.Label))
	}
	for i, series := range chart.Series {
		if i >= len(methods) {
			chart.Y.Min = min(chart.Y.Min, max(0, 5*math.Floor(series.Points[steps].Y/5)))
			chart.Y.Max = max(chart.Y.Max, min(60, 5*math.Ceil(max(series.Points[0].Y, series.Points[steps/2].Y)/5+0.2)))
		}
		first := series.Points[max(0, slices.IndexFunc(series.Points, func(at render.XY) bool { return !math.IsNaN(at.Y) }))]
		alt = append(alt, fmt.Sprintf("%s: from %.1f dB at %v to %.1f dB.", series.Label, first.Y, first.X, series.Points[steps].Y))
	}
	return render.Charts(s.View, strings.Join(alt, " "), chart)
}

func (s scene) trainedAt(run train.Run) render.Mark {
	mark := render.Mark{X: run.Level, Label: "trained here"}
	if run.Vary {
		mark.Label = "trained up to here"
	}
	if len(s.Experiment.Values(run.Index, "level", run.LastLearned)) > 1 {
		mark.Label = "last " + mark.Label
	}
	if alike := slices.DeleteFunc(slices.Clone(s.shown), func(r train.Run) bool { return r.Noise != run.Noise }); len(alike) == 1 && len(s.shown) > 1 {
		mark.Label += ": " + run.Name
	}
	return mark
}
