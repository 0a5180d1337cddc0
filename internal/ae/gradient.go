package ae

import (
	"slices"

	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// product is Σᵢ leftᵢ rightᵢᵀ over the images of a batch, which is the form of every gradient:
//
//	∂J/∂W = 1/B Σᵢ δᵢ xᵢᵀ   where x is the layer's input
//	∂J/∂W = 1/B Σᵢ xᵢ δᵢᵀ   if it is held by input, and the sum of the two for tied weights
//	∂J/∂b = 1/B Σᵢ 1 δᵢᵀ
type product struct{ left, right *Matrix }

// parameter is a matrix that learns.
type parameter struct {
	values   Matrix
	gradient []product
	decays   bool
	m, v     Matrix // the optimizer's memory of each value; without columns if it has none
}

func (t *Trainer) newParameter(values Matrix, decays bool, gradient ...product) parameter {
	cols := 0
	if t.optimizer.moments {
		cols = values.Cols
	}
	return parameter{values, gradient, decays, kernel.NewMatrix(values.Rows, cols), kernel.NewMatrix(values.Rows, cols)}
}

// listParameters lists what learns, with each tied matrix once.
func (t *Trainer) listParameters(batch int) (all []parameter) {
	ones := kernel.NewMatrix(batch, 1)
	for i := range batch {
		ones.Row(i)[0] = 1
	}
	layers := t.task.Learning
	ofWeights := func(l int) product {
		x := &t.x
		if l > 0 {
			x = &t.pass.y[l-1]
		} else if t.centring != nil {
			x = &t.centring.x
		}
		if layers[l].ByInput {
			return product{x, &t.delta[l]}
		}
		return product{&t.delta[l], x}
	}
	for l, layer := range layers {
		all = append(all, t.newParameter(layer.B, false, product{&ones, &t.delta[l]}))
		switch {
		case !t.task.tied:
			all = append(all, t.newParameter(layer.W, true, ofWeights(l)))
		case l < t.task.encoding:
			all = append(all, t.newParameter(layer.W, true, ofWeights(l), ofWeights(len(layers)-1-l)))
		}
	}
	return all
}

// block is a few rows of a parameter, whose gradient is computed and used while it is in the cache.
type block struct {
	parameter
	first   int      // its first row in the whole
	scratch []Matrix // for each worker, room for the gradient
	squares float32  // Σ w², if it decays
}

// cutIntoBlocks deals each parameter out evenly among the workers, and lists one worker's blocks after another's.
func (t *Trainer) cutIntoBlocks() []block {
	const band, mostBands = 8, 8 // rows
	hands := make([][]block, parallel.Workers)
	for n, p := range t.parameters {
		bands := (p.values.Rows + band - 1) / band
		count := min(bands, parallel.Workers*(1+(bands-1)/(mostBands*parallel.Workers)))
		scratch := make([]Matrix, parallel.Workers)
		for worker := range scratch {
			scratch[worker] = kernel.NewMatrix(min(p.values.Rows, band*mostBands), p.values.Cols)
		}
		for b := range count {
			from, to := parallel.Share(bands, count, b)
			from, to = band*from, min(p.values.Rows, band*to)
			part := parameter{p.values.Slice(from, to), p.gradient, p.decays, p.m.Slice(from, to), p.v.Slice(from, to)}
			hand := &hands[b*len(hands)/count]
			if count == 1 { // such as a bias; the workers take those in turn
				hand = &hands[n*len(hands)/len(t.parameters)]
			}
			*hand = append(*hand, block{parameter: part, first: from, scratch: scratch})
		}
	}
	return slices.Concat(hands...)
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
	t.sumGradient(gradient.Before(b.values), b)
	if !b.decays {
		update.Decay = 0
	}
	t.optimizer.apply(b.values.Padded(), gradient.Padded(), b.m.Padded(), b.v.Padded(), update)
}
