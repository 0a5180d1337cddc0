package measure

import (
	"context"

	"autoencoder-playground/internal/baseline"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/denoise"
	"autoencoder-playground/internal/train"
)

// NoisyPhoto returns the data's whole photograph under the noise that its patches would get.
func (s Scorer) NoisyPhoto(noise config.Corruption) []float32 {
	photo, level := s.Data.Photo, float32(noise.Level)
	if noise.Additive {
		level /= photo.Gain
	}
	noisy := make([]float32, len(photo.Values))
	noise.Corrupt(noisy, photo.Values, photo.Shape, level, s.PhotoKey())
	return noisy
}

// DenoisePhoto returns a run's answer for the whole photograph.
func (s Scorer) DenoisePhoto(noisy []float32, run train.Run) []float32 {
	run.Model = run.Given(s.TestNoise())
	method, err := denoise.ModelOf(run, s.Data).Method(s.Data.Photo.Shape)
	if err != nil { // it answers with a class, which patches do not have
		panic(err)
	}
	return s.cleanPhoto(noisy, method)
}

// PhotoBy returns a method's answer for the whole photograph.
func (s Scorer) PhotoBy(m Method, noisy []float32) []float32 {
	if m.filter == nil {
		return s.cleanPhoto(noisy, denoise.PatchesOf(s.Data.Test.Width, denoise.GainOf(s.Data.Photo), s.TestNoise()).Through(m.denoiser))
	}
	filtered := make([]float32, len(noisy))
	baseline.ByChannel(m.filter, filtered, noisy, s.Data.Photo.Shape)
	return Clip(filtered)
}

func (s Scorer) cleanPhoto(noisy []float32, method denoise.Method) []float32 {
	const windowBytes = 8 << 20
	input := denoise.Input{Picture: denoise.FromValues(s.Data.Photo.Shape, noisy)}
	result, err := denoise.Job{Input: input, Method: method, WindowBytes: windowBytes}.Run(context.Background())
	if err != nil { // which is a panic of one of its goroutines
		panic(err)
	}
	return Clip(result.Read(result.Bounds(), nil))
}
