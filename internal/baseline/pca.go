// Package baseline holds the classical methods that autoencoders are compared with.
package baseline

import (
	"gonum.org/v1/gonum/mat"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// PCA holds the principal components of a set of images.
type PCA struct {
	mean       ae.Matrix // one row
	components ae.Matrix // one in each row, by falling variance
}

// FitPCA finds the eigenvectors of the images' covariance.
func FitPCA(images dataset.Images, mean []float32) PCA {
	n := images.Pixels()
	pca := PCA{mean: kernel.NewMatrix(1, n), components: kernel.NewMatrix(n, n)}
	copy(pca.mean.Row(0), mean)
	var eigen mat.EigenSym
	if !eigen.Factorize(scatter(images, mean), true) {
		panic("baseline: the covariance has no eigenvectors")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for k := range n {
		for p := range n {
			pca.components.Row(k)[p] = float32(vectors.At(p, n-1-k))
		}
	}
	return pca
}

// scatter returns Σ (x − mean)(x − mean)ᵀ, which is the covariance but for a factor.
func scatter(images dataset.Images, mean []float32) *mat.SymDense {
	const chunk, rowsPerTask = 256, 48
	n := images.Pixels()
	centred, sum := kernel.NewMatrix(chunk, n), kernel.NewMatrix(n, n)
	for first := 0; first < images.Count; first += chunk {
		x := centred.Slice(0, min(chunk, images.Count-first))
		for i := range x.Rows {
			images.Read(x.Row(i), first+i)
			kernel.Difference(x.Row(i), x.Row(i), mean)
		}
		parallel.For((n+rowsPerTask-1)/rowsPerTask, func(_, task int) {
			from := task * rowsPerTask
			kernel.TransposedMul(sum.Slice(from, min(n, from+rowsPerTask)), x, x, from, true)
		})
	}
	symmetric := mat.NewSymDense(n, nil)
	for i := range n {
		for j := i; j < n; j++ {
			symmetric.SetSym(i, j, float64(sum.Row(i)[j]))
		}
	}
	return symmetric
}

// Projection returns the tied linear autoencoder that keeps the first k components.
func (p PCA) Projection(k int) ae.Network {
	w := p.components.Slice(0, min(k, p.components.Rows))
	offset := kernel.NewMatrix(1, w.Rows)
	kernel.MulTransposed(offset, p.mean, w)
	for j, value := range offset.Row(0) {
		offset.Row(0)[j] = -value
	}
	return ae.Network{{W: w, B: offset, F: ae.Linear}, {W: w, B: p.mean, F: ae.Linear, ByInput: true}}
}

// Wiener returns the Wiener filter: each principal component of the noisy image is scaled and shifted by
// the least-squares fit from examples. Under Gaussian noise the scale is λ / (λ + σ²), and no linear
// map does better. Under the other kinds, none that treats the components one by one does.
func (p PCA) Wiener(clean, noisy ae.Matrix) ae.Network {
	filter := p.Projection(p.components.Rows)
	want, got := filter[:1].Apply(clean), filter[:1].Apply(noisy)
	filter[0].W = filter[0].W.Clone()
	for k := range want.Cols {
		var x, y, xx, xy float64 // means
		for i := range want.Rows {
			g, w, n := float64(got.Row(i)[k]), float64(want.Row(i)[k]), float64(want.Rows)
			x, y, xx, xy = x+g/n, y+w/n, xx+g*g/n, xy+g*w/n
		}
		gain := (xy - x*y) / (xx - x*x + 1e-9)
		for pixel := range filter[0].W.Row(k) {
			filter[0].W.Row(k)[pixel] *= float32(gain)
		}
		bias := &filter[0].B.Row(0)[k]
		*bias = float32(gain*(float64(*bias)-x) + y)
	}
	return filter
}
