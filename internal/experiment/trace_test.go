package experiment

import (
	"math"
	"slices"
	"testing"
)

func TestSlowMotionHasTheVeryNumbersOfTheNextStep(t *testing.T) {
	training := Start(parse(t, small+`"schedule": "cosine", "runs": [{"layers": [2]}, {"layers": [60], "tied": false, "decay": 0.01, "optimizer": "sgd"}, {"layers": [50], "tied": false},
		{"layers": [260], "hidden": "tanh"}, {"layers": [20, 5], "pretrain": 1, "hidden": "sigmoid", "beta": 1, "labels": 70}]}`))
	for !training.Done() {
		before := training.Snapshot()
		training.Step()
		for i, run := range training.Snapshot().Runs {
			next := before.NextStep(before.Runs[i])
			if before.Runs[i].Stopped {
				continue
			}
			weights := run.Whole.Encoder[max(0, next.Phase.Layer-1)].ByUnit().Slice(0, next.After.Rows)
			if !slices.Equal(next.After.Padded(), weights.Padded()) || slices.Equal(next.After.Padded(), next.Before.Padded()) {
				t.Fatalf("run %d, step %d: slow motion ends with other weights than training", i, run.Step)
			}
			for p, slope := range next.Gradient.Padded() {
				if moved := float64(next.Before.Padded()[p] - next.After.Padded()[p]); run.Optimizer == "sgd" && math.Abs(moved-next.Rate*float64(slope)) > 1e-7 {
					t.Fatalf("step %d: a gradient of %v at a rate of %v moves a weight by %v", run.Step, slope, next.Rate, moved)
				}
			}
		}
	}
}
