package train_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/train"
	"autoencoder-playground/internal/train/traintest"
)

func parse(t testing.TB, text string) config.Experiment { return traintest.Parse(t, nil, text) }

func finish(e config.Experiment) *train.Snapshot { return traintest.Train(e, traintest.All) }

func TestTheDefaultSweepReachesTheKnownQuality(t *testing.T) {
	traintest.SkipIfSlow(t)
	s := finish(config.Presets()[0].Experiment)
	for i, known := range []float64{12.49, 14.22, 16.90, 18.56} { // measured with PyTorch
		run := s.Runs[i]
		if psnr := s.PSNR(run.Latest.Error); math.Abs(psnr-known) > 0.1 || run.Latest.Dead > 0 {
			t.Errorf("%s reaches %.2f dB with %d dead units, want %.2f and none", run.Name, psnr, run.Latest.Dead, known)
		}
		if probed := run.Curve[len(run.Curve)-1].Test.Error; math.Abs(probed/run.Latest.Error-1) > 0.03 {
			t.Errorf("the curve of %s ends at %v, and the whole test set gives %v", run.Name, probed, run.Latest.Error)
		}
	}
	if s.Images != 300_000 {
		t.Errorf("five epochs are %d images", s.Images)
	}
}

func TestSparsityHoldsTheMeanActivationNearRho(t *testing.T) {
	const common = `{"dataset": "photos", "patch": 6, "train_size": 20000, "layers": [16], "hidden": "sigmoid", "noise": "none", "rate": 0.01, "rho": 0.1, `
	s := finish(parse(t, common+`"runs": [{"beta": 3}, {}]}`))
	if sparse, dense := s.Runs[0].Latest.MeanActivation, s.Runs[1].Latest.MeanActivation; math.Abs(sparse-0.1) > 0.01 || dense < 0.3 {
		t.Errorf("the mean activation is %v with the penalty and %v without", sparse, dense)
	}
}

const small = `{"dataset": "fashion", "train_size": 330, "holdout": 200, "epochs": 2, "batch": 50, `

func TestARunIsTheSameAloneAndInAComparison(t *testing.T) {
	runs := []string{
		`{"layers": [9]}`, `{"layers": [33], "tied": false}`, `{"layers": [9], "noise": "blocks", "target": "input"}`,
		`{"layers": [20, 5], "pretrain": 1, "hidden": "sigmoid", "beta": 1, "decay": 0.01}`,
		`{"layers": [21, 5], "pretrain": 1, "labels": 70, "schedule": "cosine"}`, `{"layers": [7], "labels": 70, "optimizer": "sgd"}`,
		`{"layers": [30], "topk": 4}`, `{"layers": [30], "l1": 0.1, "target": "twin", "vary": true}`,
	}
	together := finish(parse(t, small+`"runs": [`+strings.Join(runs, ",")+`]}`))
	for i, run := range runs {
		alone := finish(parse(t, small+`"runs": [`+run+`]}`))
		if traintest.Weights(alone.Runs[0].Whole) != traintest.Weights(together.Runs[i].Whole) {
			t.Errorf("%s has other weights in a comparison", run)
		}
	}
	if other := finish(parse(t, small+`"seed": 2, "runs": [`+runs[0]+`]}`)); traintest.Weights(other.Runs[0].Whole) == traintest.Weights(together.Runs[0].Whole) {
		t.Error("the seed makes no difference")
	}
}

func TestAnEpochShowsEveryImageOnceWithFreshNoise(t *testing.T) {
	training := traintest.Start(parse(t, small+`"layers": [2]}`))
	var orders [2][]int
	noiseSeen := map[float32]bool{}
	for epoch := range orders {
		for range 7 {
			training.Step()
			picks, noise := training.LastBatch()
			orders[epoch], noiseSeen[noise] = append(orders[epoch], picks...), true
		}
		if !slices.Equal(slices.Sorted(slices.Values(orders[epoch])), training.Snapshot().Data.TrainSet.Picks) || !training.AtEpochEnd() {
			t.Errorf("epoch %d shows the images %v", epoch, orders[epoch])
		}
	}
	if slices.Equal(orders[0], orders[1]) || len(noiseSeen) != 14 {
		t.Errorf("14 steps had %d different noises, or both epochs one order", len(noiseSeen))
	}
}

func TestPretrainingMovesOneLayerAtATime(t *testing.T) {
	training := traintest.Start(parse(t, small+`"layers": [12, 6], "pretrain": 1, "labels": 40}`))
	for _, want := range []struct {
		phase string
		moves [3]bool // the two encoder layers, and the softmax
	}{{"pretrain 1", [3]bool{true, false, false}}, {"pretrain 2", [3]bool{false, true, false}}, {"classify", [3]bool{true, true, true}}} {
		before := training.Snapshot().Runs[0].Whole.Classifier().Tensors()
		for range 7 {
			training.Step()
		}
		run := training.Snapshot().Runs[0]
		for i, tensor := range run.Whole.Classifier().Tensors() {
			if moved, l := !bytes.Equal(tensor.Bytes(), before[i].Bytes()), i/2; moved != want.moves[l] || run.Phase.Name != want.phase {
				t.Errorf("in %q, layer %d moved: %v", run.Phase.Name, l, moved)
			}
		}
	}
	if picks, _ := training.LastBatch(); slices.Max(picks) >= 40 {
		t.Errorf("with 40 labels, a batch holds the images %v", picks)
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	training := traintest.Start(parse(t, `{"train_size": 500, "epochs": 9, "schedule": "cosine", "layers": [16], "runs": [{}, {"noise": "blocks"},
		{"hidden": "sigmoid", "beta": 1, "decay": 0.1, "tied": false}, {"labels": 100}, {"l1": 0.1, "topk": 4}, {"layers": [16, 4], "hidden": "silu", "pretrain": 5}]}`))
	for range 41 { // into the last run's second phase
		training.Step()
	}
	if allocations := testing.AllocsPerRun(1, func() {
		for range 12 {
			training.Step()
		}
	}); allocations > 0 {
		t.Errorf("12 steps allocate %v times", allocations)
	}
}

func TestADivergedRunKeepsItsLastGoodWeightsAndTheOthersGoOn(t *testing.T) {
	for _, step := range []string{"0", "8", "13"} {
		s := finish(parse(t, small+`"layers": [9], "output": "linear", "optimizer": "sgd", "runs": [{}, {}],
			"changes": [{"step": `+step+`, "run": 0, "set": {"rate": 1000}}]}`))
		bad, good := s.Runs[0], s.Runs[1]
		if bad.DivergedAt == 0 || !(bad.Latest.Error < 100) || bad.Curve[len(bad.Curve)-1].Step != bad.Step {
			t.Errorf("from step %s: diverged at %d, with an error of %v", step, bad.DivergedAt, bad.Latest.Error)
		}
		if good.DivergedAt != 0 || good.Step != 14 {
			t.Errorf("from step %s: the other run stopped at step %d", step, good.Step)
		}
	}
}

func TestTheCurveBreaksWhereTheTestNoiseChanges(t *testing.T) {
	curve := finish(parse(t, small+`"layers": [30], "changes": [{"step": 11, "set": {"test_level": 2}}]}`)).Runs[0].Curve
	i := slices.IndexFunc(curve, func(p train.Point) bool { return p.Break })
	if i < 1 || curve[i].Step != 11 || curve[i-1].Step != 11 || curve[i].Test.Error <= curve[i-1].Test.Error {
		t.Errorf("the break is point %d of %+v", i, curve)
	}
}

func TestACurveStaysBounded(t *testing.T) {
	training := traintest.Start(parse(t, `{"dataset": "spiral", "layers": [2], "train_size": 8, "holdout": 8, "epochs": 2500}`))
	for !training.Done() {
		training.Settle()
		training.Step()
	}
	if curve := training.Curves()[1]; len(curve) > 1000 || curve[0].Step != 0 || curve[len(curve)-1].Step != 2499 {
		t.Errorf("the curve has %d points, and ends at step %d", len(curve), curve[len(curve)-1].Step)
	}
}

func TestEveryExampleStartsTraining(t *testing.T) {
	paths, _ := filepath.Glob("../../examples/*.json")
	if len(paths) == 0 {
		t.Fatal("there are no examples")
	}
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		training := traintest.Start(parse(t, string(text)))
		training.Step()
		if taken, all := training.Steps(); taken != 1 || all < 100 {
			t.Errorf("%s is at step %d of %d", path, taken, all)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	dense, _ := filepath.Glob("../../bench/workloads/*.json")
	convolutional, _ := filepath.Glob("../../bench/workloads/conv/*.json")
	for _, path := range append(dense, convolutional...) {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".json"), func(b *testing.B) {
			text, _ := os.ReadFile(path)
			endless := strings.Replace(string(text), "{", `{"changes": [{"step": 0, "set": {"epochs": 1000}}], `, 1)
			training := traintest.Start(parse(b, strings.Replace(endless, ", }", "}", 1)))
			for b.Loop() {
				training.Step()
			}
			b.ReportMetric(float64(training.Snapshot().Images)/b.Elapsed().Seconds(), "images/s")
		})
	}
}

func TestTopKAndL1ReachTheKnownQuality(t *testing.T) {
	traintest.SkipIfSlow(t)
	s := finish(parse(t, `{"layers": [400], "noise": "none", "epochs": 2, "runs": [{"topk": 15}, {"l1": 0.03}]}`))
	for i, known := range []struct{ squaredError, active float64 }{{9.3, 15}, {5.6, 65}} { // measured with PyTorch
		run, active := s.Runs[i], 0.0
		codes := s.Outputs(run.Model.Encode(), s.Data.TestProbe, config.Clean)
		for _, value := range codes.Padded() {
			if value != 0 {
				active += 1 / float64(codes.Rows)
			}
		}
		t.Log(run.Name, run.Latest, active)
		if run.Latest.Error > 1.1*known.squaredError || active > 1.2*known.active || i == 0 && run.Latest.Dead > 4 {
			t.Errorf("%s ends with %+v and %.0f units active, want about %v", run.Name, run.Latest, active, known)
		}
	}
}

func TestTheTrainingCurveIsOnWhatTheRunTrainsOn(t *testing.T) {
	s := finish(parse(t, small+`"layers": [30], "runs": [{}, {"noise": "none"}, {"target": "input"}]}`))
	for i, own := range []config.Corruption{s.TestNoise(), config.Clean} {
		last := s.Runs[i].Curve[len(s.Runs[i].Curve)-1]
		if last.Own().Error != s.Measure(s.Runs[i:], s.Data.TrainProbe, own)[0].Error {
			t.Errorf("run %d ends with %+v", i, last.Own())
		}
		if last.Train.Error != s.Measure(s.Runs[i:], s.Data.TrainProbe, s.TestNoise())[0].Error {
			t.Errorf("run %d has %v under the test noise", i, last.Train.Error)
		}
	}
	if copier := s.Runs[2].Curve[0]; math.Abs(copier.Own().Error-copier.Train.Error-0.25*784) > 3 {
		t.Errorf("untrained, it is %v from the noisy images and %v from the clean ones", copier.Own().Error, copier.Train.Error)
	}
}

func TestInAHurryAPretrainedRunGetsThePointsThatARandomOneDoes(t *testing.T) {
	training := traintest.Start(parse(t, `{"train_size": 600, "holdout": 50, "batch": 2, "epochs": 1, "layers": [4], "labels": 50, "runs": [{"pretrain": 2}, {}]}`))
	for !training.Done() {
		training.Step()
		training.ObserveSparingly()
	}
	var onLabels [2][]int
	for i, run := range training.Snapshot().Runs {
		for _, p := range run.Curve {
			if step := p.Step - run.Pretrain*run.StepsPerEpoch(); step > 0 {
				onLabels[i] = append(onLabels[i], step)
			}
		}
	}
	if !slices.Equal(onLabels[0], onLabels[1]) || onLabels[0][0] != 1 || len(onLabels[0]) < 5 {
		t.Errorf("their points come at the steps %v", onLabels)
	}
}
