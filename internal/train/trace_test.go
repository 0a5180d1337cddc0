package train_test

import (
	"math"
	"slices"
	"testing"

	"autoencoder-playground/internal/train/traintest"
)

func TestSlowMotionHasTheVeryNumbersOfTheNextStep(t *testing.T) {
	training := traintest.Start(parse(t, small+`"schedule": "cosine", "runs": [{"layers": [2]}, {"layers": [60], "tied": false, "decay": 0.01, "optimizer": "sgd"}, {"layers": [50], "tied": false},
		{"layers": [260], "hidden": "tanh"}, {"layers": [20, 5], "pretrain": 1, "hidden": "sigmoid", "beta": 1, "labels": 70},
		{"layers": [9, 3], "tied": false, "told": true, "vary": true, "variational": 0.5}]}`))
	for !training.Done() {
		before := training.Snapshot()
		training.Step()
		for i, run := range training.Snapshot().Runs {
			next := before.NextStep(before.Runs[i])
			if before.Runs[i].Stopped {
				continue
			}
			weights := run.Whole.Encoder[max(0, next.Phase.Layer-1)].Weights().Rows(next.Units)
			if !slices.Equal(next.After.Padded(), weights.Padded()) || slices.Equal(next.After.Padded(), next.Before.Padded()) {
				t.Fatalf("run %d, step %d: slow motion ends with other weights than training", i, run.Step)
			}
			for p, mean := range next.Mean.Padded() {
				moved, want := float64(next.Before.Padded()[p]-next.After.Padded()[p]), next.Rate*float64(mean)/(float64(next.Typical.Padded()[p])+1e-8)
				if math.Abs(moved-want) > 1e-6 {
					t.Fatalf("run %d, step %d: Adam's numbers come to %v, and the weight moves by %v", i, run.Step, want, moved)
				}
			}
			for p, slope := range next.Gradient.Padded() {
				if moved := float64(next.Before.Padded()[p] - next.After.Padded()[p]); run.Optimizer == "sgd" && math.Abs(moved-next.Rate*float64(slope)) > 1e-7 {
					t.Fatalf("step %d: a gradient of %v at a rate of %v moves a weight by %v", run.Step, slope, next.Rate, moved)
				}
			}
		}
	}
}
