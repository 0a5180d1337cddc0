package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachImplementation runs a test on every implementation that this processor has.
func eachImplementation(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	for _, implementation := range available() {
		t.Run(implementation.name, func(t *testing.T) {
			defer func(before *routines) { active = before }(active)
			active = implementation
			test(t, rand.New(rand.NewPCG(1, 2)))
		})
	}
}

// randomMatrix is dense half of the time, and otherwise has some share of zeros.
func randomMatrix(random *rand.Rand, rows, cols int) Matrix {
	return sparseMatrix(random, rows, cols, max(0, 2*random.Float32()-1))
}

func sparseMatrix(random *rand.Rand, rows, cols int, zeros float32) Matrix {
	m := NewMatrix(rows, cols)
	for i := range rows {
		for j := range cols {
			if random.Float32() >= zeros {
				m.Row(i)[j] = 2*random.Float32() - 1
			}
		}
	}
	return m
}

func awkwardSize(random *rand.Rand) int {
	return 1 + random.IntN([]int{8, 20, 70, 300}[random.IntN(4)])
}

func checkProduct(t *testing.T, name string, c Matrix, depth int, term func(i, j, k int) float32) {
	t.Helper()
	for i := range c.Rows {
		for j, got := range c.Padded()[i*c.stride:][:c.stride] {
			want := 0.0
			for k := 0; k < depth && j < c.Cols; k++ {
				want += float64(term(i, j, k))
			}
			if !(math.Abs(float64(got)-want) <= 1e-4) {
				t.Fatalf("%s, %d×%d over %d terms: C[%d,%d] = %v, want %v", name, c.Rows, c.Cols, depth, i, j, got, want)
			}
		}
	}
}

func TestProductsMatchTheirDefinitions(t *testing.T) {
	eachImplementation(t, func(t *testing.T, random *rand.Rand) {
		for range 150 {
			m, n, depth := awkwardSize(random), awkwardSize(random), awkwardSize(random)
			c, a, b := randomMatrix(random, m, n), randomMatrix(random, m, depth), randomMatrix(random, depth, n)
			Mul(c, a, b)
			checkProduct(t, "Mul", c, depth, func(i, j, k int) float32 { return a.Row(i)[k] * b.Row(k)[j] })

			bT := randomMatrix(random, n, depth)
			MulTransposed(c, a, bT)
			checkProduct(t, "MulTransposed", c, depth, func(i, j, k int) float32 { return a.Row(i)[k] * bT.Row(j)[k] })

			first := random.IntN(5)
			aT := randomMatrix(random, depth, first+m)
			TransposedMul(c, aT, b, first)
			AddTransposedMul(c, aT, b, first, -3)
			checkProduct(t, "TransposedMul", c, depth, func(i, j, k int) float32 { return -2 * aT.Row(k)[first+i] * b.Row(k)[j] })
		}
	})
}

func TestASumOverALargeColourImageKeepsSixDigits(t *testing.T) {
	const depth = 64 * 64 * 3
	eachImplementation(t, func(t *testing.T, random *rand.Rand) {
		if active == &portable {
			t.Skip("it adds term by term")
		}
		for _, zeros := range []float32{0, 0.5} {
			a, b, c := sparseMatrix(random, 3, depth, zeros), sparseMatrix(random, depth, 100, 0), NewMatrix(3, 100)
			ReLU(b.Padded(), b.Padded())
			for i, value := range a.Padded() {
				a.Padded()[i] = value * value
			}
			Mul(c, a, b)
			for j, got := range c.Row(0) {
				want := 0.0
				for k, value := range a.Row(0) {
					want += float64(value) * float64(b.Row(k)[j])
				}
				if math.Abs(float64(got)/want-1) > 1e-6 {
					t.Fatalf("a sum is %v, not %v", got, want)
				}
			}
		}
	})
}

func TestSplittingByRowsChangesNoBit(t *testing.T) {
	eachImplementation(t, func(t *testing.T, random *rand.Rand) {
		for range 100 {
			m, n, depth := 1+awkwardSize(random), awkwardSize(random), awkwardSize(random)
			a, aT := randomMatrix(random, m, depth), randomMatrix(random, depth, m)
			b, bT := randomMatrix(random, depth, n), randomMatrix(random, n, depth)
			for name, product := range map[string]func(c Matrix, from, to int){
				"Mul":           func(c Matrix, from, to int) { Mul(c.Slice(from, to), a.Slice(from, to), b) },
				"MulTransposed": func(c Matrix, from, to int) { MulTransposed(c.Slice(from, to), a.Slice(from, to), bT) },
				"TransposedMul": func(c Matrix, from, to int) { TransposedMul(c.Slice(from, to), aT, b, from) },
			} {
				whole, parts, cut := NewMatrix(m, n), NewMatrix(m, n), 1+random.IntN(m-1)
				product(whole, 0, m)
				product(parts, 0, cut)
				product(parts, cut, m)
				if !slices.Equal(whole.Padded(), parts.Padded()) {
					t.Fatalf("%s, %d×%d over %d terms, differs when cut at row %d", name, m, n, depth, cut)
				}
			}
		}
	})
}

func TestShapesThatDoNotFitPanic(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a 2×3 matrix was multiplied by a 4×2 one")
		}
	}()
	Mul(NewMatrix(2, 2), NewMatrix(2, 3), NewMatrix(4, 2))
}

// Slices 0 and 1 are given values in ±40 and ±1, slices 2 and 3 in [0, 1].
var elementwise = map[string]func(s [4][]float32) float32{
	"Add":          func(s [4][]float32) float32 { Add(s[0], s[1]); return 0 },
	"Sum":          func(s [4][]float32) float32 { Sum(s[0], s[1], s[2]); return 0 },
	"Affine":       func(s [4][]float32) float32 { Affine(s[0], s[1], 0.7, 0.3); return 0 },
	"SiLU":         func(s [4][]float32) float32 { SiLU(s[1], s[0]); return 0 },
	"SiLUSlope":    func(s [4][]float32) float32 { SiLUSlope(s[1], s[0]); return 0 },
	"AddScaled":    func(s [4][]float32) float32 { AddScaled(s[1], s[2], 0.3); return 0 },
	"Rotate":       func(s [4][]float32) float32 { Rotate(s[1], s[2], 0.6, 0.8); return 0 },
	"ReLU":         func(s [4][]float32) float32 { ReLU(s[1], s[0]); return 0 },
	"ReLUSlope":    func(s [4][]float32) float32 { ReLU(s[1], s[1]); ReLUSlope(s[0], s[1]); return 0 },
	"Sigmoid":      func(s [4][]float32) float32 { Sigmoid(s[1], s[0]); return 0 },
	"SigmoidSlope": func(s [4][]float32) float32 { SigmoidSlope(s[0], s[2]); return 0 },
	"Difference":   func(s [4][]float32) float32 { return Difference(s[0], s[1], s[2]) },
	"CrossEntropy": func(s [4][]float32) float32 { return CrossEntropy(s[0], s[2]) + CrossEntropy(s[1], s[2]) },
	"SumSquares":   func(s [4][]float32) float32 { return SumSquares(s[0]) },
	"Descend": func(s [4][]float32) float32 {
		Descend(s[1], s[0], Update{Scale: 0.1, Decay: 0.2, Rate: 0.3})
		return 0
	},
	"Adam": func(s [4][]float32) float32 {
		Adam(s[1], s[0], s[2], s[3], Update{Scale: 0.1, Decay: 0.2, Rate: 0.3, Epsilon: 0.01, Beta1: 0.9, Beta2: 0.99})
		return 0
	},
	"Gaussian": func(s [4][]float32) float32 { Gaussian(s[0], s[1], 0x123456789abcdef, 0.5); return 0 },
	"Speckle":  func(s [4][]float32) float32 { Speckle(s[0], s[1], 0xfedcba987654321, 0.5, 0.2); return 0 },
	"FromBytes": func(s [4][]float32) float32 {
		pixels := make([]byte, len(s[0]))
		for i := range pixels {
			pixels[i] = byte(256 * s[2][i])
		}
		FromBytes(s[0], pixels)
		return 0
	},
}

func TestElementwiseRoutinesMatchThePortableOnes(t *testing.T) {
	const margin = 20 // the floats on both sides must stay as they were
	run := func(implementation *routines, routine func([4][]float32) float32, n, offset int) []float32 {
		defer func(before *routines) { active = before }(active)
		active = implementation
		random := rand.New(rand.NewPCG(uint64(n), 0))
		var whole, given [4][]float32
		for s, bounds := range [4][2]float32{{-40, 40}, {-1, 1}, {0, 1}, {0, 1}} {
			whole[s] = aligned(offset + n + 2*margin)[offset:]
			for i := range whole[s] {
				whole[s][i] = bounds[0] + (bounds[1]-bounds[0])*random.Float32()
			}
			given[s] = whole[s][margin:][:n]
		}
		result := routine(given)
		return append(slices.Concat(whole[:]...), result)
	}
	for _, implementation := range available() {
		for name, routine := range elementwise {
			t.Run(implementation.name+"/"+name, func(t *testing.T) {
				for n := range 150 {
					got, want := run(implementation, routine, n, n%7), run(&portable, routine, n, 0)
					for i := range want {
						if !(math.Abs(float64(got[i]-want[i])) <= 2e-6*max(1, math.Abs(float64(want[i])))) {
							t.Fatalf("length %d, value %d: got %v, want %v", n, i, got[i], want[i])
						}
					}
				}
			})
		}
	}
}

func TestActivationsKeepNaN(t *testing.T) {
	eachImplementation(t, func(t *testing.T, _ *rand.Rand) {
		for name, activation := range map[string]func(y, a []float32){"ReLU": ReLU, "Sigmoid": Sigmoid} {
			y := []float32{0}
			activation(y, []float32{float32(math.NaN())})
			if !math.IsNaN(float64(y[0])) {
				t.Errorf("%s(NaN) = %v", name, y[0])
			}
		}
	})
}

func TestGaussianIsNormalAndIndependent(t *testing.T) {
	const n = 200_000
	eachImplementation(t, func(t *testing.T, random *rand.Rand) {
		first, second := make([]float32, n), make([]float32, n)
		Gaussian(first, first, random.Uint64(), 1)
		Gaussian(second, second, random.Uint64(), 1)
		for name, other := range map[string][]float32{"the next value": first[1:], "the next row": first[28:], "another key": second} {
			var plain, squared float64
			for i, y := range other {
				plain += float64(first[i] * y)
				squared += float64((first[i]*first[i]-1)*(y*y-1)) / 2
			}
			if limit := 4 * math.Sqrt(n); math.Abs(plain) > limit || math.Abs(squared) > limit {
				t.Errorf("correlation with %s: %.4f, and %.4f of the squares", name, plain/n, squared/n)
			}
		}
		slices.Sort(first)
		for i, z := range first { // Kolmogorov and Smirnov's test, at a level of 0.001
			if gap := math.Erfc(-float64(z)/math.Sqrt2)/2 - float64(i)/n; math.Abs(gap) > 1.95/math.Sqrt(n) {
				t.Fatalf("the distribution is off by %.4f at %v", gap, z)
			}
		}
		if first[0] > -4 || first[n-1] < 4 {
			t.Errorf("the tails end at %v and %v", first[0], first[n-1])
		}
	})
}

func BenchmarkProducts(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range [][3]int{{32, 128, 784}, {32, 8, 784}, {10, 500, 784}, {64, 500, 1000}} {
		images, codes, weights := sparseMatrix(random, s[0], s[2], 0), sparseMatrix(random, s[0], s[1], 0), sparseMatrix(random, s[1], s[2], 0)
		halfZeros := sparseMatrix(random, s[0], s[1], 0.5)
		outImages, outCodes, outWeights := images.Clone(), codes.Clone(), weights.Clone()
		for _, product := range []struct {
			name string
			run  func()
		}{
			{"Mul", func() { Mul(outImages, codes, weights) }},
			{"MulHalfZeros", func() { Mul(outImages, halfZeros, weights) }},
			{"MulTransposed", func() { MulTransposed(outCodes, images, weights) }},
			{"TransposedMul", func() { TransposedMul(outWeights, codes, images, 0) }},
		} {
			b.Run(fmt.Sprint(product.name, s), func(b *testing.B) {
				for b.Loop() {
					product.run()
				}
				b.ReportMetric(float64(2*s[0]*s[1]*s[2]*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOPS")
			})
		}
	}
}
