package measure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"autoencoder-playground/internal/train"
)

// Scores are one score of a run on each seed in turn. That of a seed on which it diverged is NaN.
type Scores []float64

// ScoresOf takes a score from a run's latest measurement on each seed.
func ScoresOf(run train.Run, score func(train.Measurement) float64) (scores Scores) {
	for _, outcome := range run.Seeds {
		if outcome.DivergedAt > 0 {
			scores = append(scores, math.NaN())
		} else {
			scores = append(scores, score(outcome.Latest))
		}
	}
	return scores
}

// Spread is the mean and the sample standard deviation of the scores that there are. The deviation of one is NaN.
type Spread struct {
	Mean      Reading `json:"mean,omitzero"`
	Deviation Reading `json:"sd,omitzero"`
	Seeds     int     `json:"seeds"`
}

// Spread sums the scores up.
func (s Scores) Spread() Spread {
	finite := slices.DeleteFunc(slices.Clone(s), func(score float64) bool { return !train.Finite(score) })
	if len(finite) == 0 {
		return Spread{Reading(math.NaN()), Reading(math.NaN()), 0}
	}
	mean, deviation := stat.MeanStdDev(finite, nil)
	return Spread{Reading(mean), Reading(deviation), len(finite)}
}

// Significance is the p-value below which two runs are told apart.
const Significance = 0.05

// Apart reports whether two runs differ by more than the luck of the seeds, by a two-sided t-test. The test is paired,
// since on one seed both have the same batches and test noise. With fewer than two pairs, p is NaN.
func Apart(a, b Scores) (apart bool, p float64) {
	differences := make(Scores, len(a))
	for seed := range a {
		differences[seed] = a[seed] - b[seed]
	}
	d := differences.Spread()
	if d.Seeds < 2 {
		return false, math.NaN()
	} else if d.Mean == 0 {
		return false, 1
	}
	t := math.Abs(float64(d.Mean/d.Deviation)) * math.Sqrt(float64(d.Seeds))
	p = 2 * distuv.StudentsT{Sigma: 1, Nu: float64(d.Seeds - 1)}.Survival(t)
	return p < Significance, p
}
