//go:build (amd64 || arm64) && !purego

package kernel

// combineTile computes a few rows of C = A B, for as many strips of a few vectors as it is told.
// Steps and strides are in floats.
type combineTile func(c, a, b *float32, cStride, aRowStep, aColStep, bStride, depth, strips, ahead int, scale float32, add bool)

// dotsTile computes a few rows of C = A Bᵀ against a few rows of B.
type dotsTile func(c, a, b *float32, cStride, stride, vectors int)

// gatherer computes tiles of a gathered product, one below the other, each of so many rows.
type gatherer struct {
	rows int
	tile func(c, a, b, start *float32, places, rows, taps *int32, bStride, depth, tiles int, scale float32, add bool)
}

// tiles cuts products into pieces that fit the registers and the caches.
type tiles struct {
	lanes       int
	combines    [][]combineTile // by rows, then vectors, each less one
	dotTiles    [][]dotsTile    // by rows of A, then rows of B, each less one
	sparse      []sparseTile    // by vectors less one
	gatherers   []gatherer      // likewise
	fewestZeros float64         // the share of A from which sparse tiles are the faster
	nonzeros    func(x []float32) uint64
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
					c.stride, a.rowStep, a.colStep, b.stride, depth, strips, c.ahead, a.scale, add || k > 0)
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

// gather fills the last tile by repeating its last row, which is harmless, since a tile reads before it writes.
func (t *tiles) gather(g *gathered) {
	with := t.gatherers[g.vectors-1]
	whole := len(g.rows) / with.rows
	if whole > 0 {
		with.tile(&g.c[0], &g.a[0], &g.b[0], &g.start[0], &g.places[0], &g.rows[0], &g.taps[0], g.bStride, len(g.taps), whole, 1, g.add)
	}
	if done := whole * with.rows; done < len(g.rows) {
		for i := range with.rows {
			from := min(done+i, len(g.rows)-1)
			g.lastPlaces[i], g.lastRows[i] = g.places[from], g.rows[from]
		}
		with.tile(&g.c[0], &g.a[0], &g.b[0], &g.start[0], &g.lastPlaces[0], &g.lastRows[0], &g.taps[0], g.bStride, len(g.taps), 1, 1, g.add)
	}
}
