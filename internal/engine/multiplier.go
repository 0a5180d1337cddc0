package engine

import (
	"slices"

	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// Multiplier shares one product among the cores by the rows of the weights, so that each core reads only those
// that it updates. That suits a batch too small to pay for fetching the others'. A nil one uses the caller's core.
type Multiplier struct {
	c, a, w           Matrix
	bias              []float32
	spare, secondHalf Matrix
	pieces            int // of each core's share, by image
	joining           int // parts

	dotsTask, mulTask, joinTask func(worker, part int)
}

// A sum over the rows is always cut in two, however many cores there are, so that it always rounds the same.
const halves = 2

// MultiplierFor returns the multiplier that trains some parameters fastest, which is nil unless the batch is
// small and there is much work for each image, and none of it a convolution's.
func MultiplierFor(batch int, parameters []Parameter) *Multiplier {
	const smallBatch, largeWork = 64, 60_000
	if batch > smallBatch || Work(parameters) < largeWork || slices.ContainsFunc(parameters, func(p Parameter) bool { return p.places > 0 }) {
		return nil
	}
	return NewMultiplier(batch, parameters...)
}

// NewMultiplier prepares for products of a batch with any of some parameters.
func NewMultiplier(batch int, parameters ...Parameter) *Multiplier {
	widest := 0
	for _, p := range parameters {
		widest = max(widest, p.held.Cols)
	}
	m := &Multiplier{spare: kernel.NewMatrix(batch, widest)}
	m.dotsTask = func(_, task int) {
		c, a := m.piece(m.c, task), m.piece(m.a, task)
		from, to := c.Share(parallel.Workers, task/m.pieces)
		kernel.MulTransposed(c.Columns(from, to), a, m.w.Slice(from, to))
		if m.bias != nil {
			addToRows(c.Columns(from, to), m.bias[from:to])
		}
	}
	m.mulTask = func(_, task int) {
		part, a, sum := task/m.pieces, m.piece(m.a, task), m.piece(m.c, task)
		half := part / strips()
		if half > 0 {
			sum = m.piece(m.secondHalf, task)
		}
		first, end := a.Share(halves, half)
		from, to := sum.Share(strips(), part%strips())
		kernel.Mul(sum.Columns(from, to), a.Columns(first, end), m.w.Slice(first, end).Columns(from, to))
	}
	m.joinTask = func(_, part int) {
		from, to := parallel.Share(m.c.Rows, m.joining, part)
		for i := from; i < to; i++ {
			kernel.Add(m.c.Row(i), m.secondHalf.Row(i))
			addToRows(m.c.Slice(i, i+1), m.bias)
		}
	}
	return m
}

// piece returns the images of a task.
func (m *Multiplier) piece(batch Matrix, task int) Matrix {
	return batch.Slice(parallel.Share(batch.Rows, m.pieces, task%m.pieces))
}

// strips is how many cores share each half, by its columns.
func strips() int { return max(1, parallel.Workers/halves) }

// Mul sets C = A W, and adds the bias, if there is one, to every row.
func (m *Multiplier) Mul(c, a Matrix, w Parameter, bias []float32) {
	const fewestWeights, fewestRows, fewestSums = 10_000, 32, 8000 // that are worth handing over
	switch shared := m != nil && w.Size() >= fewestWeights && w.held.Rows >= fewestRows; {
	case shared && w.transposed:
		m.c, m.a, m.w, m.bias = c, a, *w.held, bias
		m.pieces = slicesOf(c.Rows, parallel.Pieces())
		parallel.For(parallel.Workers*m.pieces, m.dotsTask)
	case shared:
		m.c, m.a, m.w, m.bias, m.secondHalf = c, a, *w.held, bias, m.spare.Slice(0, c.Rows).Columns(0, c.Cols)
		m.pieces, m.joining = slicesOf(c.Rows, parallel.Pieces()), min(parallel.Workers*parallel.Pieces(), 1+c.Rows*c.Cols/fewestSums)
		parallel.For(halves*strips()*m.pieces, m.mulTask)
		parallel.For(m.joining, m.joinTask)
	case w.transposed:
		kernel.MulTransposed(c, a, *w.held)
		addToRows(c, bias)
	default:
		kernel.Mul(c, a, *w.held)
		addToRows(c, bias)
	}
}

func addToRows(m Matrix, bias []float32) {
	for i := 0; bias != nil && i < m.Rows; i++ {
		kernel.Add(m.Row(i), bias)
	}
}
