// Package engine makes the mathematics of package ae fast. It chooses how weights lie in memory, and how a
// batch, a product and an update are shared among the cores. No result depends on the number of cores.
package engine

import (
	"encoding/binary"
	"math"

	"autoencoder-playground/internal/kernel"
)

// Matrix is a matrix of float32.
type Matrix = kernel.Matrix

// Parameter is a matrix or a vector that learns. Copies of it, and its transpose, share their values.
// It has a shape from the start, and values only after Allocate.
type Parameter struct {
	held       *Matrix
	transposed bool // its rows are the columns of held
	vector     bool
	places     int // at which a convolution uses it, in one image; else 0
}

// Use says how weights will be used. It changes their speed and rounding, and never their meaning.
type Use struct {
	OnImages, Tied, ReLU bool
}

// A layer of this many units fills the vectors of a product that runs along them. A tied one has more such products.
// They are variables so that a test can show that nothing stored depends on them.
var (
	WideLayer     = 48
	WideTiedLayer = 256
)

// NewWeights returns a matrix of units × inputs. A wide layer on images is held with a row for each pixel, so
// that products can skip the black ones. A tied ReLU layer skips its own zeros instead.
func NewWeights(units, inputs int, use Use) Parameter {
	if use.OnImages && (!use.Tied && units >= WideLayer || use.Tied && !use.ReLU && units >= WideTiedLayer) {
		return Parameter{held: &Matrix{Rows: inputs, Cols: units}, transposed: true}
	}
	return Parameter{held: &Matrix{Rows: units, Cols: inputs}}
}

// NewVector returns a vector, which as a matrix is one row.
func NewVector(size int) Parameter {
	return Parameter{held: &Matrix{Rows: 1, Cols: size}, vector: true}
}

// Wrap makes a parameter of a matrix's own values.
func Wrap(m Matrix) Parameter { return Parameter{held: &m} }

// Allocate gives p values, all zero.
func (p Parameter) Allocate() { *p.held = kernel.NewMatrix(p.held.Rows, p.held.Cols) }

// Adopt gives p the very values of a parameter of the same shape.
func (p Parameter) Adopt(other Parameter) { *p.held = *other.held }

// Zeros returns a new parameter like p.
func (p Parameter) Zeros() Parameter {
	p.held = new(kernel.NewMatrix(p.held.Rows, p.held.Cols))
	return p
}

// T returns the transpose.
func (p Parameter) T() Parameter {
	p.transposed = !p.transposed
	return p
}

// Shares reports whether two parameters have the same values, as tied weights do.
func (p Parameter) Shares(other Parameter) bool { return p.held == other.held }

// IsVector tells biases from weights.
func (p Parameter) IsVector() bool { return p.vector }

// Dims returns the numbers of rows and columns.
func (p Parameter) Dims() (rows, cols int) {
	if p.transposed {
		return p.held.Cols, p.held.Rows
	}
	return p.held.Rows, p.held.Cols
}

// Shape is Dims, or a vector's length, or a kernel's channels and window.
func (p Parameter) Shape() []int {
	rows, cols := p.Dims()
	if p.vector {
		return []int{cols}
	}
	if p.places > 0 {
		return []int{rows, cols / kernel.Taps, 3, 3}
	}
	return []int{rows, cols}
}

// Size is the number of values.
func (p Parameter) Size() int { return p.held.Rows * p.held.Cols }

// Products is how many multiplications a layer does with it, for one image.
func (p Parameter) Products() int { return p.Size() * max(1, p.places) }

// At returns the place of one value.
func (p Parameter) At(row, col int) *float32 {
	if p.transposed {
		row, col = col, row
	}
	return &p.held.Row(row)[col]
}

// Vector returns a vector's own values.
func (p Parameter) Vector() []float32 { return p.held.Row(0) }

// Matrix returns the values, which must not be changed.
func (p Parameter) Matrix() Matrix {
	if p.transposed {
		return p.held.Transposed()
	}
	return *p.held
}

// Rows returns a copy of some rows.
func (p Parameter) Rows(rows []int) Matrix {
	_, cols := p.Dims()
	m := kernel.NewMatrix(len(rows), cols)
	for i, row := range rows {
		for col := range cols {
			m.Row(i)[col] = *p.At(row, col)
		}
	}
	return m
}

// SetRows is the inverse of Rows.
func (p Parameter) SetRows(rows []int, m Matrix) {
	for i, row := range rows {
		for col, value := range m.Row(i) {
			*p.At(row, col) = value
		}
	}
}

// RowSquares sets squares to each row's ‖w‖².
func (p Parameter) RowSquares(squares []float32) {
	clear(squares)
	for i := range p.held.Rows {
		if !p.transposed {
			squares[i] = kernel.SumSquares(p.held.Row(i))
			continue
		}
		for j, w := range p.held.Row(i) {
			squares[j] += w * w
		}
	}
}

// CopyFrom overwrites p with a parameter that was made in the same way.
func (p Parameter) CopyFrom(other Parameter) { copy(p.held.Padded(), other.held.Padded()) }

// Bytes returns the values row by row, as little-endian float32.
func (p Parameter) Bytes() []byte {
	data := make([]byte, 4*p.Size())
	p.Each(func(index int, value *float32) {
		binary.LittleEndian.PutUint32(data[4*index:], math.Float32bits(*value))
	})
	return data
}

// SetBytes is the inverse of Bytes.
func (p Parameter) SetBytes(data []byte) {
	p.Each(func(index int, value *float32) {
		*value = math.Float32frombits(binary.LittleEndian.Uint32(data[4*index:]))
	})
}

// Each visits every value with its place in row-major order, a cache line's width of columns at a time if they
// must be turned.
func (p Parameter) Each(visit func(index int, value *float32)) {
	m, rowStep, colStep, band := *p.held, p.held.Cols, 1, p.held.Cols
	if p.transposed {
		rowStep, colStep, band = 1, m.Rows, 16
	}
	for first := 0; first < m.Cols; first += band {
		for i := range m.Rows {
			row := m.Row(i)
			for j := first; j < min(first+band, m.Cols); j++ {
				visit(i*rowStep+j*colStep, &row[j])
			}
		}
	}
}
