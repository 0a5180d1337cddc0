package ae

import "autoencoder-playground/internal/kernel"

// NewLeanPass is NewPass for when only the last layer's outputs are wanted, as of a large picture. Layers then take
// turns with a few matrices.
func (n Network) NewLeanPass(batch int) *Pass {
	p := n.NewPass(0)
	places, widths := n.shareOutputs(p.other)
	matrices := make([]Matrix, len(widths))
	for i, width := range widths {
		matrices[i] = kernel.NewMatrix(batch, width)
	}
	for l, place := range places {
		p.y[l] = matrices[place]
	}
	return p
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
