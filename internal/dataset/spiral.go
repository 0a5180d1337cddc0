package dataset

import (
	"math"
	"math/rand/v2"
)

const spiralPoints = 10_000

// SpiralAt returns the point of the spiral at a fraction of its angle, from the inner end.
func SpiralAt(fraction float64) (x, y float64) {
	t := 3 + 12*fraction
	return 0.5 + 0.033*t*math.Sin(t), 0.5 + 0.033*t*math.Cos(t)
}

func spiral() Set {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() Images {
		points := Images{Width: 2, Height: 1, Count: spiralPoints}
		for range spiralPoints {
			x, y := SpiralAt(random.Float64())
			points.floats = append(points.floats, float32(x), float32(y))
		}
		return points
	}
	return Set{Train: draw(), Test: draw()}
}
