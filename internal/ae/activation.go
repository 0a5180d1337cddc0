package ae

import (
	"math"
	"slices"

	"autoencoder-playground/internal/kernel"
)

// Activation is a function f of each weighted sum a.
type Activation struct {
	Name, Label string
	symbol      string
	// apply sets y = f(a).
	apply func(y, a []float32)
	// slope multiplies delta by f′(a).
	slope         func(delta, a, y []float32)
	slopeNeedsSum bool // else y is enough
}

// Activate is the layer y = f(x).
type Activate struct {
	F     *Activation
	Units int
}

func (a Activate) Outputs() int { return a.Units }

func (a Activate) forgetsInput() bool { return !a.F.slopeNeedsSum }

func (a Activate) Forward(b Batch) {
	for i := range b.X.Rows {
		a.F.apply(b.Y.Row(i), b.X.Row(i))
	}
}

// Backward is dx = dy f′(x).
func (a Activate) Backward(b Batch) {
	for i := range b.X.Rows {
		a.F.slope(b.DX.Row(i), b.X.Row(i), b.Y.Row(i))
	}
}

func (a Activate) Formula(x string, _ Letters) string {
	if a.F == Linear {
		return x
	}
	return a.F.symbol + "(" + x + ")"
}

// Activations lists the choices for hidden layers.
var Activations = []*Activation{ReLU, Sigmoid, Tanh, SiLU, Linear}

// ReLU is max(0, a).
var ReLU = &Activation{
	Name: "relu", Label: "ReLU", symbol: `\mathrm{ReLU}`,
	apply: kernel.ReLU,
	slope: func(delta, _, y []float32) { kernel.ReLUSlope(delta, y) },
}

// Sigmoid is σ(a) = 1 / (1 + exp(−a)), with the slope y (1 − y).
var Sigmoid = &Activation{
	Name: "sigmoid", Label: "sigmoid", symbol: `\sigma`,
	apply: kernel.Sigmoid,
	slope: func(delta, _, y []float32) { kernel.SigmoidSlope(delta, y) },
}

// Tanh is 2 σ(2a) − 1.
var Tanh = &Activation{
	Name: "tanh", Label: "tanh", symbol: `\mathrm{tanh}`,
	apply: func(y, a []float32) {
		kernel.Sum(y, a, a)
		kernel.Sigmoid(y, y)
		kernel.Affine(y, y, 2, -1)
	},
	slope: func(delta, _, y []float32) {
		for j := range delta {
			delta[j] *= 1 - y[j]*y[j]
		}
	},
}

// SiLU is a σ(a), a ReLU with a smooth corner. Its slope is σ(a) (1 + a (1 − σ(a))).
var SiLU = &Activation{
	Name: "silu", Label: "SiLU", symbol: `\mathrm{SiLU}`, slopeNeedsSum: true,
	apply: kernel.SiLU,
	slope: func(delta, a, _ []float32) { kernel.SiLUSlope(delta, a) },
}

// Linear is a itself.
var Linear = &Activation{
	Name: "linear", Label: "linear",
	apply: func(y, a []float32) { copy(y, a) },
	slope: func(_, _, _ []float32) {},
}

// softmax is exp(aⱼ) / Σ exp(a). It needs no slope, since it only ever ends in labelLoss.
var softmax = &Activation{
	Name: "softmax", symbol: `\mathrm{softmax}`,
	apply: func(y, a []float32) {
		total := logSumExp(a)
		for j := range y {
			y[j] = float32(math.Exp(max(-30, float64(a[j])-total))) // the floor keeps out denormals
		}
	},
}

func logSumExp(a []float32) float64 {
	largest, sum := slices.Max(a), 0.0
	for _, value := range a {
		sum += math.Exp(float64(value - largest))
	}
	return float64(largest) + math.Log(sum)
}
