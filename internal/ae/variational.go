package ae

import (
	"math"

	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
)

// Sample is z = μ + σ ε with ε from N(0, I), the reparameterisation of Kingma and Welling, "Auto-encoding variational
// Bayes" (2014). Outside training it is z = μ. Each pixel of its input has every channel's μ, and then every log σ².
type Sample struct{ Code Maps }

// Places returns where unit j's μ and log σ² are in the input.
func (s Sample) Places(j int) (mean, logVariance int) {
	mean = j + j/s.Code.Channels*s.Code.Channels
	return mean, mean + s.Code.Channels
}

func (s Sample) Outputs() int { return s.Code.Size() }

func (s Sample) Forward(b Batch) {
	for i := range b.X.Rows {
		x, z := b.X.Row(i), b.Y.Row(i)
		clear(z)
		if b.Key != 0 {
			kernel.Gaussian(z, z, uint64(b.Key.With(b.First+i)), 1)
		}
		for j, epsilon := range z {
			mean, logVariance := s.Places(j)
			if z[j] = x[mean]; epsilon != 0 {
				z[j] += exp(x[logVariance]/2) * epsilon
			}
		}
	}
}

// Backward is dμ = dz, and d log σ² = dz σ ε / 2.
func (s Sample) Backward(b Batch) {
	for i := range b.X.Rows {
		x, z, dx := b.X.Row(i), b.Y.Row(i), b.DX.Row(i)
		for j, dz := range b.DY.Row(i) {
			mean, logVariance := s.Places(j)
			dx[mean], dx[logVariance] = dz, dz*(z[j]-x[mean])/2
		}
	}
}

func (s Sample) Formula(x string, _ Letters) string { return `\mathrm{sample}(` + x + ")" }

// KL is the divergence of unit j's N(μ, σ²) from the prior N(0, 1), ½ (μ² + σ² − 1 − log σ²), given the layer's input.
func (s Sample) KL(x []float32, j int) float32 {
	mean, logVariance := s.Places(j)
	return (x[mean]*x[mean] + exp(x[logVariance]) - 1 - x[logVariance]) / 2
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

// Variational reports whether the model samples its code in training.
func (m Model) Variational() bool { return find[Sample](m.Encoder[m.Depth()-1]) >= 0 }

// Posterior returns the layers of a variational model from an image to its μ and log σ², and the one that reads them.
func (m Model) Posterior() (Network, Sample) {
	all := m.Encode()
	at := find[Sample](Block(all))
	return all[:at], all[at].(Sample)
}

// Variational is Weight × Σⱼ KL(N(μⱼ, σⱼ²) ‖ N(0, 1)) for each image. With a weight of 1 and cross-entropy, the
// cost is the negative of the evidence lower bound.
type Variational struct {
	Weight float64
	sample Sample
}

func (v *Variational) Name() string { return "kl" }

func (v *Variational) Formula() string {
	return `\frac{` + Number(v.Weight) + `}{B} \sum \sum_j \tfrac12 (\mu_j^2 + \sigma_j^2 - 1 - \log \sigma_j^2)`
}

func (v *Variational) Applies(task Task) bool { return task.Decodes() && task.Variational() }

func (v *Variational) reads(task Task) (layers Network) {
	layers, v.sample = task.Posterior()
	return layers
}

func (v *Variational) Measure(_ *Trainer, x Matrix) (penalty float64) {
	for i := range x.Rows {
		for j := range v.sample.Outputs() {
			penalty += float64(v.sample.KL(x.Row(i), j))
		}
	}
	return v.Weight * penalty / float64(x.Rows)
}

// Backward is Weight × μ, and Weight × (σ² − 1) / 2.
func (v *Variational) Backward(dx, x Matrix) {
	for i := range x.Rows {
		for j := range v.sample.Outputs() {
			mean, logVariance := v.sample.Places(j)
			dx.Row(i)[mean] += float32(v.Weight) * x.Row(i)[mean]
			dx.Row(i)[logVariance] += float32(v.Weight) * (exp(x.Row(i)[logVariance]) - 1) / 2
		}
	}
}

func (v *Variational) Gradient(*engine.Gradient) {}
