package kernel

// The three products below all run their vectors along the rows of B. With weights held as
// units × inputs, that is along the pixels, so a narrow code or a small batch wastes no lanes.

// Mul sets C = A B.
func Mul(c, a, b Matrix) {
	mustFit(c.Rows == a.Rows && a.Cols == b.Rows && c.Cols == b.Cols)
	active.combine(c, factors{data: a.data, rowStep: a.stride, colStep: 1, scale: 1}, b, false)
}

// MulTransposed sets C = A Bᵀ.
func MulTransposed(c, a, b Matrix) {
	mustFit(c.Rows == a.Rows && a.Cols == b.Cols && c.Cols == b.Rows)
	active.dots(c, a, b)
}

// TransposedMul sets C to the rows of Aᵀ B that start at first.
func TransposedMul(c, a, b Matrix, first int) { transposedMul(c, a, b, first, 1, false) }

// AddTransposedMul adds those rows to C, times a scale.
func AddTransposedMul(c, a, b Matrix, first int, scale float32) {
	transposedMul(c, a, b, first, scale, true)
}

func transposedMul(c, a, b Matrix, first int, scale float32, add bool) {
	mustFit(first >= 0 && first+c.Rows <= a.Cols && a.Rows == b.Rows && c.Cols == b.Cols)
	active.combine(c, factors{data: a.data[first:], rowStep: 1, colStep: a.stride, scale: scale}, b, add)
}

// factors is a matrix that is read one number at a time, and so may lie either way round.
type factors struct {
	data             []float32
	rowStep, colStep int
	scale            float32 // 1, unless the product is added
}

func mustFit(ok bool) {
	if !ok {
		panic("kernel: the shapes do not fit")
	}
}
