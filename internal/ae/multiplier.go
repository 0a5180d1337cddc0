package ae

import (
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// multiplier shares one product among the cores by the columns of its result, so that each reads only a part
// of the weights. That suits a batch too small to pay for reading them all. A nil multiplier uses one core.
type multiplier struct {
	c, a, w    Matrix
	transposed bool
	stage      func(worker, part int)
}

func newMultiplier() *multiplier {
	m := &multiplier{}
	m.stage = func(_, part int) {
		from, to := m.c.Share(parallel.Workers, part)
		if m.transposed {
			kernel.MulTransposed(m.c.Columns(from, to), m.a, m.w.Slice(from, to))
		} else {
			kernel.Mul(m.c.Columns(from, to), m.a, m.w.Columns(from, to))
		}
	}
	return m
}

// multiply sets C = A W or, if transposed, A Wᵀ.
func (m *multiplier) multiply(c, a, w Matrix, transposed bool) {
	const fewestWeights = 10_000 // that are worth handing over
	switch {
	case m != nil && w.Rows*w.Cols >= fewestWeights:
		m.c, m.a, m.w, m.transposed = c, a, w, transposed
		parallel.For(parallel.Workers, m.stage)
	case transposed:
		kernel.MulTransposed(c, a, w)
	default:
		kernel.Mul(c, a, w)
	}
}
