// Package kernel holds the float32 matrix, convolution and vector routines that training spends its time in.
//
// Each routine has a portable version, and AVX-512, AVX2 and NEON versions written by ./gen.
// An output's rounding never depends on which other rows are computed in the same call, so callers
// may split work by rows in any way and get the same bits.
package kernel

import "unsafe"

//go:generate go run ./gen

// line is the number of floats in a cache line, and in the widest vector.
const line = 16

// Matrix is a row-major matrix whose rows start on cache lines and are padded with zeros, so that
// the products need neither packing nor edge cases. The padding must stay zero.
type Matrix struct {
	Rows, Cols int
	stride     int
	data       []float32
	ahead      int // in bytes; see Before
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	stride := strideFor(cols)
	return Matrix{Rows: rows, Cols: cols, stride: stride, data: aligned(rows * stride)}
}

// strideFor gives an odd number of cache lines, which spreads a column over all of the cache's sets.
func strideFor(cols int) int {
	return (ceilDiv(cols, line) | min(cols, 1)) * line
}

func aligned(n int) []float32 {
	buffer := make([]float32, n+line)
	past := int(uintptr(unsafe.Pointer(&buffer[0])) / 4 % line)
	return buffer[(line-past)%line:][:n:n]
}

// Row returns row i, sharing the matrix's memory.
func (m Matrix) Row(i int) []float32 {
	return m.data[i*m.stride:][:m.Cols:m.Cols]
}

// Slice returns the rows in [from, to), sharing the matrix's memory.
func (m Matrix) Slice(from, to int) Matrix {
	return Matrix{Rows: to - from, Cols: m.Cols, stride: m.stride, data: m.data[from*m.stride : to*m.stride]}
}

// Share returns the bounds of one of several near-equal parts of the columns. They start on cache lines.
func (m Matrix) Share(parts, part int) (from, to int) {
	lines := ceilDiv(m.Cols, line)
	return part * lines / parts * line, min(m.Cols, (part+1)*lines/parts*line)
}

// Columns returns the columns from the start of a cache line to that of another or to the end, sharing
// the matrix's memory. It is for products and Row only.
func (m Matrix) Columns(from, to int) Matrix {
	return Matrix{Rows: m.Rows, Cols: to - from, stride: m.stride, data: m.data[from:]}
}

// Before returns m for use as the result of a product, after which a matrix of the same shape will be written.
// The product takes that one out of the other cores' caches as it goes, which hides a long wait.
func (m Matrix) Before(next Matrix) Matrix {
	m.ahead = int(uintptr(unsafe.Pointer(&next.data[0])) - uintptr(unsafe.Pointer(&m.data[0])))
	return m
}

// Padded returns all rows with their padding, for routines that map zero to zero.
func (m Matrix) Padded() []float32 {
	return m.data
}

// Clone returns a copy with its own memory.
func (m Matrix) Clone() Matrix {
	clone := NewMatrix(m.Rows, m.Cols)
	copy(clone.data, m.data)
	return clone
}

// Transposed returns a copy with the rows as its columns.
func (m Matrix) Transposed() Matrix {
	t := NewMatrix(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, value := range m.Row(i) {
			t.data[j*t.stride+i] = value
		}
	}
	return t
}

func ceilDiv(a, b int) int {
	return (a + b - 1) / b
}
