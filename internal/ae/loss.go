package ae

import "autoencoder-playground/internal/kernel"

// Loss measures how far the output y = f(a) for one image is from its target t.
type Loss struct {
	Name, Label string
	Formula     string // in TeX, with \target for t
	// measure returns the loss, and sets δ to its derivative with respect to a.
	measure func(delta, a, y, t []float32, f *Activation) float32
}

// Losses lists the choices for a reconstruction.
var Losses = []*Loss{Squared, CrossEntropy}

// Squared is ½ ‖y − t‖², so δ = (y − t) f′(a).
var Squared = &Loss{
	Name: "squared", Label: "squared error", Formula: `\squared{\out}{\target}`,
	measure: func(delta, a, y, t []float32, f *Activation) float32 {
		loss := kernel.Difference(delta, y, t) / 2
		f.slope(delta, a, y)
		return loss
	},
}

// CrossEntropy is −Σ t log y + (1 − t) log(1 − y), for a sigmoid output. The sigmoid's slope cancels,
// so δ = y − t.
var CrossEntropy = &Loss{
	Name: "cross-entropy", Label: "cross-entropy",
	Formula: `-\sum (\target \log \out + (1 - \target) \log (1 - \out))`,
	measure: func(delta, a, y, t []float32, _ *Activation) float32 {
		kernel.Difference(delta, y, t)
		return kernel.CrossEntropy(a, t)
	},
}

// labelLoss is −Σ t log y for a softmax, where t is 1 at the right class. Again δ = y − t.
var labelLoss = &Loss{
	Formula: `-\log \chances_\text{label}`,
	measure: func(delta, a, y, t []float32, _ *Activation) float32 {
		kernel.Difference(delta, y, t)
		loss := float32(logSumExp(a))
		for j := range t {
			loss -= t[j] * a[j]
		}
		return loss
	},
}
