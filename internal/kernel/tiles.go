//go:build (amd64 || arm64) && !purego

package kernel

// combineTile computes a few rows of C = A B, for as many strips of a few vectors as it is told.
// Steps and strides are in floats.
type combineTile func(c, a, b *float32, cStride, aRowStep, aColStep, bStride, depth, strips, ahead int, add bool)

// dotsTile computes a few rows of C = A Bᵀ against a few rows of B.
type dotsTile func(c, a, b *float32, cStride, stride, vectors int)

// tiles cuts products into pieces that fit the registers and the caches.
type tiles struct {
	lanes    int
	combines [][]combineTile // by rows, then vectors, each less one
	dotTiles [][]dotsTile    // by rows of A, then rows of B, each less one
	sparse   []sparseTile    // by vectors less one; nil if there are none
	nonzeros func(x []float32) uint64
}

// This much of one matrix stays in the second-level cache while every row of the other passes over it.
const blockFloats = 48 << 10

func (t *tiles) combine(c Matrix, a factors, b Matrix, add bool) {
	if t.skipsZeros(c, a, b.Rows) {
		t.combineSparse(c, a, b, add)
		return
	}
	vectors, widest := ceilDiv(c.Cols, t.lanes), len(t.combines[0])
	rows, depths := split(c.Rows, len(t.combines)), split(b.Rows, panel) // as the sparse tiles do, to round as they do
	for k := 0; k < b.Rows; k += depths.at(k) {
		depth := depths.at(k)
		perBlock := max(1, blockFloats/(depth*widest*t.lanes))
		for v := 0; v < vectors; {
			width := min(widest, vectors-v)
			strips := min(perBlock, (vectors-v)/width)
			j := v * t.lanes
			for i := 0; i < c.Rows; i += rows.at(i) {
				t.combines[rows.at(i)-1][width-1](
					&c.data[i*c.stride+j], &a.data[i*a.rowStep+k*a.colStep], &b.data[k*b.stride+j],
					c.stride, a.rowStep, a.colStep, b.stride, depth, strips, c.ahead, add || k > 0)
			}
			v += strips * width
		}
	}
}

func (t *tiles) dots(c, a, b Matrix) {
	vectors, tallest, widest := ceilDiv(a.Cols, t.lanes), len(t.dotTiles), len(t.dotTiles[0])
	panels := split(a.Rows, max(2*tallest, blockFloats/a.stride))
	for first := 0; first < a.Rows; first += panels.at(first) {
		panel := panels.at(first)
		rows := split(panel, tallest)
		for j := 0; j < b.Rows; j += widest {
			width := min(widest, b.Rows-j)
			for i := 0; i < panel; i += rows.at(i) {
				t.dotTiles[rows.at(i)-1][width-1](
					&c.data[(first+i)*c.stride+j], &a.data[(first+i)*a.stride], &b.data[j*b.stride],
					c.stride, a.stride, vectors)
			}
		}
	}
}

// parts is a length cut into pieces whose sizes differ by one at most, since a thin last tile would leave
// the multipliers idle. The larger ones come first.
type parts struct{ size, largerUntil int }

// split cuts n into the fewest parts that hold at most limit each.
func split(n, limit int) parts {
	count := max(1, ceilDiv(n, limit))
	return parts{n / count, n % count * (n/count + 1)}
}

// at returns the size of the part that starts at an index.
func (p parts) at(start int) int {
	if start < p.largerUntil {
		return p.size + 1
	}
	return p.size
}
