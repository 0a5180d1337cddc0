package lesson

import (
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/denoise"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/train"
)

// results is a trained experiment.
type results struct {
	measure.Scorer
	reports []measure.Report
}

type measurement struct {
	takes []string
	value func(r *results, args []float64) float64
}

// measures lists what a claim can speak of. docs/lessons.md explains each.
var measures = map[string]measurement{
	"test_error":      reported(func(r measure.Report) measure.Reading { return r.TestError }),
	"clean_error":     reported(func(r measure.Report) measure.Reading { return r.CleanError }),
	"train_error":     reported(func(r measure.Report) measure.Reading { return r.TrainError }),
	"psnr":            reported(func(r measure.Report) measure.Reading { return r.PSNR }),
	"label_error":     reported(func(r measure.Report) measure.Reading { return r.LabelError }),
	"mean_activation": reported(func(r measure.Report) measure.Reading { return r.MeanActivation }),
	"dead_units":      reported(func(r measure.Report) measure.Reading { return measure.Reading(r.DeadUnits) }),

	"noisy":      method(func(r *results) measure.Method { return r.NoisyInput() }),
	"clipped":    method(func(r *results) measure.Method { return r.ClippedInput() }),
	"mean_image": method(func(r *results) measure.Method { return r.MeanImage() }),
	"blur":       method(func(r *results) measure.Method { return r.Blur(r.TestNoise()) }),
	"median":     method(func(r *results) measure.Method { return r.Median(r.TestNoise()) }),
	"wiener":     method(func(r *results) measure.Method { return r.Wiener(r.TestNoise()) }),
	"pca": ofRun(func(r *results, run train.Run, _ float64) float64 {
		return r.Error(r.PCAFor(run), r.Data.TestSet, r.TestNoise())
	}),

	"error_at": ofRun(func(r *results, run train.Run, level float64) float64 {
		return r.Measure([]train.Run{run}, r.Data.TestSet, config.Corruption{Noise: r.TestNoise().Noise, Level: level})[0].Error
	}, "level"),
	"error_shifted": ofRun(func(r *results, run train.Run, pixels float64) float64 {
		return r.Measure([]train.Run{run}, r.Data.TestSet.Shifted(int(pixels)), r.TestNoise())[0].Error
	}, "pixels"),
	"weights": ofRun(func(_ *results, run train.Run, _ float64) float64 { return float64(run.Whole.Size().Weights) }),
	"grain_error": ofRun(func(r *results, run train.Run, _ float64) float64 {
		return r.Measure([]train.Run{run}, r.Data.TestSet, config.Corruption{Noise: denoise.Grain, Level: r.TestNoise().Level})[0].Error
	}),
	"fit_error":   ofRun(func(r *results, run train.Run, _ float64) float64 { return r.MeasureOwn(run, r.Data.TrainSet).Error }),
	"share_below": ofRun(shareBelow, "activation"),
	"off_spiral":  ofRun(offSpiral),
	"smoothness": ofRun(func(r *results, run train.Run, _ float64) float64 {
		return smoothness(run.Whole.Filters(0, false), r.Data.Test.Width)
	}),
	"span":      ofLayer(func(_ *results, run train.Run, l int) float64 { return float64(ae.Span(run.Whole.Filters(l, false))) }),
	"agreement": ofLayer(func(r *results, run train.Run, l int) float64 { return r.Agreement(run, l) }),
}

// ofLayer counts the layers from 1 in a claim, and from 0 for the value.
func ofLayer(value func(r *results, run train.Run, l int) float64) measurement {
	return ofRun(func(r *results, run train.Run, layer float64) float64 {
		if !(layer >= 1 && layer <= float64(run.Whole.Depth())) {
			return math.NaN()
		}
		return value(r, run, int(layer)-1)
	}, "layer")
}

func reported(field func(measure.Report) measure.Reading) measurement {
	return ofRun(func(r *results, run train.Run, _ float64) float64 { return float64(field(r.reports[run.Index])) })
}

func method(choose func(*results) measure.Method) measurement {
	return measurement{value: func(r *results, _ []float64) float64 { return r.Error(choose(r), r.Data.TestSet, r.TestNoise()) }}
}

func ofRun(value func(r *results, run train.Run, last float64) float64, more ...string) measurement {
	return measurement{append([]string{"run"}, more...), func(r *results, args []float64) float64 {
		return value(r, r.Runs[int(args[0])], args[len(args)-1])
	}}
}

func shareBelow(r *results, run train.Run, limit float64) (share float64) {
	codes := r.Outputs(run.Model.Encode(), r.Data.TestProbe, run.Corruption())
	for i := range codes.Rows {
		for _, value := range codes.Row(i) {
			if float64(value) < limit {
				share += 1 / float64(codes.Rows*codes.Cols)
			}
		}
	}
	return share
}

// offSpiral is the mean distance from a run's reconstructions of noisy points to the spiral.
func offSpiral(r *results, run train.Run, _ float64) (mean float64) {
	const steps = 4000
	answers := r.Outputs(run.Model.Network(), r.Data.TestProbe, r.TestNoise())
	for i := range answers.Rows {
		nearest := math.Inf(1)
		for step := range steps + 1 {
			x, y := dataset.SpiralAt(float64(step) / steps)
			nearest = min(nearest, math.Hypot(x-float64(answers.Row(i)[0]), y-float64(answers.Row(i)[1])))
		}
		mean += nearest / float64(answers.Rows)
	}
	return mean
}

// smoothness is the median filter's correlation between neighbouring weights: near 0 for static, and near
// 1 for strokes and blobs.
func smoothness(filters ae.Matrix, width int) float64 {
	correlations := make([]float64, filters.Rows)
	for unit := range correlations {
		w, sum := filters.Row(unit), float32(0)
		for p := range w {
			if (p+1)%width != 0 {
				sum += w[p] * w[p+1]
			}
			if p+width < len(w) {
				sum += w[p] * w[p+width]
			}
		}
		correlations[unit] = float64(sum / (2 * kernel.SumSquares(w)))
	}
	slices.Sort(correlations)
	return correlations[len(correlations)/2]
}
