// Package baseline holds the classical methods that autoencoders are compared with.
package baseline

import (
	"iter"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// PCA holds the principal components of a set of images.
type PCA struct {
	mean       ae.Matrix // one row
	components ae.Matrix // one in each row, by falling variance
}

// From wholeBelow inputs on, the covariance takes too long to factorise, and only the leading components are found.
const wholeBelow, leading = 801, 256

// Components is how many principal components FitPCA finds.
func Components(images dataset.Images) int {
	if images.Pixels() < wholeBelow {
		return images.Pixels()
	}
	return leading
}

// FitPCA finds the eigenvectors of the images' covariance.
func FitPCA(images dataset.Images, mean []float32) PCA {
	pca := PCA{mean: kernel.NewMatrix(1, len(mean))}
	copy(pca.mean.Row(0), mean)
	if len(mean) >= wholeBelow {
		pca.components = leadingComponents(images, mean)
	} else {
		pca.components = allComponents(images, mean)
	}
	return pca
}

func allComponents(images dataset.Images, mean []float32) ae.Matrix {
	sum := kernel.NewMatrix(len(mean), len(mean))
	for x := range centred(images, mean) {
		inBands(sum, func(band ae.Matrix, first int) { // from the diagonal on, since it is symmetric
			kernel.AddTransposedMul(band.Columns(first, x.Cols), x, x.Columns(first, x.Cols), first, 1)
		})
	}
	return eigenvectors(sum)
}

// centred yields the images less their mean, a batch at a time.
func centred(images dataset.Images, mean []float32) iter.Seq[ae.Matrix] {
	const batch = 384
	return func(yield func(ae.Matrix) bool) {
		room := kernel.NewMatrix(batch, len(mean))
		for first := 0; first < images.Count; first += batch {
			x := room.Slice(0, min(batch, images.Count-first))
			parallel.For(x.Rows, func(_, i int) {
				images.Read(x.Row(i), first+i)
				kernel.Difference(x.Row(i), x.Row(i), mean)
			})
			if !yield(x) {
				return
			}
		}
	}
}

// inBands shares a matrix's rows among the cores.
func inBands(m ae.Matrix, do func(band ae.Matrix, first int)) {
	const rows = 48
	parallel.For((m.Rows+rows-1)/rows, func(_, task int) { do(m.Slice(task*rows, min(m.Rows, (task+1)*rows)), task*rows) })
}

// encoder returns the weights and biases that give an image's first k components.
func (p PCA) encoder(k int) (w, offset ae.Matrix) {
	w = p.components.Slice(0, min(k, p.components.Rows))
	offset = kernel.NewMatrix(1, w.Rows)
	kernel.MulTransposed(offset, p.mean, w)
	for j, value := range offset.Row(0) {
		offset.Row(0)[j] = -value
	}
	return w, offset
}

// Projection returns the tied linear autoencoder that keeps the first k components.
func (p PCA) Projection(k int) ae.Network {
	w, offset := p.encoder(k)
	return ae.Network{dense(w, offset), p.decoder(w)}
}

func dense(w, b ae.Matrix) ae.Dense { return ae.Dense{W: engine.Wrap(w), B: engine.Wrap(b)} }

func (p PCA) decoder(w ae.Matrix) ae.Dense {
	return ae.Dense{W: engine.Wrap(w).T(), B: engine.Wrap(p.mean)}
}

// Wiener returns the Wiener filter: each principal component of the noisy image is scaled and shifted by
// the least-squares fit from examples. Under Gaussian noise the scale is λ / (λ + σ²), and no linear
// map does better. Under the other kinds, none that treats the components one by one does.
// examples gives a network's outputs for the same images, clean and noisy.
func (p PCA) Wiener(examples func(ae.Network) (clean, noisy ae.Matrix)) ae.Network {
	w, offset := p.encoder(p.components.Rows)
	want, got := examples(ae.Network{ae.Dense{W: engine.Wrap(w.Transposed()).T(), B: engine.Wrap(offset)}}) // the faster layout
	scaled := w.Clone()
	for k := range want.Cols {
		var x, y, xx, xy float64 // means
		for i := range want.Rows {
			g, t, n := float64(got.Row(i)[k]), float64(want.Row(i)[k]), float64(want.Rows)
			x, y, xx, xy = x+g/n, y+t/n, xx+g*g/n, xy+g*t/n
		}
		gain := (xy - x*y) / (xx - x*x + 1e-9)
		scale(scaled.Row(k), gain)
		bias := &offset.Row(0)[k]
		*bias = float32(gain*(float64(*bias)-x) + y)
	}
	return ae.Network{dense(scaled, offset), p.decoder(w)}
}
