package ae

import "slices"

// Block is what a lecture calls a layer: weighted sums, an activation, and anything else that is done to those.
type Block Network

func newBlock(sums Learner, f *Activation) Block { return Block{sums, Activate{f, sums.Outputs()}} }

// find returns the place of a block's first layer of a kind, or −1.
func find[Kind any](b Block) int {
	return slices.IndexFunc(b, func(layer Layer) bool {
		_, is := layer.(Kind)
		return is
	})
}

// Outputs is the block's width.
func (b Block) Outputs() int { return Network(b).Outputs() }

// Sums returns the block's weighted sums.
func (b Block) Sums() Learner { return b[find[Learner](b)].(Learner) }

// Weights returns those of the sums.
func (b Block) Weights() Parameter { return b.Sums().Parameters()[0].Parameter }

// Biases returns those of the sums, one for each unit.
func (b Block) Biases() Parameter { return b.Sums().Parameters()[1].Parameter }

// Conv returns the block's sums, if they are a convolution.
func (b Block) Conv() (Conv, bool) {
	conv, ok := b.Sums().(Conv)
	return conv, ok
}

// Maps is the shape of the block's output. A unit is a channel, so a dense block's are of one pixel.
func (b Block) Maps() Maps {
	maps := Maps{Width: 1, Height: 1}
	if conv, ok := b.Conv(); ok {
		maps = conv.Out()
	}
	maps.Channels = b.Outputs() / (maps.Width * maps.Height)
	return maps
}

// Activation returns the function of the block's weighted sums.
func (b Block) Activation() *Activation { return b[find[Activate](b)].(Activate).F }

// with returns the block with another activation.
func (b Block) with(f *Activation) Block {
	b = slices.Clone(b)
	b[find[Activate](b)] = Activate{f, b.Sums().Outputs()}
	return b
}

func chain(blocks ...[]Block) (n Network) {
	for _, block := range slices.Concat(blocks...) {
		n = append(n, block...)
	}
	return n
}
