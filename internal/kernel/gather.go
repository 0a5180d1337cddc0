package kernel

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
