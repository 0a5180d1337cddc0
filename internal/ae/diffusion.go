package ae

import (
	"iter"

	"autoencoder-playground/internal/kernel"
)

// Diffuse turns images x with Gaussian noise of some level into clean ones, in place. With i steps to go, the noise
// is σ = level × i / steps, and one step removes an i-th of what the denoiser D takes for noise:
//
//	x ← x + (D(x, σ) − x) / i
//
// That is DDIM, of Song, Meng and Ermon (2021). It yields each σ with D(x, σ) just before the step, and the caller
// may change that guess, to keep the known part of an image.
func (m Model) Diffuse(x Matrix, level float32, steps int) iter.Seq2[float32, Matrix] {
	return func(yield func(float32, Matrix) bool) {
		pass, away := m.Network().NewPass(x.Rows), make([]float32, x.Cols)
		pass.step.Levels = make([]float32, x.Rows)
		for i := steps; i > 0; i-- {
			sigma := level * float32(i) / float32(steps)
			for row := range x.Rows {
				pass.step.Levels[row] = sigma
			}
			guess := pass.Forward(x)
			if !yield(sigma, guess) {
				return
			}
			for row := range x.Rows {
				kernel.Difference(away, guess.Row(row), x.Row(row))
				kernel.AddScaled(x.Row(row), away, 1/float32(i))
			}
		}
	}
}
