// Package measure judges a snapshot: its scores, the classical methods beside them, and what has gone wrong.
package measure

import (
	"fmt"
	"slices"
	"strings"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/baseline"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/train"
)

// Scorer is a snapshot, with all that can be measured of it.
type Scorer struct{ *train.Snapshot }

// Method is a way to answer a noisy image that involves no autoencoder.
type Method struct {
	Name, Tuning string
	Clipped      bool // its answers are, to [0, 1]

	fitted   config.Corruption
	denoiser train.Denoiser
	filter   baseline.Filter // if it is one, and so takes a picture of any size
}

// Label is the method's name, with its tuning.
func (m Method) Label() string { return strings.TrimSpace(m.Name + " " + m.Tuning) }

// Apply answers a batch.
func (m Method) Apply(noisy ae.Matrix) ae.Matrix { return m.denoiser(noisy.Rows)(noisy) }

// NoisyInput answers with the noisy image itself.
func (s Scorer) NoisyInput() Method { return s.perImage("noisy", func(y, x []float32) { copy(y, x) }) }

// ClippedInput is the noisy image as a screen shows it.
func (s Scorer) ClippedInput() Method { return clipped(s.NoisyInput()) }

// Clips reports whether a noise takes the data's pixels out of what can be shown.
func (s Scorer) Clips(noise config.Corruption) bool {
	return noise.Additive && noise.Level > 0 && !s.Source().Points
}

// MeanImage always answers with the mean training image.
func (s Scorer) MeanImage() Method {
	return s.perImage("mean image", func(y, _ []float32) { copy(y, s.Data.Mean) })
}

// Blur is the Gaussian blur of the best width for a noise.
func (s Scorer) Blur(noise config.Corruption) Method { return s.tuned(baseline.Blurs, noise) }

// Median is the median filter of the best size for a noise.
func (s Scorer) Median(noise config.Corruption) Method { return s.tuned(baseline.Medians, noise) }

// tuned chooses among a family of filters, on training images.
func (s Scorer) tuned(family baseline.Family, noise config.Corruption) Method {
	method := func(choice baseline.Choice) Method {
		m := clipped(s.perImage(family.Name, func(y, x []float32) { baseline.ByChannel(choice.Filter, y, x, s.Data.Test.Shape) }))
		m.Tuning, m.filter = choice.Tuning, choice.Filter
		return m
	}
	return method(family.Best(func(choice baseline.Choice) float64 { return s.Error(method(choice), s.Data.TrainProbe, noise) }))
}

func (s Scorer) components() baseline.PCA {
	return s.Data.Fits.Get("PCA", func() baseline.PCA { return baseline.FitPCA(s.Data.Train, s.Data.Mean) })
}

// PCA keeps the first k principal components. To be fair to it, its answers are clipped to [0, 1] when it
// is compared with a network whose sigmoid does the same.
func (s Scorer) PCA(k int, clip bool) Method {
	k = min(k, baseline.Components(s.Data.Train))
	method := linear(fmt.Sprint("PCA ", k), func() ae.Network { return s.components().Projection(k) })
	if clip {
		return clipped(method)
	}
	return method
}

// PCAFor returns PCA with a run's code size and output range.
func (s Scorer) PCAFor(run train.Run) Method {
	return s.PCA(run.Whole.CodeSize(), run.Output == "sigmoid")
}

// Wiener is the best linear denoiser for a noise, fitted on training images.
func (s Scorer) Wiener(noise config.Corruption) Method {
	method := clipped(linear("Wiener", func() ae.Network {
		return s.Data.Fits.Get([2]any{noise, s.Seed}, func() ae.Network {
			examples := s.Data.TrainSet.Only(s.Data.TrainSet.Picks[:min(2000, len(s.Data.TrainSet.Picks))]...)
			return s.components().Wiener(func(project ae.Network) (clean, noisy ae.Matrix) {
				return s.Outputs(project, examples, config.Clean), s.Outputs(project, examples, noise)
			})
		})
	}))
	method.fitted = noise
	return method
}

func (s Scorer) perImage(name string, filter func(y, x []float32)) Method {
	return Method{Name: name, denoiser: func(batch int) func(ae.Matrix) ae.Matrix {
		answers := kernel.NewMatrix(batch, len(s.Data.Mean))
		return func(noisy ae.Matrix) ae.Matrix {
			for i := range noisy.Rows {
				filter(answers.Row(i), noisy.Row(i))
			}
			return answers.Slice(0, noisy.Rows)
		}
	}}
}

func linear(name string, network func() ae.Network) Method {
	return Method{Name: name, denoiser: func(batch int) func(ae.Matrix) ae.Matrix { return network().NewPass(batch).Forward }}
}

func clipped(m Method) Method {
	denoiser := m.denoiser
	m.Clipped, m.denoiser = true, func(batch int) func(ae.Matrix) ae.Matrix {
		answer := denoiser(batch)
		return func(noisy ae.Matrix) ae.Matrix {
			answers := answer(noisy)
			Clip(answers.Padded())
			return answers
		}
	}
	return m
}

// Clip brings pixels into [0, 1], and returns them.
func Clip(pixels []float32) []float32 {
	for p, value := range pixels {
		pixels[p] = max(0, min(1, value))
	}
	return pixels
}

// Error returns a method's mean ‖x̂ − x‖² on one of the data's own samples.
func (s Scorer) Error(m Method, sample train.Sample, noise config.Corruption) float64 {
	key := [...]any{m.Label(), m.Clipped, m.fitted, s.Seed, noise, &sample.Picks[0]}
	return s.Data.Scores.Get(key, func() float64 {
		m.denoiser(0) // a method is fitted on first use, which must not happen while the other cores wait
		return s.MeanError(m.denoiser, sample, noise)
	})
}

// Baselines lists the classical methods to set beside some runs, each at its best for a noise: PCA at the size of
// each bottleneck, the Wiener filter, the image filters and the mean image.
func (s Scorer) Baselines(runs []train.Run, noise config.Corruption) (methods []Method) {
	for _, run := range runs {
		if pca := s.PCAFor(run); !run.Skips && !slices.ContainsFunc(methods, func(m Method) bool { return m.Name == pca.Name }) {
			methods = append(methods, pca)
		}
	}
	if noise != config.Clean { // or it would only copy
		methods = append(methods, s.Wiener(noise))
	}
	if !s.Source().Points {
		methods = append(methods, s.Blur(noise), s.Median(noise))
	}
	return append(methods, s.MeanImage())
}
