package train_test

import (
	"math"
	"testing"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/train/traintest"
)

// covariance is that of the noise on two copies of an image.
func covariance(a, b, clean ae.Matrix, image int) (mean float64) {
	for p, x := range clean.Row(image) {
		mean += float64((a.Row(image)[p]-x)*(b.Row(image)[p]-x)) / float64(clean.Cols)
	}
	return mean
}

func TestVariedLevelsAreUniformAndATwinSharesOnlyTheLevel(t *testing.T) {
	const batch = 400
	s := traintest.Train(parse(t, `{"dataset": "scenes", "patch": 40, "layers": [2], "batch": 400, "level": 0.8, "vary": true, "target": "twin"}`), 0)
	step, quarters := s.NextStep(s.Runs[0]), [4]int{}
	for i := range batch {
		level, twin := math.Sqrt(covariance(step.Input, step.Input, step.Clean, i)), math.Sqrt(covariance(step.Target, step.Target, step.Clean, i))
		if correlation := covariance(step.Input, step.Target, step.Clean, i) / (level * twin); math.Abs(twin/level-1) > 0.12 || math.Abs(correlation) > 0.12 {
			t.Fatalf("image %d has σ = %v and its twin %v, with a correlation of %v", i, level, twin, correlation)
		}
		quarters[min(3, int(level/0.2))]++
	}
	for _, count := range quarters {
		if count < 70 || count > 130 {
			t.Errorf("the quarters of the range hold %v images", quarters)
		}
	}
	clean, noisy := s.Evaluator.Images(s.Data.TestProbe, s.TestNoise())
	for i := range clean.Rows {
		if level := math.Sqrt(covariance(noisy, noisy, clean, i)); math.Abs(level-0.8) > 0.08 {
			t.Fatalf("test image %d has σ = %v", i, level)
		}
	}
}

func TestTheErrorAgainstATwinIsTheTrueErrorPlusTheNoise(t *testing.T) {
	curve := finish(parse(t, small+`"layers": [9], "target": "twin"}`)).Runs[0].Curve
	last := curve[len(curve)-1]
	if excess, want := last.Own().Error-last.Train.Error, 784*0.5*0.5; math.Abs(excess/want-1) > 0.02 {
		t.Errorf("the twin adds %v to the error, want %v", excess, want)
	}
}
