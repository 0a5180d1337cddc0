package baseline

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"autoencoder-playground/internal/kernel"
)

func TestEigenvectorsAgreeWithGonum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, value := range map[string]func(i, j int) float64{ // of image i at pixel j
		"noise":           func(_, _ int) float64 { return random.NormFloat64() },
		"falling scales":  func(_, j int) float64 { return random.NormFloat64() * math.Pow(0.8, float64(j)) },
		"black pixels":    func(_, j int) float64 { return random.NormFloat64() * float64(j%3/2) },
		"copied pixels":   func(i, j int) float64 { return math.Sin(float64(i * (1 + j%4))) },
		"equal variances": func(i, j int) float64 { return float64(1 - min(1, max(i-j, j-i))) },
		"one direction":   func(_, _ int) float64 { return 1e6 },
		"faint":           func(_, _ int) float64 { return 1e-6 * random.NormFloat64() },
		"nothing":         func(_, _ int) float64 { return 0 },
	} {
		for _, size := range [][2]int{{5, 1}, {5, 2}, {5, 3}, {3, 40}, {200, 17}, {300, 130}} {
			images, n := mat.NewDense(size[0], size[1], nil), size[1]
			images.Apply(func(i, j int, _ float64) float64 { return value(i, j) }, images)
			var covariance mat.SymDense
			covariance.SymOuterK(1, images.T())
			upper := kernel.NewMatrix(n, n)
			for i := range n {
				for j := i; j < n; j++ {
					upper.Row(i)[j] = float32(covariance.At(i, j))
				}
			}
			found, vectors := eigenvectors(upper), mat.NewDense(n, n, nil)
			vectors.Apply(func(k, p int, _ float64) float64 { return float64(found.Row(k)[p]) }, vectors)

			var eigen mat.EigenSym
			eigen.Factorize(&covariance, false)
			rising, identity, values := eigen.Values(nil), mat.NewDiagDense(n, nil), mat.NewDiagDense(n, nil)
			for k := range n {
				identity.SetDiag(k, 1)
				values.SetDiag(k, rising[n-1-k])
			}
			var overlaps, turned mat.Dense
			if overlaps.Mul(vectors, vectors.T()); !mat.EqualApprox(&overlaps, identity, 1e-5) {
				t.Errorf("%s, %v: the vectors are not orthonormal", name, size)
			}
			turned.Product(vectors, &covariance, vectors.T())
			if turned.Sub(&turned, values); !(mat.Norm(&turned, 2) <= 1e-5*mat.Norm(values, 2)) {
				t.Errorf("%s, %v: V C Vᵀ is %g from gonum's eigenvalues, of up to %g", name, size, mat.Norm(&turned, 2), rising[n-1])
			}
		}
	}
}
