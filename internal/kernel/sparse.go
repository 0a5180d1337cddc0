//go:build (amd64 || arm64) && !purego

package kernel

import "math"

// panel is the most rows and columns of A that a sparse tile takes: a mask has one bit for each column.
const panel = 64

// sparseTile computes one strip of some rows of C = A B, from the terms that each row's mask lists.
// The masks go by value, since a pointer to them would be allocated.
type sparseTile func(c, a, b *float32, cStride, aRowStep, aColStep, bStride, rows, depth, ahead int, scale float32, add bool, masks [panel]uint64)

// skipsZeros guesses whether sparse tiles are the faster. They load a row of B for each multiplication, so
// they need enough of A to be zero, unless A has too few rows to fill a dense tile anyway.
func (t *tiles) skipsZeros(c Matrix, a factors, depth int) bool {
	const narrowest, samples = 6, 48 // vectors, and values of A
	if c.Cols <= (narrowest-1)*t.lanes || c.Rows == 0 {
		return false
	}
	zeros := 0
	for n := range samples {
		row := n * 19 % samples * c.Rows / samples
		if math.Float32bits(a.data[row*a.rowStep+n*depth/samples*a.colStep])<<1 == 0 { // in integers, which needs no branch
			zeros++
		}
	}
	return float64(zeros) > t.fewestZeros*samples || c.Rows <= 2
}

func (t *tiles) combineSparse(c Matrix, a factors, b Matrix, add bool) {
	vectors := ceilDiv(c.Cols, t.lanes)
	rows, depths, widths := split(c.Rows, panel), split(b.Rows, panel), split(vectors, len(t.sparse))
	for i := 0; i < c.Rows; i += rows.at(i) {
		for k := 0; k < b.Rows; k += depths.at(k) {
			corner := factors{a.data[i*a.rowStep+k*a.colStep:], a.rowStep, a.colStep, a.scale}
			masks := t.masks(corner, rows.at(i), depths.at(k))
			for v := 0; v < vectors; v += widths.at(v) {
				j := v * t.lanes
				t.sparse[widths.at(v)-1](&c.data[i*c.stride+j], &corner.data[0], &b.data[k*b.stride+j],
					c.stride, a.rowStep, a.colStep, b.stride, rows.at(i), depths.at(k), c.ahead, a.scale, add || k > 0, masks)
			}
		}
	}
}

// masks sets bit k of word i wherever A[i,k] is not zero.
func (t *tiles) masks(a factors, rows, cols int) (masks [panel]uint64) {
	if a.colStep == 1 {
		for i := range rows {
			masks[i] = t.nonzeros(a.data[i*a.rowStep:][:cols])
		}
		return masks
	}
	for k := range cols {
		masks[k] = t.nonzeros(a.data[k*a.colStep:][:rows])
	}
	transposeBits(&masks)
	return masks
}

// transposeBits swaps the two off-diagonal quarters of the square, then those of each quarter, and so on.
func transposeBits(square *[panel]uint64) {
	low := uint64(1<<32 - 1) // the left half of every block
	for half := 32; half > 0; half, low = half/2, low^low<<(half/2) {
		for block := 0; block < panel; block += 2 * half {
			for i := block; i < block+half; i++ {
				upper, lower := &square[i%panel], &square[(i+half)%panel]
				differ := (*upper>>(half%panel) ^ *lower) & low
				*upper, *lower = *upper^differ<<(half%panel), *lower^differ
			}
		}
	}
}
