package baseline

import (
	"math"
	"testing"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/dataset/data"
	"autoencoder-playground/internal/kernel"
)

func projectionError(pca PCA, k int, images dataset.Images) (mean float64) {
	x := kernel.NewMatrix(images.Count, images.Pixels())
	for i := range x.Rows {
		images.Read(x.Row(i), i)
	}
	answers := pca.Projection(k).Apply(x)
	return float64(kernel.Difference(answers.Padded(), answers.Padded(), x.Padded())) / float64(x.Rows)
}

func TestLeadingComponentsDoAsWellAsTheExactOnes(t *testing.T) {
	for _, count := range []int{12, 1500} {
		set, _ := dataset.Sources[2].Load(data.Files, dataset.Options{Patch: 20})
		images := set.Train.Slice(0, count)
		exact := FitPCA(images, images.Mean())
		quick := PCA{exact.mean, leadingComponents(images, images.Mean())}
		for _, k := range []int{2, 32, 128, leading} {
			if got, want := projectionError(quick, k, images), projectionError(exact, k, images); !(math.Abs(got-want) < 1e-4+0.04*want) {
				t.Errorf("%d images, %d components: an error of %v, want %v", count, k, got, want)
			}
		}
	}
}
