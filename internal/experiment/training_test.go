package experiment

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"autoencoder-playground/internal/kernel"
)

func train(e Experiment) *Snapshot {
	training := Start(e)
	for !training.Done() {
		training.Observe()
		training.Step()
	}
	training.Settle()
	training.ScoreStopped()
	return training.Snapshot()
}

func skipIfSlow(t *testing.T) {
	if testing.Short() || kernel.Name() == "portable" {
		t.Skip("it trains at full size")
	}
}

func TestTheDefaultSweepReachesTheKnownQuality(t *testing.T) {
	skipIfSlow(t)
	s := train(Presets()[0].Experiment)
	for i, known := range []float64{12.49, 14.22, 16.90, 18.56} { // measured with PyTorch
		run := s.Runs[i]
		if psnr := s.PSNR(run.Latest.Error); math.Abs(psnr-known) > 0.1 || run.Latest.Dead > 0 || s.Trouble(run) != "" {
			t.Errorf("%s reaches %.2f dB with %d dead units, want %.2f and none. %s", run.Name, psnr, run.Latest.Dead, known, s.Trouble(run))
		}
		if probed := run.Curve[len(run.Curve)-1].Test.Error; math.Abs(probed/run.Latest.Error-1) > 0.03 {
			t.Errorf("the curve of %s ends at %v, and the whole test set gives %v", run.Name, probed, run.Latest.Error)
		}
	}
	if s.Images != 300_000 {
		t.Errorf("five epochs are %d images", s.Images)
	}
}

func TestBaselinesReachTheirKnownQuality(t *testing.T) {
	skipIfSlow(t)
	s := Start(Presets()[0].Experiment).Snapshot()
	known := map[string]float64{ // measured with NumPy and SciPy; Wiener with 128 components, which is a little less
		"noisy": 6.02, "PCA 2": 12.51, "PCA 8": 14.15, "PCA 32": 16.55, "PCA 128": 15.78, "Wiener": 17.45, "blur": 15.64, "median": 14.14, "mean image": 11.71,
	}
	for _, method := range append(s.Baselines(s.Runs), s.NoisyInput()) {
		if psnr := s.PSNR(s.Error(method, s.Data.TestSet, s.TestNoise())); math.Abs(psnr-known[method.Name]) > 0.07 {
			t.Errorf("%s reaches %.2f dB, want %.2f", method.Name, psnr, known[method.Name])
		}
	}
	if got := s.Error(s.PCA(30, false), s.Data.TestSet, Clean); math.Abs(got-13.866) > 0.002 {
		t.Errorf("PCA with 30 components has an error of %v; Hinton and Salakhutdinov have 13.87", got)
	}
}

func TestSparsityHoldsTheMeanActivationNearRho(t *testing.T) {
	const common = `{"dataset": "photos", "patch": 6, "train_size": 20000, "layers": [16], "hidden": "sigmoid", "noise": "none", "rate": 0.01, "rho": 0.1, `
	s := train(parse(t, common+`"runs": [{"beta": 3}, {}]}`))
	if sparse, dense := s.Runs[0].Latest.MeanActivation, s.Runs[1].Latest.MeanActivation; math.Abs(sparse-0.1) > 0.01 || dense < 0.3 {
		t.Errorf("the mean activation is %v with the penalty and %v without", sparse, dense)
	}
}

func TestAWholePhotographIsDenoised(t *testing.T) {
	for _, noise := range []string{`"gaussian"`, `"masking"`, `"salt-and-pepper"`} {
		s := train(parse(t, `{"dataset": "photos", "patch": 7, "epochs": 1, "layers": [32], "level": 0.3, "noise": `+noise+`}`))
		noisy, scratch := s.NoisyPhoto(s.TestNoise()), make([]float32, s.Data.Photo.Pixels())
		before := kernel.Difference(scratch, noisy, s.Data.Photo.Values)
		after := kernel.Difference(scratch, s.DenoisePhoto(noisy, s.Runs[0].Model.Network()), s.Data.Photo.Values)
		if !(after < before/8) {
			t.Errorf("under %s noise the squared error goes from %v to %v", noise, before, after)
		}
	}
}

const small = `{"dataset": "fashion", "train_size": 330, "holdout": 200, "epochs": 2, "batch": 50, `

func TestARunIsTheSameAloneAndInAComparison(t *testing.T) {
	runs := []string{
		`{"layers": [9]}`, `{"layers": [33], "tied": false}`, `{"layers": [9], "noise": "blocks", "target": "input"}`,
		`{"layers": [20, 5], "pretrain": 1, "hidden": "sigmoid", "beta": 1, "decay": 0.01}`,
		`{"layers": [21, 5], "pretrain": 1, "labels": 70, "schedule": "cosine"}`, `{"layers": [7], "labels": 70, "optimizer": "sgd"}`,
	}
	together := train(parse(t, small+`"runs": [`+strings.Join(runs, ",")+`]}`))
	for i, run := range runs {
		alone := train(parse(t, small+`"runs": [`+run+`]}`))
		if !reflect.DeepEqual(alone.Runs[0].Whole, together.Runs[i].Whole) {
			t.Errorf("%s has other weights in a comparison", run)
		}
	}
	if other := train(parse(t, small+`"seed": 2, "runs": [`+runs[0]+`]}`)); reflect.DeepEqual(other.Runs[0].Whole, together.Runs[0].Whole) {
		t.Error("the seed makes no difference")
	}
}

func TestAnEpochShowsEveryImageOnceWithFreshNoise(t *testing.T) {
	training := Start(parse(t, small+`"layers": [2]}`))
	var orders [2][]int
	noiseSeen := map[float32]bool{}
	for epoch := range orders {
		for range 7 {
			training.Step()
			r := training.runs[0]
			orders[epoch] = append(orders[epoch], r.batcher.picks[:r.batch.clean.Rows]...)
			noiseSeen[r.batch.noisy.Row(0)[0]-r.batch.clean.Row(0)[0]] = true
		}
		if !slices.Equal(slices.Sorted(slices.Values(orders[epoch])), upTo(330)) || !training.AtEpochEnd() {
			t.Errorf("epoch %d shows the images %v", epoch, orders[epoch])
		}
	}
	if slices.Equal(orders[0], orders[1]) || len(noiseSeen) != 14 {
		t.Errorf("14 steps had %d different noises, or both epochs one order", len(noiseSeen))
	}
}

func TestPretrainingMovesOneLayerAtATime(t *testing.T) {
	training := Start(parse(t, small+`"layers": [12, 6], "pretrain": 1, "labels": 40}`))
	for _, want := range []struct {
		phase string
		moves [3]bool // the two encoder layers, and the softmax
	}{{"pretrain 1", [3]bool{true, false, false}}, {"pretrain 2", [3]bool{false, true, false}}, {"classify", [3]bool{true, true, true}}} {
		before := training.Snapshot().Runs[0].Whole.Classify().Learning
		for range 7 {
			training.Step()
		}
		run := training.Snapshot().Runs[0]
		for l, layer := range run.Whole.Classify().Learning {
			if moved := !reflect.DeepEqual(layer.W, before[l].W); moved != want.moves[l] || run.Phase.Name != want.phase {
				t.Errorf("in %q, layer %d moved: %v", run.Phase.Name, l, moved)
			}
		}
	}
	if picks := training.runs[0].batcher.picks; slices.Max(picks) >= 40 {
		t.Errorf("with 40 labels, a batch holds the images %v", picks)
	}
}

func TestAStepAllocatesNothing(t *testing.T) {
	training := Start(parse(t, `{"train_size": 500, "epochs": 9, "schedule": "cosine", "layers": [16], "runs": [{}, {"noise": "blocks"},
		{"hidden": "sigmoid", "beta": 1, "decay": 0.1, "tied": false}, {"labels": 100}, {"layers": [16, 4], "hidden": "silu", "pretrain": 5}]}`))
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
		s := train(parse(t, small+`"layers": [9], "output": "linear", "optimizer": "sgd", "runs": [{}, {}],
			"changes": [{"step": `+step+`, "run": 0, "set": {"rate": 1000}}]}`))
		bad, good := s.Runs[0], s.Runs[1]
		if bad.DivergedAt == 0 || !strings.Contains(s.Trouble(bad), "Diverged") || !(bad.Latest.Error < 100) || bad.Curve[len(bad.Curve)-1].Step != bad.Step {
			t.Errorf("from step %s: diverged at %d, with an error of %v", step, bad.DivergedAt, bad.Latest.Error)
		}
		if good.DivergedAt != 0 || good.Step != 14 {
			t.Errorf("from step %s: the other run stopped at step %d", step, good.Step)
		}
	}
}

func TestTroublesAreNamed(t *testing.T) {
	for settings, want := range map[string]string{
		`"rate": 0.002`: "",
		`"optimizer": "sgd", "rate": 0.21, "decay": 10`: "Diverged",
		`"rate": 0.3`: "died",
		`"decay": 10, "rate": 0.01, "hidden": "tanh"`: "mean image",
	} {
		s := train(parse(t, `{"train_size": 5000, "holdout": 500, "epochs": 2, "layers": [8], `+settings+`}`))
		if got := s.Trouble(s.Runs[0]); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: %q, want %q", settings, got, want)
		}
	}
}

func TestASlowStartIsNoTrouble(t *testing.T) {
	training := Start(parse(t, `{"dataset": "photos"}`).Preset("sparse").Experiment)
	for range 600 {
		training.Observe()
		training.Step()
	}
	s := training.Snapshot()
	if run := s.Runs[0]; run.Latest.Spread > 0.02*run.Latest.Error || s.Trouble(run) != "" {
		t.Errorf("with %+v, the trouble is %q", run.Latest, s.Trouble(run))
	}
}

func TestTheCurveBreaksWhereTheTestNoiseChanges(t *testing.T) {
	curve := train(parse(t, small+`"layers": [30], "changes": [{"step": 11, "set": {"test_level": 2}}]}`)).Runs[0].Curve
	i := slices.IndexFunc(curve, func(p Point) bool { return p.Break })
	if i < 1 || curve[i].Step != 11 || curve[i-1].Step != 11 || curve[i].Test.Error <= curve[i-1].Test.Error {
		t.Errorf("the break is point %d of %+v", i, curve)
	}
}

func TestACurveStaysBounded(t *testing.T) {
	training := Start(parse(t, `{"dataset": "spiral", "layers": [2], "train_size": 8, "holdout": 8, "epochs": 2500}`))
	for !training.Done() {
		training.Settle()
		training.Step()
	}
	if curve := training.Curves()[0]; len(curve) > maxPoints || curve[0].Step != 0 || curve[len(curve)-1].Step != 2499 {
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
		training := Start(parse(t, string(text)))
		training.Step()
		if taken, all := training.Steps(); taken != 1 || all < 100 {
			t.Errorf("%s is at step %d of %d", path, taken, all)
		}
	}
}

func BenchmarkStep(b *testing.B) {
	paths, _ := filepath.Glob("../../bench/workloads/*.json")
	for _, path := range paths {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".json"), func(b *testing.B) {
			text, _ := os.ReadFile(path)
			training := Start(parse(b, string(text)).with(nil, Values{"epochs": 1000}))
			for b.Loop() {
				training.Step()
			}
			b.ReportMetric(float64(training.images)/b.Elapsed().Seconds(), "images/s")
		})
	}
}
