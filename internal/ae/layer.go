package ae

import "autoencoder-playground/internal/kernel"

// Layer computes y = f(W x + b).
//
// It holds W with a row for each unit or, if ByInput, Wᵀ. A decoder's layers are ByInput, so a layer and its
// mirror can be tied by sharing one matrix. So is a wide first layer, because a product can then skip the rows
// of the black pixels; if it is tied, its mirror is not.
type Layer struct {
	W       Matrix
	B       Matrix // one row
	F       *Activation
	ByInput bool

	turnedTied bool   // it is a tied encoder's, and yet ByInput
	centre     Matrix // one row or none: the mean input, if the layer learns from the difference
}

// Units is the number of the layer's outputs.
func (l Layer) Units() int { return l.B.Cols }

// ByUnit returns the weights with a row for each unit. They must not be changed.
func (l Layer) ByUnit() Matrix { return l.byUnit(l.W) }

// byUnit does the same for any matrix that is held as the weights are.
func (l Layer) byUnit(m Matrix) Matrix {
	if l.ByInput {
		return m.Transposed()
	}
	return m
}

// byInput returns the weights with a row for each input. They must not be changed.
func (l Layer) byInput() Matrix {
	if l.ByInput {
		return l.W
	}
	return l.W.Transposed()
}

// weigh sets each row of sums to W x.
func (l Layer) weigh(m *multiplier, sums, x Matrix) { m.multiply(sums, x, l.W, !l.ByInput) }

// activate adds the bias to one image's a, and sets y = f(a).
func (l Layer) activate(y, a []float32) {
	kernel.Add(a, l.B.Row(0))
	l.F.apply(y, a)
}

// backward carries δ back through the weights, to the derivative with respect to the layer's input.
func (l Layer) backward(m *multiplier, dx, delta Matrix) { m.multiply(dx, delta, l.W, l.ByInput) }

// Network is layers that each feed the next.
type Network []Layer

// Apply returns the network's outputs for a batch.
func (n Network) Apply(x Matrix) Matrix {
	return n.NewPass(x.Rows).Forward(x)
}

// Pass holds what each layer of a network computes for a batch.
type Pass struct {
	network    Network
	a, y       []Matrix
	multiplier *multiplier
}

// NewPass makes room for batches of up to the given size.
func (n Network) NewPass(batch int) *Pass {
	return &Pass{network: n, a: n.newBuffers(batch), y: n.newBuffers(batch)}
}

func (n Network) newBuffers(batch int) []Matrix {
	buffers := make([]Matrix, len(n))
	for l, layer := range n {
		buffers[l] = kernel.NewMatrix(batch, layer.Units())
	}
	return buffers
}

// Forward returns the network's outputs for a batch. They are good until the next call.
func (p *Pass) Forward(x Matrix) Matrix {
	return p.ForwardRows(x, 0, x.Rows)
}

// ForwardRows is Forward for the images in [from, to). Calls on separate rows may run at once.
func (p *Pass) ForwardRows(x Matrix, from, to int) Matrix {
	x = x.Slice(from, to)
	for l, layer := range p.network {
		a, y := p.a[l].Slice(from, to), p.y[l].Slice(from, to)
		layer.weigh(p.multiplier, a, x)
		for i := range a.Rows {
			layer.activate(y.Row(i), a.Row(i))
		}
		x = y
	}
	return x
}

// Output returns the outputs of layer l, with a row for each image that there is room for.
func (p *Pass) Output(l int) Matrix { return p.y[l] }
