package ae

import "autoencoder-playground/internal/kernel"

// LeanPass is a Pass for when only the last layer's outputs are wanted, as of a large picture. Layers then take
// turns with a few matrices.
type LeanPass struct{ pass *Pass }

// NewLeanPass makes room for batches of up to the given size.
func (n Network) NewLeanPass(batch int) LeanPass {
	p := n.NewPass(0)
	places, widths := n.shareOutputs(p.other)
	matrices := make([]Matrix, len(widths))
	for i, width := range widths {
		matrices[i] = kernel.NewMatrix(batch, width)
	}
	for l, place := range places {
		p.y[l] = matrices[place]
	}
	return LeanPass{p}
}

// Forward returns the network's outputs, which are good until the next call. A picture's feature maps are far larger
// than the cache, so skips and activations take each part of a convolution's output as it comes.
func (lean LeanPass) Forward(x Matrix) Matrix {
	p := lean.pass
	for l := 0; l < len(p.network); l++ {
		b := p.batch(l, x, 0, x.Rows)
		conv, ok := p.network[l].(Conv)
		if !ok {
			p.network[l].Forward(b)
			continue
		}
		var then []kernel.Finish
		for ; l+1 < len(p.network) && worksInParts(p.network[l+1]); l++ {
			then = append(then, inParts(p.network[l+1], p.batch(l+1, x, 0, x.Rows)))
		}
		conv.forward(b, then...)
	}
	return p.Output(len(p.network)).Slice(0, x.Rows)
}

// worksInParts reports whether a layer that follows a convolution changes one value at a time, in place.
func worksInParts(layer Layer) bool {
	switch layer.(type) {
	case Skip, Activate:
		return worksInPlace(layer)
	}
	return false
}

// inParts is Forward for such a layer.
func inParts(layer Layer, b Batch) kernel.Finish {
	return func(row, from, to int) {
		y := b.Y.Slice(row, row+1).Columns(from, to)
		part := Batch{X: y, Y: y}
		if b.Skipped.Cols > 0 {
			part.Skipped = b.Skipped.Slice(row, row+1).Columns(from, to)
		}
		layer.Forward(part)
	}
}

// LeanValues is how many numbers a lean pass holds for each image.
func (n Network) LeanValues() (values int) {
	_, widths := n.shareOutputs(n.NewPass(0).other)
	for _, width := range widths {
		values += width
	}
	return values
}

// shareOutputs gives each layer a matrix that no later layer or skip still has to read, and lists the matrices' widths.
func (n Network) shareOutputs(other []int) (places, widths []int) {
	var lastRead []int // of each matrix, by which layer
	for l, layer := range n {
		place := -1
		for i, width := range widths {
			if width == layer.Outputs() && lastRead[i] < l {
				place = i
			}
		}
		if l > 0 && worksInPlace(layer) && lastRead[places[l-1]] == l {
			place = places[l-1]
		}
		if place < 0 {
			place, widths, lastRead = len(widths), append(widths, layer.Outputs()), append(lastRead, 0)
		}
		places, lastRead[place] = append(places, place), l+1
		if l+1 < len(n) {
			lastRead[place] = max(l+1, other[l+1])
		}
	}
	return places, widths
}
