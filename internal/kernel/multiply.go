package kernel

// The three products below all run their vectors along the rows of B. With weights held as
// units × inputs, that is along the pixels, so a narrow code or a small batch wastes no lanes.

// Mul sets C = A B.
func Mul(c, a, b Matrix) {
	mustFit(c.Rows == a.Rows && a.Cols == b.Rows && c.Cols == b.Cols)
	active.combine(c, factors{data: a.data, rowStep: a.stride, colStep: 1}, b, false)
}

// MulTransposed sets C = A Bᵀ.
func MulTransposed(c, a, b Matrix) {
	mustFit(c.Rows == a.Rows && a.Cols == b.Cols && c.Cols == b.Rows)
	active.dots(c, a, b)
}

// TransposedMul sets C to the rows of Aᵀ B that start at first, or adds them to it.
func TransposedMul(c, a, b Matrix, first int, add bool) {
	mustFit(first >= 0 && first+c.Rows <= a.Cols && a.Rows == b.Rows && c.Cols == b.Cols)
	active.combine(c, factors{data: a.data[first:], rowStep: 1, colStep: a.stride}, b, add)
}

// factors is a matrix that is read one number at a time, and so may lie either way round.
type factors struct {
	data             []float32
	rowStep, colStep int
}

func mustFit(ok bool) {
	if !ok {
		panic("kernel: the shapes do not fit")
	}
}
