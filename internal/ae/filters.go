package ae

import (
	"slices"

	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
)

// Filters returns what the units of the encoder's block l respond to, as images, or what their mirrors in the
// decoder draw. Above the first block this is an approximation: the weights are multiplied out, as if
// the activations between them were linear.
// A convolution's unit is shown at the middle of its map.
func (m Model) Filters(l int, decoder bool) Matrix {
	var filters Matrix
	for ; l >= 0; l-- {
		block, w, units := m.Encoder[l], m.Encoder[l].Weights(), m.Encoder[l].Maps().Channels
		if decoder {
			block, w = m.mirror(l), m.mirrorWeights(l)
		}
		switch conv, isConv := block.Conv(); {
		case isConv:
			if filters.Rows == 0 {
				filters = middles(conv.Coarse).Slice(0, units)
			}
			below := kernel.NewMatrix(filters.Rows, conv.Fine.Size())
			engine.Up(conv.Convolution, below, filters, w, nil)
			filters = below
		case filters.Rows == 0:
			filters = w.Matrix().Slice(0, units) // of a sampled code, the means'
		default:
			weights := w.Matrix()
			below := kernel.NewMatrix(filters.Rows, weights.Cols)
			kernel.Mul(below, filters, weights)
			filters = below
		}
		if tell, told := block[0].(Tell); told {
			filters = tell.withoutLevel(filters)
		}
	}
	return filters
}

// middles has a row for each channel, which is 1 at that channel's middle pixel.
func middles(maps Maps) Matrix {
	m := kernel.NewMatrix(maps.Channels, maps.Size())
	for j := range maps.Channels {
		m.Row(j)[(maps.Height/2*maps.Width+maps.Width/2)*maps.Channels+j] = 1
	}
	return m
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
