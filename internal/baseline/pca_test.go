package baseline

import (
	"math"
	"math/rand/v2"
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
	for _, count := range []int{1, 12, 300, 1500} {
		set, _ := dataset.Sources[2].Load(data.Files, dataset.Options{Patch: 20})
		images := set.Train.Slice(0, count)
		exact := FitPCA(images, images.Mean())
		quick := PCA{exact.mean, leadingComponents(images, images.Mean())}
		for _, k := range []int{2, 32, 128, leading} {
			if got, want := projectionError(quick, k, images), projectionError(exact, k, images); !(math.Abs(got-want) < 1e-4+0.02*want) {
				t.Errorf("%d images, %d components: an error of %v, want %v", count, k, got, want)
			}
		}
	}
}

// With most pixels always black, rounding errors have no new direction to take, and must not pass for components.
func TestLeadingComponentsOfImagesWithFewDirections(t *testing.T) {
	for _, lit := range []int{0, 1, 40, 250} {
		c, random := &dataset.Collection{Width: 30, Height: 30, Count: 600}, rand.New(rand.NewPCG(1, 2))
		c.Bytes = make([]byte, c.Count*c.Pixels())
		for i := range c.Count * lit {
			c.Bytes[i/lit*c.Pixels()+i%lit] = byte(random.IntN(256 - i%lit))
		}
		set, _ := c.Source("", "").Load(nil, dataset.Options{})
		pca := FitPCA(set.Train, set.Train.Mean())
		for _, k := range []int{max(1, lit), leading} {
			if got := projectionError(pca, k, set.Train); !(got < 1e-6) {
				t.Errorf("%d pixels vary, and %d components leave an error of %v", lit, k, got)
			}
		}
	}
}
