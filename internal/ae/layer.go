package ae

import "autoencoder-playground/internal/kernel"

// Layer computes y = f(W x + b), or f(Wᵀ x + b) if it is a decoder's.
//
// So an encoder layer and its mirror hold their weights alike, with one row for each unit on the code's
// side. In the outermost layers a row is a filter that can be drawn, and tying is sharing one matrix.
type Layer struct {
	W       Matrix
	B       Matrix // one row
	F       *Activation
	Decodes bool
}

// Units is the number of the layer's outputs.
func (l Layer) Units() int { return l.B.Cols }

func (l Layer) forward(y, a, x Matrix) {
	if l.Decodes {
		kernel.Mul(a, x, l.W)
	} else {
		kernel.MulTransposed(a, x, l.W)
	}
	for i := range a.Rows {
		kernel.Add(a.Row(i), l.B.Row(0))
		l.F.apply(y.Row(i), a.Row(i))
	}
}

// backward carries δ back through the weights, to the derivative with respect to the layer's input.
func (l Layer) backward(dx, delta Matrix) {
	if l.Decodes {
		kernel.MulTransposed(dx, delta, l.W)
	} else {
		kernel.Mul(dx, delta, l.W)
	}
}

// Network is layers that each feed the next.
type Network []Layer

// Apply returns the network's outputs for a batch.
func (n Network) Apply(x Matrix) Matrix {
	return n.NewPass(x.Rows).Forward(x)
}

// Pass holds what each layer of a network computes for a batch.
type Pass struct {
	network Network
	a, y    []Matrix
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
		y := p.y[l].Slice(from, to)
		layer.forward(y, p.a[l].Slice(from, to), x)
		x = y
	}
	return x
}

// Output returns the outputs of layer l, with a row for each image that there is room for.
func (p *Pass) Output(l int) Matrix { return p.y[l] }
