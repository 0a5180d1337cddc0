package experiment

import (
	"fmt"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/baseline"
	"autoencoder-playground/internal/kernel"
)

// Method is a way to answer a noisy image that involves no autoencoder.
type Method struct {
	Name string
	key  baselineKey
	// start returns a function that answers batches of up to the given size.
	start func(batch int) func(noisy ae.Matrix) ae.Matrix
}

// baselineKey identifies a method and, for its error, what it was tested on.
type baselineKey struct {
	name    string
	clipped bool
	fitted  Corruption
	seed    ae.Key
	tested  Corruption
	images  int
}

// Apply answers a batch.
func (m Method) Apply(noisy ae.Matrix) ae.Matrix { return m.start(noisy.Rows)(noisy) }

// NoisyInput answers with the noisy image itself.
func (e Examiner) NoisyInput() Method {
	return e.perImage("noisy", func(y, x []float32) { copy(y, x) })
}

// MeanImage always answers with the mean training image.
func (e Examiner) MeanImage() Method {
	return e.perImage("mean image", func(y, _ []float32) { copy(y, e.Data.Mean) })
}

// Blur is a Gaussian blur with σ = 1 pixel.
func (e Examiner) Blur() Method { return e.filter("blur", baseline.Blur) }

// Median is a 3×3 median filter.
func (e Examiner) Median() Method { return e.filter("median", baseline.Median) }

// PCA keeps the first k principal components. To be fair to it, its answers are clipped to [0, 1] when it
// is compared with a network whose sigmoid does the same.
func (e Examiner) PCA(k int, clipped bool) Method {
	k = min(k, baseline.Components(e.Data.Train))
	method := linear(fmt.Sprint("PCA ", k), func() ae.Network { return e.Data.pca().Projection(k) })
	if clipped {
		return clip(method)
	}
	return method
}

// Wiener is the best linear denoiser for a noise, fitted on training images.
func (e Examiner) Wiener(noise Corruption) Method {
	method := clip(linear("Wiener", func() ae.Network {
		return e.Data.wiener.Get(baselineKey{fitted: noise, seed: e.seed}, func() ae.Network {
			examples := e.Data.TrainSet.Picks[:min(2000, len(e.Data.TrainSet.Picks))]
			return e.Data.pca().Wiener(e.Images(e.Data.TrainSet.Only(examples...), noise))
		})
	}))
	method.key.fitted = noise
	return method
}

func (e Examiner) filter(name string, filter func(y, x []float32, width int)) Method {
	return clip(e.perImage(name, func(y, x []float32) { baseline.ByChannel(filter, y, x, e.Data.Test.Shape) }))
}

func (e Examiner) perImage(name string, filter func(y, x []float32)) Method {
	return Method{name, baselineKey{name: name}, func(batch int) func(ae.Matrix) ae.Matrix {
		answers := kernel.NewMatrix(batch, len(e.Data.Mean))
		return func(noisy ae.Matrix) ae.Matrix {
			for i := range noisy.Rows {
				filter(answers.Row(i), noisy.Row(i))
			}
			return answers.Slice(0, noisy.Rows)
		}
	}}
}

func linear(name string, network func() ae.Network) Method {
	return Method{name, baselineKey{name: name}, func(batch int) func(ae.Matrix) ae.Matrix {
		return network().NewPass(batch).Forward
	}}
}

func clip(m Method) Method {
	start := m.start
	m.key.clipped, m.start = true, func(batch int) func(ae.Matrix) ae.Matrix {
		answer := start(batch)
		return func(noisy ae.Matrix) ae.Matrix {
			answers := answer(noisy)
			for p, value := range answers.Padded() {
				answers.Padded()[p] = max(0, min(1, value))
			}
			return answers
		}
	}
	return m
}

// Error returns a method's mean ‖x̂ − x‖² on the test set or its probe.
func (e Examiner) Error(m Method, sample Sample, noise Corruption) float64 {
	m.key.seed, m.key.tested, m.key.images = e.seed, noise, len(sample.Picks)
	return e.Data.errors.Get(m.key, func() (mean float64) {
		m.start(0) // a method is fitted on first use, which must not happen while the other cores wait
		for _, t := range scan(e, sample, noise, func() visitor[tally] {
			answer, scratch := m.start(chunk), make([]float32, len(e.Data.Mean))
			return func(_ []int, clean, noisy ae.Matrix) (t tally) {
				t.addErrors(answer(noisy), clean, e.Data.Mean, scratch)
				return t
			}
		}) {
			mean += t.Error / float64(len(sample.Picks))
		}
		return mean
	})
}

// Baselines lists the classical methods to set beside some runs: PCA at each run's code size, the
// Wiener filter for the first noise that a run trains on, the image filters and the mean image.
func (s *Snapshot) Baselines(runs []Run) (methods []Method) {
	fitted, seen := Clean, map[string]bool{}
	for _, run := range runs {
		if pca := s.PCAFor(run); !seen[pca.Name] {
			methods, seen[pca.Name] = append(methods, pca), true
		}
		if fitted == Clean {
			fitted = run.Corruption()
		}
	}
	if fitted != Clean {
		methods = append(methods, s.Wiener(fitted))
	}
	if !s.Source().Points {
		methods = append(methods, s.Blur(), s.Median())
	}
	return append(methods, s.MeanImage())
}

// PCAFor returns PCA with a run's code size and output range.
func (s *Snapshot) PCAFor(run Run) Method { return s.PCA(run.CodeSize(), run.Output == "sigmoid") }
