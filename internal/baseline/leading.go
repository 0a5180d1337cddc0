package baseline

import (
	"math"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
)

// leadingComponents is the randomised subspace iteration of Halko, Martinsson and Tropp (2011), on as many
// images as take a fraction of a second.
func leadingComponents(images dataset.Images, mean []float32) ae.Matrix {
	const spare, iterations, mostPixels = 64, 2, 30_000_000
	images = images.Slice(0, min(images.Count, mostPixels/len(mean)))
	basis := mixtures(images, mean, leading+spare)
	var covariance ae.Matrix // within the basis
	for range iterations {
		orthonormalise(basis)
		columns := basis.Transposed()
		covariance = kernel.NewMatrix(basis.Rows, basis.Rows)
		clear(basis.Padded())
		for x := range centred(images, mean) {
			y := product(x, columns)
			addProduct(basis, y, x)
			addProduct(covariance, y, y)
		}
	}
	// These are the eigenvectors within the last orthonormal basis, each times the covariance once more.
	components := product(eigenvectors(covariance).Slice(0, leading), basis)
	orthonormalise(components)
	return components
}

// mixtures returns random sums of the images, each of which goes into a few. They are a better start than noise.
func mixtures(images dataset.Images, mean []float32, count int) ae.Matrix {
	offsets := []int{0, 17, 68, 153} // unevenly spaced, so that neighbours share one sum at most
	sums, weights, image := kernel.NewMatrix(count, len(mean)), make([]float32, len(offsets)), 0
	for x := range centred(images, mean) {
		for i := range x.Rows {
			clear(weights)
			kernel.Gaussian(weights, weights, uint64(ae.Key(0).With(image)), 1)
			for k, offset := range offsets {
				kernel.AddScaled(sums.Row((image+offset)%count), x.Row(i), weights[k])
			}
			image++
		}
	}
	return sums
}

// orthonormalise is Gram and Schmidt's process, done twice for float32's sake. A row that adds no new direction,
// as happens with few images, may become zero.
func orthonormalise(m ae.Matrix) {
	gramSchmidt(m, 1e-30)
	gramSchmidt(m, 1e-3)
}

// gramSchmidt goes by halves, so that its work is in large products. It drops a row with too little left of its ‖x‖².
func gramSchmidt(m ae.Matrix, least float32) {
	if m.Rows == 1 {
		if squares := kernel.SumSquares(m.Row(0)); squares > least {
			scale(m.Row(0), 1/math.Sqrt(float64(squares)))
		} else {
			clear(m.Row(0))
		}
		return
	}
	upper, lower := m.Slice(0, m.Rows/2), m.Slice(m.Rows/2, m.Rows)
	gramSchmidt(upper, least)
	overlaps := kernel.NewMatrix(upper.Rows, lower.Rows)
	inBands(overlaps, func(band ae.Matrix, first int) {
		kernel.MulTransposed(band, upper.Slice(first, first+band.Rows), lower)
	})
	scale(overlaps.Padded(), -1)
	addProduct(lower, overlaps, upper)
	gramSchmidt(lower, least)
}

// product returns A B.
func product(a, b ae.Matrix) ae.Matrix {
	c := kernel.NewMatrix(a.Rows, b.Cols)
	inBands(c, func(band ae.Matrix, first int) { kernel.Mul(band, a.Slice(first, first+band.Rows), b) })
	return c
}

// addProduct sets C += Aᵀ B.
func addProduct(c, a, b ae.Matrix) {
	inBands(c, func(band ae.Matrix, first int) { kernel.AddTransposedMul(band, a, b, first, 1) })
}
