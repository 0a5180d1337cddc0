package ae

import (
	"math"
	"slices"
	"testing"

	"autoencoder-playground/internal/dataset"
)

func TestNoisesHitEveryPixelAsOftenAsTheirLevelSays(t *testing.T) {
	const draws, level = 4000, 0.3
	shape := dataset.Shape{Width: 12, Height: 9, Colour: true}
	// The mean of each pixel, and of its squared change, when it starts at 0.25.
	want := map[string][2]float64{
		"none":            {0.25, 0},
		"gaussian":        {0.25, level * level},
		"masking":         {0.25 * (1 - level), level / 16},
		"blocks":          {0.25 * (1 - level), level / 16},
		"salt-and-pepper": {0.25*(1-level) + level/2, level/2/16 + level/2*9/16},
	}
	clean, noisy := slices.Repeat([]float32{0.25}, shape.Pixels()), make([]float32, shape.Pixels())
	for _, noise := range Noises {
		moments := make([][2]float64, len(clean))
		for draw := range draws {
			noise.Corrupt(noisy, clean, shape, level, Key(1).With(draw))
			for p, value := range noisy {
				moments[p][0] += float64(value) / draws
				moments[p][1] += math.Pow(float64(value)-0.25, 2) / draws
			}
		}
		for p, got := range moments {
			want := want[noise.Name]
			if math.Abs(got[0]-want[0]) > 0.02 || math.Abs(got[1]-want[1]) > 0.15*want[1] {
				t.Fatalf("%s, pixel %d: the moments are %v, want %v", noise.Name, p, got, want)
			}
		}
	}
}
