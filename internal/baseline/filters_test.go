package baseline

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func bounced(i, size int) int {
	if i < 0 {
		return bounced(-1-i, size)
	} else if i >= size {
		return bounced(2*size-1-i, size)
	}
	return i
}

// The images are random right up to their edges, and not square, so no border can hide a fault.
func TestFiltersMatchTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		width, height := 1+random.IntN(9), 1+random.IntN(9)
		x, blurred, medians := make([]float32, width*height), make([]float32, width*height), make([]float32, width*height)
		for p := range x {
			x[p] = float32(0.5 + 0.5*random.NormFloat64())
		}
		sigma, side := 0.3+2*random.Float64(), 3+2*random.IntN(4)
		Blur(sigma)(blurred, x, width)
		Median(side)(medians, x, width)
		for p := range x {
			blur, total, neighbours, reach := 0.0, 0.0, []float32{}, int(math.Ceil(3*sigma))
			for dy := -9; dy <= 9; dy++ {
				for dx := -9; dx <= 9; dx++ {
					value, far := x[bounced(p/width+dy, height)*width+bounced(p%width+dx, width)], max(dx, -dx, dy, -dy)
					if weight := math.Exp(-float64(dx*dx+dy*dy) / 2 / sigma / sigma); far <= reach {
						blur, total = blur+weight*float64(value), total+weight
					}
					if far <= side/2 {
						neighbours = append(neighbours, value)
					}
				}
			}
			slices.Sort(neighbours)
			blur, median := blur/total, max(0, min(1, neighbours[side*side/2]))
			if math.Abs(float64(blurred[p])-blur) > 1e-5 || math.Abs(float64(medians[p]-median)) > 0.501/255 {
				t.Fatalf("pixel %d of %d×%d: the blur is %v and the median %v, want %v and %v", p, width, height, blurred[p], medians[p], blur, median)
			}
		}
	}
}
