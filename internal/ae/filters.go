package ae

import (
	"slices"

	"autoencoder-playground/internal/kernel"
)

// Filters returns what the units of the encoder's block l respond to, as images, or what their mirrors in the
// decoder draw. Above the first block this is an approximation: the weights are multiplied out, as if
// the activations between them were linear.
func (m Model) Filters(l int, decoder bool) Matrix {
	weights := func(l int) Matrix {
		if decoder {
			return m.mirror(l).Dense().W.T().Matrix()
		}
		return m.Encoder[l].Dense().W.Matrix()
	}
	filters := weights(l)
	for l--; l >= 0; l-- {
		w := weights(l)
		below := kernel.NewMatrix(filters.Rows, w.Cols)
		kernel.Mul(below, filters, w)
		filters = below
	}
	return filters
}

// Span is how wide filters are: the median, over up to 128 filters, of the fewest pixels that hold half of Σ w².
func Span(filters Matrix) int {
	extents, squares := make([]int, min(128, filters.Rows)), make([]float32, filters.Cols)
	for unit := range extents {
		var rest float32
		for p, w := range filters.Row(unit) {
			squares[p] = w * w
			rest += w * w / 2
		}
		slices.Sort(squares)
		for _, square := range slices.Backward(squares) {
			extents[unit]++
			if square >= rest {
				break
			}
			rest -= square
		}
	}
	slices.Sort(extents)
	return extents[len(extents)/2]
}
