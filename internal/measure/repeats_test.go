package measure

import (
	"math"
	"testing"
)

func TestRunsAreToldApartByAPairedTest(t *testing.T) {
	// With two degrees of freedom, p = 1 − t / √(2 + t²). Differences of 1, 2 and 3 have t² = 12.
	nan := math.NaN()
	for _, c := range []struct {
		a, b Scores
		p    float64
	}{
		{Scores{11, 22, 33, nan}, Scores{10, 20, 30, 40}, 1 - math.Sqrt(12.0/14)},
		{Scores{19, 30, 41}, Scores{10, 20, 30}, 1 - math.Sqrt(300.0/302)},
		{Scores{1, 2}, Scores{1, 2}, 1},
		{Scores{2, 3}, Scores{1, 2}, 0},
		{Scores{1}, Scores{9}, nan},
	} {
		if apart, p := Apart(c.a, c.b); apart != (c.p < 0.05) || math.Abs(p-c.p) > 1e-9 || math.IsNaN(p) != math.IsNaN(c.p) {
			t.Errorf("%v and %v give %v with p = %v, want p = %v", c.a, c.b, apart, p, c.p)
		}
	}
}
