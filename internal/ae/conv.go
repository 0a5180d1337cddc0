package ae

import (
	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
)

// Maps is the shape of feature maps. An image's lie in one row, by height, then width, then channel.
type Maps = engine.Maps

// Conv is a 3×3 convolution with one pixel of zero padding, y = W ∗ x + b. With the stride s, channel j is
//
//	y[j, r, c] = b[j] + Σ W[j, k, u, v] x[k, s r + u − 1, s c + v − 1]   over channels k, and u, v from 0 to 2
//
// A transposed one runs the same connections backwards, from the coarse maps to the fine ones.
type Conv struct {
	W, B Parameter
	*engine.Convolution
	Transposed bool
}

func newConv(w Parameter, c *engine.Convolution, transposed bool) Conv {
	conv := Conv{W: w, Convolution: c, Transposed: transposed}
	conv.B = engine.NewVector(conv.Out().Channels)
	return conv
}

// In is the shape of its input.
func (c Conv) In() Maps {
	if c.Transposed {
		return c.Coarse
	}
	return c.Fine
}

// Out is the shape of its output.
func (c Conv) Out() Maps {
	if c.Transposed {
		return c.Fine
	}
	return c.Coarse
}

func (c Conv) Outputs() int { return c.Out().Size() }

func (c Conv) Parameters() []Tensor { return []Tensor{{"weight", c.W}, {"bias", c.B}} }

func (c Conv) Forward(b Batch) { c.forward(b) }

func (c Conv) forward(b Batch, then ...kernel.Finish) {
	if c.Transposed {
		engine.Up(c.Convolution, b.Y, b.X, c.W, c.B.Vector(), then...)
	} else {
		engine.Down(c.Convolution, b.Y, b.X, c.W, c.B.Vector(), then...)
	}
}

// Backward is dx = Wᵀ ∗ dy: each kind's derivative is the other kind.
func (c Conv) Backward(b Batch) {
	if b.DX.Cols > 0 && c.Transposed {
		engine.Down(c.Convolution, b.DX, b.DY, c.W, nil)
	} else if b.DX.Cols > 0 {
		engine.Up(c.Convolution, b.DX, b.DY, c.W, nil)
	}
}

// Gradient is a dense layer's dy xᵀ, summed over all the places that share each weight.
func (c Conv) Gradient(b Batch, g *engine.Gradient) {
	if c.Transposed {
		g.AddCorrelation(c.W, c.Convolution, b.X, b.DY)
	} else {
		g.AddCorrelation(c.W, c.Convolution, b.DY, b.X)
	}
	g.AddChannelMeans(c.B, b.DY)
}

func (c Conv) Formula(x string, letters Letters) string {
	sign := `\convolved{`
	if c.Transposed {
		sign = `\transposed{`
	}
	return letters.Weights + " " + sign + Number(float64(c.Stride)) + "} " + x + " + " + letters.Biases
}
