package ae

import (
	"autoencoder-playground/internal/engine"
)

// Decay is λ/2 Σ w², over the weights that are learning and not their biases.
type Decay struct{ Lambda float64 }

func (d Decay) Name() string { return "decay" }

func (d Decay) Formula() string { return `\frac{` + Number(d.Lambda) + `}{2} \sum \weight^2` }

func (d Decay) Applies(Task) bool { return true }

func (d Decay) Measure(t *Trainer, _ Matrix) float64 { return d.Lambda / 2 * t.gradient.SumSquares() }

func (d Decay) Backward(_, _ Matrix) {}

// Gradient is λ w.
func (d Decay) Gradient(g *engine.Gradient) { g.AddDecay(float32(d.Lambda)) }
