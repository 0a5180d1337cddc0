package train_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/train"
)

func TestAToldRunHearsTheLevelThatItIsGiven(t *testing.T) {
	s := finish(parse(t, small+`"layers": [8], "tied": false, "told": true, "vary": true, "level": 3, "test_level": 0.7}`))
	run, sample := s.Runs[0], s.Data.TestSet.Only(0, 1, 2)
	masking := config.Settings{Noise: "masking", Level: 0.4}.Corruption()
	for noise, level := range map[config.Corruption]float32{config.Clean: 0, s.TestNoise(): 0.7, masking: 0} {
		_, noisy := s.Evaluator.Images(sample, noise)
		want := run.Model.At(level).Network().Apply(noisy).Padded()
		if !slices.Equal(s.Outputs(run.Model.Network(), sample, noise).Padded(), want) || !slices.Equal(run.Given(noise).Network().Apply(noisy).Padded(), want) {
			t.Errorf("under %v, it is not told %v", noise, level)
		}
	}
}

func TestASampleDependsOnItsDrawAndItsRowAlone(t *testing.T) {
	s := finish(parse(t, small+`"layers": [8], "tied": false, "runs": [{"told": true, "vary": true}, {"variational": 1}, {}]}`))
	for i, sampler := range []train.Sampler{train.Diffusion, train.Prior, train.Fitted} {
		run := s.Runs[i]
		few, many, other := s.Generate(run, 0, 3, 4), s.Generate(run, 0, 60, 4), s.Generate(run, 1, 3, 4)
		if run.Sampler() != sampler || !slices.Equal(few.Row(2), many.Row(2)) || slices.Equal(few.Row(2), other.Row(2)) || slices.Equal(few.Row(2), few.Row(1)) {
			t.Errorf("%s samples wrongly, by way %d", run.Name, run.Sampler())
		}
	}
}

// A linear decoder keeps means and covariances, so the samples must have those of the reconstructions.
func TestAPlainRunsSamplesFollowItsCodes(t *testing.T) {
	s := finish(parse(t, `{"dataset": "spiral", "train_size": 500, "epochs": 1, "layers": [3], "hidden": "tanh", "output": "linear"}`))
	moments := func(points ae.Matrix) []float64 {
		var x, y []float64
		for i := range points.Rows {
			x, y = append(x, float64(points.Row(i)[0])), append(y, float64(points.Row(i)[1]))
		}
		return []float64{stat.Mean(x, nil), stat.StdDev(x, nil), stat.StdDev(y, nil), stat.StdDev(x, nil) * stat.Correlation(x, y, nil)}
	}
	got, want := moments(s.Generate(s.Runs[0], 0, 4000, 0)), moments(s.Outputs(s.Runs[0].Model.Network(), s.Data.TrainSet, config.Clean))
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.06*max(want[1], want[2]) }) {
		t.Errorf("the samples have %v, and the reconstructions %v", got, want)
	}
}

func TestTheTestCostHasThePosteriorsKL(t *testing.T) {
	s := finish(parse(t, small+`"layers": [8, 3], "tied": false, "noise": "none", "variational": 2}`))
	cost, kl := s.Cost(s.Runs[0], s.Data.TestSet), 0.0
	for _, ofUnit := range s.Posterior(s.Runs[0], s.Data.TestSet, config.Clean).KL {
		kl += ofUnit
	}
	if math.Abs((cost.Total-cost.Loss)/(2*kl)-1) > 1e-4 || math.Abs(cost.Loss/(s.Runs[0].Latest.Error/2)-1) < 1e-4 {
		t.Errorf("the cost is %+v, with a KL of %v and an error of %v from the means", cost, kl, s.Runs[0].Latest.Error)
	}
}

func TestEachRepeatIsTheExperimentOnItsSeed(t *testing.T) {
	const runs = `"runs": [{"layers": [4]}, {"layers": [5], "tied": false, "variational": 1}], "changes": [{"step": 3, "run": 1, "set": {"variational": 3}}]}`
	repeated, alone := finish(parse(t, small+`"repeats": 3, `+runs)), finish(parse(t, small+`"seed": 3, `+runs))
	for i, run := range repeated.Runs {
		if third := asJSON(run.Seeds[2]); !bytes.Equal(third, asJSON(alone.Runs[i].Seeds[0])) || bytes.Equal(third, asJSON(run.Seeds[0])) {
			t.Errorf("the third seed of run %d does not give what seed 3 does", i)
		}
	}
}

func TestTrainingSeesOnlyItsClasses(t *testing.T) {
	all, some := finish(parse(t, small+`"layers": [2]}`)).Data, finish(parse(t, `{"dataset": "fashion", "holdout": 11700, "classes": ["bag", "dress"], "layers": [2], "epochs": 1}`)).Data
	got, want, next := make([]float32, len(all.Mean)), make([]float32, len(all.Mean)), 0
	for i, label := range all.Train.Labels[:300] {
		if label == 3 || label == 8 {
			all.Train.Read(want, i)
			if some.Train.Read(got, next); !slices.Equal(got, want) || some.Train.Labels[next] != label {
				t.Fatalf("training image %d is not image %d of them all", next, i)
			}
			next++
		}
	}
	if some.Train.Count != next || some.Test.Count != 11700 {
		t.Errorf("it trains on %d images of %d, and tests on %d", some.Train.Count, next, some.Test.Count)
	}
}
