package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachJoin visits every fine value, coarse value and weight that belong together.
func (c *Convolution) eachJoin(visit func(fine, coarse, row, col int)) {
	for pixel := range c.Coarse.Width * c.Coarse.Height {
		for tap := range Taps {
			x, y := pixel%c.Coarse.Width*c.Stride+tap%3-1, pixel/c.Coarse.Width*c.Stride+tap/3-1
			for f := 0; f < c.Fine.Channels && x >= 0 && y >= 0 && x < c.Fine.Width && y < c.Fine.Height; f++ {
				for col := range c.Coarse.Channels {
					visit((y*c.Fine.Width+x)*c.Fine.Channels+f, pixel*c.Coarse.Channels+col, f*Taps+tap, col)
				}
			}
		}
	}
}

func randomConvolution(random *rand.Rand) (c *Convolution, images int) {
	for {
		channels := func() int { return []int{1, 3, 16, 32, 1 + random.IntN(12), 1 + random.IntN(90)}[random.IntN(6)] }
		side := func() int { return 1 + random.IntN([]int{4, 12, 70}[random.IntN(3)]) }
		c, images = NewConvolution(Maps{side(), side(), channels()}, channels(), 1+random.IntN(2)), 1+random.IntN([]int{3, 20}[random.IntN(2)])
		if images*c.Coarse.Size()*c.Fine.Channels < 150_000 {
			return c, images
		}
	}
}

func TestConvolutionsMatchTheirDefinitions(t *testing.T) {
	eachImplementation(t, func(t *testing.T, random *rand.Rand) {
		for range 150 {
			c, images := randomConvolution(random)
			fine, coarse := randomMatrix(random, images, c.Fine.Size()), randomMatrix(random, images, c.Coarse.Size())
			w := randomMatrix(random, Taps*c.Fine.Channels, c.Coarse.Channels)
			fineBias, coarseBias := randomMatrix(random, 1, c.Fine.Channels).Row(0), randomMatrix(random, 1, c.Coarse.Channels).Row(0)
			down, up, paired := NewMatrix(images, coarse.Cols), NewMatrix(images, fine.Cols), NewMatrix(w.Rows, w.Cols)
			sums := NewMatrix(1, c.Fine.Channels)
			for i := range images {
				copy(down.Row(i), slices.Repeat(coarseBias, c.Coarse.Width*c.Coarse.Height))
				copy(up.Row(i), slices.Repeat(fineBias, c.Fine.Width*c.Fine.Height))
				c.eachJoin(func(f, k, row, col int) {
					down.Row(i)[k] += w.Row(row)[col] * fine.Row(i)[f]
					up.Row(i)[f] += w.Row(row)[col] * coarse.Row(i)[k]
					paired.Row(row)[col] += coarse.Row(i)[k] * fine.Row(i)[f]
				})
				for f, value := range fine.Row(i) {
					sums.Row(0)[f%sums.Cols] += value
				}
			}
			for name, test := range map[string]struct {
				want Matrix
				run  func(got Matrix)
			}{
				"Down":        {down, func(got Matrix) { c.Down(got, fine, w, coarseBias) }},
				"Up":          {up, func(got Matrix) { c.Up(got, coarse, w, fineBias) }},
				"Correlate":   {paired, func(got Matrix) { c.Correlate(got, coarse, fine) }},
				"SumChannels": {sums, func(got Matrix) { SumChannels(got.Row(0), fine) }},
			} {
				got := randomMatrix(random, test.want.Rows, test.want.Cols)
				test.run(got)
				for j, want := range test.want.data {
					if !(math.Abs(float64(got.data[j]-want)) < 2e-3) {
						t.Fatalf("%s of %d images, %v to %v: value %d is %v, want %v", name, images, c.Fine, c.Coarse, j, got.data[j], want)
					}
				}
			}
		}
	})
}

func TestConvolvingImagesApartChangesNoBit(t *testing.T) {
	eachImplementation(t, func(t *testing.T, random *rand.Rand) {
		for range 40 {
			c, images := randomConvolution(random)
			fine, w := randomMatrix(random, images, c.Fine.Size()), randomMatrix(random, Taps*c.Fine.Channels, c.Coarse.Channels)
			through := func(fine Matrix) []float32 {
				coarse, again := NewMatrix(fine.Rows, c.Coarse.Size()), NewMatrix(fine.Rows, fine.Cols)
				c.Down(coarse, fine, w, nil)
				c.Up(again, coarse, w, nil)
				return again.data
			}
			if cut := random.IntN(images); !slices.Equal(through(fine), append(through(fine.Slice(0, cut)), through(fine.Slice(cut, images))...)) {
				t.Fatalf("%v to %v differs when cut at image %d of %d", c.Fine, c.Coarse, cut, images)
			}
		}
	})
}

func BenchmarkConvolutions(b *testing.B) {
	const images = 8
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range [][4]int{{28, 1, 16, 2}, {14, 16, 32, 2}, {32, 1, 16, 1}, {32, 16, 32, 2}, {16, 32, 64, 2}, {32, 24, 24, 1}, {32, 32, 32, 1}, {16, 64, 64, 1}} {
		c := NewConvolution(Maps{s[0], s[0], s[1]}, s[2], s[3])
		fine, coarse := sparseMatrix(random, images, c.Fine.Size(), 0), sparseMatrix(random, images, c.Coarse.Size(), 0)
		w := sparseMatrix(random, Taps*s[1], s[2], 0)
		outFine, outCoarse, outW := fine.Clone(), coarse.Clone(), w.Clone()
		for i, run := range []func(){
			func() { c.Down(outCoarse, fine, w, nil) }, func() { c.Up(outFine, coarse, w, nil) }, func() { c.Correlate(outW, coarse, fine) },
		} {
			b.Run(fmt.Sprint([]string{"Down", "Up", "Correlate"}[i], s), func(b *testing.B) {
				for b.Loop() {
					run()
				}
				b.ReportMetric(float64(2*images*w.Rows*coarse.Cols*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOPS")
			})
		}
	}
}
