package ae

import (
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// multiplier shares one product among the cores by the rows of the weights, so that each core reads only those
// that it updates. That suits a batch too small to pay for fetching the others'. A nil multiplier uses one core.
type multiplier struct {
	c, a, w             Matrix
	spare, secondHalf   Matrix
	dotsStage, mulStage func(worker, part int)
}

// A sum over the rows is always cut in two, however many cores there are, so that it always rounds the same.
const halves = 2

func newMultiplier(batch int, layers Network) *multiplier {
	widest := 0
	for _, layer := range layers {
		widest = max(widest, layer.W.Cols)
	}
	m := &multiplier{spare: kernel.NewMatrix(batch, widest)}
	m.dotsStage = func(_, part int) {
		from, to := m.c.Share(parallel.Workers, part)
		kernel.MulTransposed(m.c.Columns(from, to), m.a, m.w.Slice(from, to))
	}
	m.mulStage = func(_, part int) {
		half, sum := part/strips(), m.c
		if half > 0 {
			sum = m.secondHalf
		}
		first, end := m.a.Share(halves, half)
		from, to := sum.Share(strips(), part%strips())
		kernel.Mul(sum.Columns(from, to), m.a.Columns(first, end), m.w.Slice(first, end).Columns(from, to))
	}
	return m
}

// strips is how many cores share each half, by its columns.
func strips() int { return max(1, parallel.Workers/halves) }

// multiply sets C = A W or, if transposed, A Wᵀ.
func (m *multiplier) multiply(c, a, w Matrix, transposed bool) {
	const fewestWeights, fewestRows = 10_000, 32 // that are worth handing over
	shared := m != nil && w.Rows*w.Cols >= fewestWeights && w.Rows >= fewestRows
	switch {
	case shared && transposed:
		m.c, m.a, m.w = c, a, w
		parallel.For(parallel.Workers, m.dotsStage)
	case shared:
		m.c, m.a, m.w, m.secondHalf = c, a, w, m.spare.Slice(0, c.Rows).Columns(0, c.Cols)
		parallel.For(halves*strips(), m.mulStage)
		for i := range c.Rows {
			kernel.Add(c.Row(i), m.secondHalf.Row(i))
		}
	case transposed:
		kernel.MulTransposed(c, a, w)
	default:
		kernel.Mul(c, a, w)
	}
}
