package ae

import "autoencoder-playground/internal/kernel"

// A step that moves all of a unit's weights one way moves its sum by as much times Σ x. With light or large images
// that overshoots, and kills ReLUs. So the first layer then learns as if it were
//
//	y = f(W (x − μ) + b′)   where μ is the mean image, and b′ = b + W μ
//
// as LeCun and others advise in "Efficient BackProp" (1998). Between steps it is still a plain W and b.

// NeedsCentring reports whether the mean image has that much light in it.
func NeedsCentring(mean []float32) bool {
	const mostLight = 300 // digits have 102, and clothes 224
	var light float32
	for _, value := range mean {
		light += value
	}
	return light > mostLight
}

// centring is the room that the change of variables needs. A nil one does nothing.
type centring struct {
	layer      Layer
	x, weighed Matrix // x − μ for each image, and W μ
	multiplier *multiplier
}

func newCentring(layer Layer, batch int) *centring {
	if layer.centre.Rows == 0 {
		return nil
	}
	return &centring{layer, kernel.NewMatrix(batch, layer.centre.Cols), kernel.NewMatrix(1, layer.Units()), newMultiplier(1, Network{layer})}
}

// subtract keeps x − μ for the images in [from, to), which the weights' gradient is then made of.
func (c *centring) subtract(x Matrix, from, to int) {
	for i := from; c != nil && i < to; i++ {
		kernel.Difference(c.x.Row(i), x.Row(i), c.layer.centre.Row(0))
	}
}

// shiftBias adds W μ to the bias, times a sign.
func (c *centring) shiftBias(sign float32) {
	if c == nil {
		return
	}
	c.layer.weigh(c.multiplier, c.weighed, c.layer.centre)
	for j, shift := range c.weighed.Row(0) {
		c.layer.B.Row(0)[j] += sign * shift
	}
}
