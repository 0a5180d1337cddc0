package baseline

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The images are random right up to their edges, and not square, so no border can hide a fault.
func TestFiltersMatchTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		width, height := 1+random.IntN(9), 1+random.IntN(9)
		x, blurred, medians := make([]float32, width*height), make([]float32, width*height), make([]float32, width*height)
		for p := range x {
			x[p] = float32(random.NormFloat64())
		}
		Blur(blurred, x, width)
		Median(medians, x, width)
		for p := range x {
			blur, neighbours := 0.0, []float32{}
			for dy := -3; dy <= 3; dy++ {
				for dx := -3; dx <= 3; dx++ {
					value := x[max(0, min(height-1, p/width+dy))*width+max(0, min(width-1, p%width+dx))]
					blur += float64(value) * math.Exp(-float64(dx*dx+dy*dy)/2) / (2 * math.Pi)
					if dx*dx+dy*dy <= 2 {
						neighbours = append(neighbours, value)
					}
				}
			}
			slices.Sort(neighbours)
			if math.Abs(float64(blurred[p])-blur) > 1e-5 || medians[p] != neighbours[4] {
				t.Fatalf("pixel %d of %d×%d: the blur is %v and the median %v, want %v and %v", p, width, height, blurred[p], medians[p], blur, neighbours[4])
			}
		}
	}
}
