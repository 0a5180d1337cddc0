package baseline

import (
	"math"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
)

// leadingComponents is the randomised subspace iteration of Halko, Martinsson and Tropp (2011), on as many
// images as take about a second.
func leadingComponents(images dataset.Images, mean []float32) ae.Matrix {
	const spare, iterations, mostPixels = 32, 3, 30_000_000
	images = images.Slice(0, min(images.Count, mostPixels/len(mean)))
	basis := kernel.NewMatrix(leading+spare, len(mean))
	for k := range basis.Rows {
		kernel.Gaussian(basis.Row(k), basis.Row(k), uint64(ae.Key(0).With(k)), 1)
	}
	along := func(x ae.Matrix) ae.Matrix {
		y := kernel.NewMatrix(x.Rows, basis.Rows)
		inBands(y, func(band ae.Matrix, first int) { kernel.MulTransposed(band, x.Slice(first, first+band.Rows), basis) })
		return y
	}
	for range iterations {
		next := kernel.NewMatrix(basis.Rows, basis.Cols)
		for x := range centred(images, mean) {
			y := along(x)
			inBands(next, func(band ae.Matrix, first int) { kernel.TransposedMul(band, y, x, first, true) })
		}
		basis = orthonormal(next)
	}
	covariance, components := kernel.NewMatrix(basis.Rows, basis.Rows), kernel.NewMatrix(leading, basis.Cols)
	for x := range centred(images, mean) {
		y := along(x)
		kernel.TransposedMul(covariance, y, y, 0, true)
	}
	kernel.Mul(components, eigenvectors(covariance).Slice(0, leading), basis)
	return components
}

// orthonormal is Gram and Schmidt's process, done twice for float32's sake. A row that adds no new direction,
// as happens with few images, becomes zero.
func orthonormal(m ae.Matrix) ae.Matrix {
	shadow := kernel.NewMatrix(1, m.Cols)
	for k := range m.Rows {
		row, before := m.Row(k), kernel.SumSquares(m.Row(k))
		for pass := 0; k > 0 && pass < 2; pass++ {
			overlaps := kernel.NewMatrix(1, k)
			kernel.MulTransposed(overlaps, m.Slice(k, k+1), m.Slice(0, k))
			kernel.Mul(shadow, overlaps, m.Slice(0, k))
			kernel.Difference(row, row, shadow.Row(0))
		}
		scale := float32(0)
		if after := kernel.SumSquares(row); after > 1e-11*before {
			scale = float32(1 / math.Sqrt(float64(after)))
		}
		for p := range row {
			row[p] *= scale
		}
	}
	return m
}
