package baseline

import (
	"cmp"
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/kernel"
)

// negligible is a share of a matrix's largest value that lies far below float32's rounding.
const negligible = 1e-10

// eigenvectors reads a symmetric matrix from its upper half, and returns a vector in each row, by falling value.
// It is the symmetric QR algorithm (Golub and Van Loan, section 8.3) in float32, with all its work along rows,
// where the kernels are several times as fast as gonum's float64.
func eigenvectors(upper ae.Matrix) ae.Matrix {
	m, largest := upper.Transposed(), 0.0
	for i := range m.Rows {
		copy(m.Row(i)[i:], upper.Row(i)[i:])
		largest = max(largest, math.Abs(float64(m.Row(i)[i])))
	}
	t := tridiagonalise(m, negligible*largest)
	t.diagonalise(negligible * largest)

	order := make([]int, m.Rows)
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(t.diagonal[b], t.diagonal[a]) })
	for k, row := range order {
		copy(m.Row(k), t.basis.Row(row))
	}
	return m
}

// tridiagonal is a symmetric matrix as it looks in an orthonormal basis, which has a vector in each row.
type tridiagonal struct {
	diagonal, beside []float64 // beside[i] joins i − 1 and i
	basis            ae.Matrix
}

// tridiagonalise clears each row in turn, from the last, by a Householder reflection I − u uᵀ. It leaves u in that row.
func tridiagonalise(m ae.Matrix, tiny float64) tridiagonal {
	n := m.Rows
	t, room := tridiagonal{diagonal: make([]float64, n), beside: make([]float64, n)}, kernel.NewMatrix(1, n).Row(0)
	for i := n - 1; i >= 0; i-- {
		u := m.Row(i)[:i]
		t.diagonal[i], t.beside[i] = float64(m.Row(i)[i]), reflector(u, tiny)
		w := combine(room, u, m)
		kernel.AddScaled(w, u, float32(-dot(u, w)/2))
		for j := range u {
			kernel.AddScaled(m.Row(j)[:i], w, -u[j])
			kernel.AddScaled(m.Row(j)[:i], u, -w[j])
		}
	}
	reflections := kernel.NewMatrix(n, n)
	for i := range n {
		reflections.Row(i)[i] = 1
		u := m.Row(i)[:i]
		w := combine(room, u, reflections)
		for j := range u {
			kernel.AddScaled(reflections.Row(j)[:i], w, -u[j])
		}
	}
	t.basis = reflections.Transposed()
	return t
}

// reflector replaces x by the u whose reflection leaves only x's last value, and returns that value.
func reflector(x []float32, tiny float64) float64 {
	length := math.Sqrt(dot(x, x))
	if length <= tiny {
		clear(x)
		return 0
	}
	last := float64(x[len(x)-1])
	length = math.Copysign(length, last)
	x[len(x)-1] = float32(last + length)
	scale(x, 1/math.Sqrt(length*(length+last)))
	return -length
}

// diagonalise splits off one eigenvalue after another, from the end.
func (t tridiagonal) diagonalise(tiny float64) {
	for last := len(t.diagonal) - 1; last > 0; {
		first := last
		for first > 0 && math.Abs(t.beside[first]) > tiny {
			first--
		}
		if first == last {
			last--
		} else {
			t.step(first, last)
		}
	}
}

// step is an implicit QR step with Wilkinson's shift: each rotation chases a bulge one place down the diagonal.
func (t tridiagonal) step(first, last int) {
	d, e := t.diagonal, t.beside
	half := (d[last-1] - d[last]) / 2
	shift := d[last] - e[last]*e[last]/(half+math.Copysign(math.Hypot(half, e[last]), half))
	x, bulge := d[first]-shift, e[first+1]
	for k := first; k < last; k++ {
		r := math.Sqrt(x*x + bulge*bulge)
		c, s := x/r, bulge/r
		if k > first {
			e[k] = r
		}
		across := s*(d[k+1]-d[k]) + 2*c*e[k+1]
		d[k], d[k+1], e[k+1] = d[k]+s*across, d[k+1]-s*across, c*across-e[k+1]
		if k+1 < last {
			x, bulge, e[k+2] = e[k+1], s*e[k+2], c*e[k+2]
		}
		kernel.Rotate(t.basis.Row(k), t.basis.Row(k+1), float32(c), float32(s))
	}
}

// combine returns uᵀ M, for as many of M's rows and columns as u is long.
func combine(room, u []float32, m ae.Matrix) []float32 {
	sum := room[:len(u)]
	clear(sum)
	for j, weight := range u {
		kernel.AddScaled(sum, m.Row(j)[:len(u)], weight)
	}
	return sum
}

func dot(x, y []float32) (sum float64) {
	for i := range x {
		sum += float64(x[i]) * float64(y[i])
	}
	return sum
}

func scale(x []float32, by float64) {
	for i := range x {
		x[i] *= float32(by)
	}
}
