package ae

import (
	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
)

// A step that moves all of a unit's weights one way moves its sum by as much times Σ x. With light or large images
// that overshoots, and kills ReLUs. So the first layer then learns as if it were
//
//	y = W (x − μ) + b′   where μ is the mean image, and b′ = b + W μ
//
// as LeCun and others advise in "Efficient BackProp" (1998). Between steps it is still a plain Dense.
type centred struct {
	Dense
	mean, x, weighed Matrix // μ, x − μ for each image, and W μ
	multiplier       *engine.Multiplier
}

// centre returns the mean image as a row if the model's first layer learns from the difference, and else no row.
func (a Architecture) centre(mean []float32) (centre Matrix) {
	const mostLight = 300 // digits have 102, and clothes 224
	var light float32
	for _, value := range mean {
		light += value
	}
	if len(a.Conv) == 0 && !a.Told && (light > mostLight || a.Centred) {
		centre = kernel.NewMatrix(1, len(mean))
		copy(centre.Row(0), mean)
	}
	return centre
}

func newCentred(d Dense, mean Matrix, batch int) *centred {
	return &centred{d, mean, kernel.NewMatrix(batch, mean.Cols), kernel.NewMatrix(1, d.Outputs()), engine.NewMultiplier(1, d.W)}
}

// Backward only keeps x − μ, since no layer lies below.
func (c *centred) Backward(b Batch) {
	for i := range b.X.Rows {
		kernel.Difference(c.x.Row(b.First+i), b.X.Row(i), c.mean.Row(0))
	}
}

func (c *centred) Gradient(b Batch, g *engine.Gradient) {
	b.X = c.x.Slice(0, b.X.Rows)
	c.Dense.Gradient(b, g)
}

// shiftBias turns b into b′ with the sign +1, and back with −1. A nil layer does nothing.
func (c *centred) shiftBias(sign float32) {
	if c == nil {
		return
	}
	c.multiplier.Mul(c.weighed, c.mean, c.W.T(), nil)
	for j, shift := range c.weighed.Row(0) {
		c.B.Vector()[j] += sign * shift
	}
}
