package ae

import (
	"slices"

	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
)

// Network is layers that each feed the next.
type Network []Layer

// Outputs is how many numbers the network gives for each image.
func (n Network) Outputs() int { return n[len(n)-1].Outputs() }

// Apply returns the network's outputs for a batch.
func (n Network) Apply(x Matrix) Matrix {
	if len(n) == 0 {
		return x
	}
	atOnce := min(x.Rows, n.AtOnce())
	y, pass := kernel.NewMatrix(x.Rows, n.Outputs()), n.NewPass(atOnce)
	for from := 0; from < x.Rows; from += atOnce {
		copy(y.Slice(from, y.Rows).Padded(), pass.Forward(x.Slice(from, min(x.Rows, from+atOnce))).Padded())
	}
	return y
}

// Values counts what a pass holds for one image.
func (n Network) Values() (values int) {
	for _, layer := range n {
		values += layer.Outputs()
	}
	return values
}

// AtOnce is how many images fit in a pass of about 16 MB, which feature maps soon fill.
func (n Network) AtOnce() int { return max(1, 4<<20/max(1, n.Values())) }

// Formula is the TeX for the network's output.
func (n Network) Formula(x string, letters Letters) string {
	for _, layer := range n {
		x = layer.Formula(x, letters)
	}
	return x
}

// Tensors lists the layers' parameters.
func (n Network) Tensors() (all []Tensor) {
	for _, layer := range n {
		if learner, ok := layer.(Learner); ok {
			all = append(all, learner.Parameters()...)
		}
	}
	return all
}

func (n Network) parameters() (all []Parameter) {
	for _, tensor := range n.Tensors() {
		all = append(all, tensor.Parameter)
	}
	return all
}

// Pass holds what each layer of a network computes for a batch.
type Pass struct {
	network    Network
	y, dy      []Matrix // of each layer; only training has dy
	other      []int    // the layer at the other end of each one's skip, or −1
	step       Step
	multiplier *engine.Multiplier
}

// NewPass makes room for batches of up to the given size.
func (n Network) NewPass(batch int) *Pass {
	p := &Pass{network: n, step: Step{Progress: 1}, other: slices.Repeat([]int{-1}, len(n))}
	for l, layer := range n {
		if l > 0 && worksInPlace(layer) {
			p.y = append(p.y, p.y[l-1])
		} else {
			p.y = append(p.y, kernel.NewMatrix(batch, layer.Outputs()))
		}
		if skip, ok := layer.(Skip); ok {
			from := slices.Index(n, skip.From)
			p.other[l], p.other[from] = from, l
		}
	}
	return p
}

// newTrainingPass also makes room for the derivatives. The last layer's take the place of its outputs.
func (n Network) newTrainingPass(batch int) *Pass {
	p, last := n.NewPass(batch), len(n)-1
	p.dy, p.multiplier = make([]Matrix, len(n)), engine.MultiplierFor(batch, n.parameters())
	p.dy[last] = p.y[last]
	for l := last - 1; l >= find[Learner](Block(n)); l-- {
		p.dy[l] = p.dy[l+1]
		if _, learns := n[l+1].(Learner); learns || n[l].Outputs() != n[l+1].Outputs() {
			p.dy[l] = kernel.NewMatrix(batch, n[l].Outputs())
		}
	}
	return p
}

// Tell gives the σ of each image of the batches to come, to a network that is told it.
func (p *Pass) Tell(levels []float32) { p.step.Levels = levels }

// Forward returns the network's outputs for a batch. They are good until the next call.
func (p *Pass) Forward(x Matrix) Matrix { return p.ForwardRows(x, 0, x.Rows) }

// ForwardRows is Forward for the images in [from, to). Calls on separate rows may run at once.
func (p *Pass) ForwardRows(x Matrix, from, to int) Matrix {
	y := x.Slice(from, to)
	for l, layer := range p.network {
		b := p.batch(l, x, from, to)
		layer.Forward(b)
		y = b.Y
	}
	return y
}

// Output returns the outputs of the first so many layers, with a row for each image that there is room for.
// Those of a block's sums may have been overwritten.
func (p *Pass) Output(layers int) Matrix { return p.y[layers-1] }

// batch is what layer l sees of the images in [from, to), when the network is given x.
func (p *Pass) batch(l int, x Matrix, from, to int) Batch {
	b := Batch{X: p.input(l, x).Slice(from, to), Y: p.y[l].Slice(from, to), First: from, Step: p.step, Multiplier: p.multiplier}
	if p.other[l] >= 0 && p.other[l] < l {
		b.Skipped = p.input(p.other[l], x).Slice(from, to)
	}
	if p.dy != nil {
		b.DY = p.dy[l].Slice(from, to)
	}
	if p.dy != nil && l > 0 {
		b.DX = p.dy[l-1].Slice(from, to)
	}
	return b
}

func (p *Pass) input(l int, x Matrix) Matrix {
	if l > 0 {
		return p.y[l-1]
	}
	return x
}

// rejoin completes the derivative of layer l's input, if a skip takes that too.
func (p *Pass) rejoin(l int, b Batch) {
	if skip := p.other[l]; skip > l && b.DX.Cols > 0 {
		p.network[skip].(Skip).rejoin(b.DX, p.dy[skip].Slice(b.First, b.First+b.X.Rows))
	}
}
