package ae

import (
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// product is Σᵢ leftᵢ rightᵢᵀ over the images of a batch, which is the form of every gradient:
//
//	∂J/∂W = 1/B Σᵢ δᵢ xᵢᵀ   in the encoder, where x is the layer's input
//	∂J/∂W = 1/B Σᵢ xᵢ δᵢᵀ   in the decoder, and the sum of the two for tied weights
//	∂J/∂b = 1/B Σᵢ 1 δᵢᵀ
type product struct{ left, right *Matrix }

// parameter is a matrix that learns.
type parameter struct {
	values   Matrix
	gradient []product
	decays   bool
}

// parameters lists what learns, with each tied matrix once.
func (t *Trainer) parameters(batch int) (all []parameter) {
	ones := kernel.NewMatrix(batch, 1)
	for i := range batch {
		ones.Row(i)[0] = 1
	}
	layers := t.task.Learning
	ofWeights := func(l int) product {
		x := &t.x
		if l > 0 {
			x = &t.pass.y[l-1]
		}
		if layers[l].Decodes {
			return product{x, &t.delta[l]}
		}
		return product{&t.delta[l], x}
	}
	for l, layer := range layers {
		all = append(all, parameter{layer.B, []product{{&ones, &t.delta[l]}}, false})
		switch {
		case !t.task.tied:
			all = append(all, parameter{layer.W, []product{ofWeights(l)}, true})
		case !layer.Decodes:
			all = append(all, parameter{layer.W, []product{ofWeights(l), ofWeights(len(layers) - 1 - l)}, true})
		}
	}
	return all
}

// block is a few rows of a parameter, whose gradient is computed and used while it is in the cache.
type block struct {
	parameter
	first   int       // its first row in the whole
	scratch []Matrix  // for each worker, room for the gradient
	m, v    []float32 // the optimizer's memory
	squares float32   // Σ w², if it decays
}

func (t *Trainer) cutIntoBlocks(batch int) (blocks []block) {
	for _, p := range t.parameters(batch) {
		// Multiples of six fill the multiply's tiles, and a few blocks for each worker even out the work.
		rows := min(p.values.Rows, 6*max(1, min(4, p.values.Rows/(24*parallel.Workers))))
		scratch := make([]Matrix, parallel.Workers)
		for worker := range scratch {
			scratch[worker] = kernel.NewMatrix(rows, p.values.Cols)
		}
		for first := 0; first < p.values.Rows; first += rows {
			b := block{parameter: p, first: first, scratch: scratch}
			b.values = p.values.Slice(first, min(p.values.Rows, first+rows))
			if t.optimizer.moments {
				b.m, b.v = kernel.NewMatrix(rows, p.values.Cols).Padded(), kernel.NewMatrix(rows, p.values.Cols).Padded()
			}
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func (b *block) sumSquares() {
	if b.decays {
		b.squares = kernel.SumSquares(b.values.Padded())
	}
}

// sumGradient sets sum to the first rows of a block's gradient, summed over the batch.
func (t *Trainer) sumGradient(sum Matrix, b *block) {
	for term, p := range b.gradient {
		kernel.TransposedMul(sum, p.left.Slice(0, t.x.Rows), p.right.Slice(0, t.x.Rows), b.first, term > 0)
	}
}

func (t *Trainer) updateBlock(worker, index int) {
	b, update := &t.blocks[index], t.update
	gradient := b.scratch[worker].Slice(0, b.values.Rows)
	t.sumGradient(gradient, b)
	if !b.decays {
		update.Decay = 0
	}
	t.optimizer.apply(b.values.Padded(), gradient.Padded(), b.m, b.v, update)
}
