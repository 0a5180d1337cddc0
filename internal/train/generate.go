package train

import (
	"math"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// Sampler is a way to draw new images from a run.
type Sampler int

// The samplers.
const (
	NoSampler Sampler = iota
	Diffusion         // denoises pure noise, step by step
	Prior             // decodes codes from N(0, I)
	Fitted            // decodes codes from a Gaussian that is fitted to those of training images
)

// UsualSteps is how many steps diffusion takes, unless another number is chosen.
const UsualSteps = 30

// A Gaussian is fitted to so many codes at most, of so many numbers each and in all.
const fittedCodes, fittedWidth, fittedValues = 2000, 8192, 2 << 20

// Sampler returns the way that suits the run. Diffusion needs varied levels, and does badly unless it is told them.
func (r Run) Sampler() Sampler {
	noise := r.Corruption()
	switch diffuses := noise.Additive && noise.Varies && r.Target != "input"; {
	case r.Labels > 0:
		return NoSampler
	case diffuses && (r.Told || r.Variational == 0):
		return Diffusion
	case r.Variational > 0:
		return Prior
	case r.Model.DecodesCode() && r.Model.CodeSize() <= fittedWidth:
		return Fitted
	}
	return NoSampler
}

// Generate returns new images from a run that has a Sampler, one in each row. Only diffusion takes steps. Each image
// has its own random numbers, which depend on the seed, the draw and its row, and so stay the same as the run trains.
func (s *Snapshot) Generate(run Run, draw, count, steps int) ae.Matrix {
	switch run.Sampler() {
	case Prior:
		return run.Model.Decode().Apply(s.normal(draw, count, run.Model.CodeSize()))
	case Fitted:
		return run.Model.Decode().Apply(s.likeCodes(run, draw, count))
	}
	x := s.PureNoise(run, draw, count)
	chunk := min(chunkFor(run.Model.Network()), (count+parallel.Workers-1)/parallel.Workers)
	parallel.For((count+chunk-1)/chunk, func(_, c int) {
		for range run.Model.Diffuse(x.Slice(c*chunk, min(count, (c+1)*chunk)), float32(run.Level), steps) {
			continue
		}
	})
	return x
}

// PureNoise returns the images that Generate diffuses: the mean image, under the run's highest level of noise.
func (s *Snapshot) PureNoise(run Run, draw, count int) ae.Matrix {
	x := s.normal(draw, count, len(s.Data.Mean))
	for i := range count {
		kernel.Affine(x.Row(i), x.Row(i), float32(run.Level), 0)
		kernel.Add(x.Row(i), s.Data.Mean)
	}
	return x
}

func (s *Snapshot) normal(draw, rows, columns int) ae.Matrix {
	m := kernel.NewMatrix(rows, columns)
	for i := range rows {
		kernel.Gaussian(m.Row(i), m.Row(i), uint64(s.Seed.With(forSamples).With(draw).With(i)), 1)
	}
	return m
}

// likeCodes draws from the Gaussian with the mean and the whole covariance of n training images' codes zᵢ, as
//
//	z = the mean + Σᵢ εᵢ (zᵢ − the mean) / √n
//
// which needs no factoring, works where units are dead, and moves smoothly as the codes do.
func (s *Snapshot) likeCodes(run Run, draw, count int) ae.Matrix {
	set, width := s.Data.TrainSet, run.Model.CodeSize()
	n := min(len(set.Picks), fittedCodes, fittedValues/width)
	codes, mean := s.Outputs(run.Model.Encode(), set.Only(set.Picks[:n]...), config.Clean), make([]float32, width)
	for i := range n {
		kernel.AddScaled(mean, codes.Row(i), 1/float32(n))
	}
	for i := range n {
		kernel.Difference(codes.Row(i), codes.Row(i), mean)
	}
	drawn := kernel.NewMatrix(count, width)
	kernel.Mul(drawn, s.normal(draw, count, n), codes)
	for i := range count {
		kernel.Affine(drawn.Row(i), drawn.Row(i), float32(1/math.Sqrt(float64(n))), 0)
		kernel.Add(drawn.Row(i), mean)
	}
	return drawn
}
