package ae

import (
	"cmp"
	"slices"

	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
)

// Filters returns what the units of the encoder's block l respond to, as images, or what their mirrors in the
// decoder draw. Above the first block this is an approximation: the weights are multiplied out, as if
// the activations between them were linear.
// A convolution's unit is shown at the middle of its map.
func (m Model) Filters(l int, decoder bool) Matrix { return m.filters(l, decoder, nil) }

// FiltersOf is Filters for some units. It takes a few at a time, since each passes through whole feature maps.
func (m Model) FiltersOf(l int, decoder bool, units ...int) Matrix {
	all, done := kernel.NewMatrix(len(units), m.architecture.Shape.Pixels()), 0
	for some := range slices.Chunk(units, m.Encode().AtOnce()) {
		copy(all.Slice(done, all.Rows).Padded(), m.filters(l, decoder, some).Padded())
		done += len(some)
	}
	return all
}

// filters takes nil for all the units.
func (m Model) filters(l int, decoder bool, only []int) Matrix {
	var filters Matrix
	for ; l >= 0; l-- {
		block, w, units := m.Encoder[l], m.Encoder[l].Weights(), m.Encoder[l].Maps().Channels
		if decoder {
			block, w = m.mirror(l), m.mirrorWeights(l)
		}
		switch conv, isConv := block.Conv(); {
		case isConv:
			if filters.Rows == 0 {
				filters = middles(conv.Coarse, units, only)
			}
			below := kernel.NewMatrix(filters.Rows, conv.Fine.Size())
			engine.Up(conv.Convolution, below, filters, w, nil)
			filters = below
		case filters.Rows == 0 && only != nil:
			filters = w.Rows(only)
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

// middles has a row for each of some channels, or else of the first so many, which is 1 at that channel's middle pixel.
func middles(maps Maps, first int, channels []int) Matrix {
	m := kernel.NewMatrix(cmp.Or(len(channels), first), maps.Size())
	for i := range m.Rows {
		j := i
		if channels != nil {
			j = channels[i]
		}
		m.Row(i)[(maps.Height/2*maps.Width+maps.Width/2)*maps.Channels+j] = 1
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
