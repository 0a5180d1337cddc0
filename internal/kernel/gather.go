package kernel

// gatherTile computes some tiles of a gathered product, one below the other. Offsets and strides are in floats.
type gatherTile func(c, a, b, start *float32, places, rows, taps *int32, bStride, depth, tiles int, add bool)

// gatherer is a tile with its height.
type gatherer struct {
	rows int
	tile gatherTile
}

const tallestGather = 9

// gathered is a product that finds the numbers of A through two tables, so that a convolution needs no matrix of
// unrolled patches:
//
//	c[places[i] + j] = start[j] + Σₜ a[rows[i] + taps[t]] b[t × bStride + j]
//
// for each j of some whole vectors. Rows are written in order, so a later one may overwrite the end of an earlier.
type gathered struct {
	c, a, b, start     []float32
	places, rows, taps []int32
	bStride, vectors   int
	add                bool // to what c holds

	lastPlaces, lastRows [tallestGather]int32
}

func (g *gathered) portable() {
	for i, row := range g.rows {
		c := g.c[g.places[i]:][:g.vectors]
		if !g.add {
			clear(c)
		}
		blas.Saxpy(len(c), 1, g.start, 1, c, 1)
		for t, tap := range g.taps {
			blas.Saxpy(len(c), g.a[row+tap], g.b[t*g.bStride:], 1, c, 1)
		}
	}
}

// tiled fills the last tile by repeating its last row, which is harmless, since a tile reads before it writes.
func (g *gathered) tiled(with gatherer) {
	whole := len(g.rows) / with.rows
	if whole > 0 {
		with.tile(&g.c[0], &g.a[0], &g.b[0], &g.start[0], &g.places[0], &g.rows[0], &g.taps[0], g.bStride, len(g.taps), whole, g.add)
	}
	if done := whole * with.rows; done < len(g.rows) {
		for i := range with.rows {
			from := min(done+i, len(g.rows)-1)
			g.lastPlaces[i], g.lastRows[i] = g.places[from], g.rows[from]
		}
		with.tile(&g.c[0], &g.a[0], &g.b[0], &g.start[0], &g.lastPlaces[0], &g.lastRows[0], &g.taps[0], g.bStride, len(g.taps), 1, g.add)
	}
}
