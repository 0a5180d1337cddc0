package measure

import (
	"fmt"
	"math"
	"testing"

	"autoencoder-playground/internal/baseline"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/train/traintest"
)

func TestBaselinesReachTheirKnownQuality(t *testing.T) {
	traintest.SkipIfSlow(t)
	s := Scorer{traintest.Start(config.Presets()[0].Experiment).Snapshot()}
	known := map[string]float64{ // measured with NumPy and SciPy; Wiener with 128 components, which is a little less
		"noisy": 6.02, "PCA 2": 12.51, "PCA 8": 14.15, "PCA 32": 16.55, "PCA 128": 15.78, "Wiener": 17.45, "mean image": 11.71,
	}
	for _, method := range append(s.Baselines(s.Runs, s.TestNoise())[:5], s.NoisyInput(), s.MeanImage()) {
		if psnr := s.PSNR(s.Error(method, s.Data.TestSet, s.TestNoise())); math.Abs(psnr-known[method.Name]) > 0.07 {
			t.Errorf("%s reaches %.2f dB, want %.2f", method.Name, psnr, known[method.Name])
		}
	}
	if got := s.Error(s.PCA(30, false), s.Data.TestSet, config.Clean); math.Abs(got-13.866) > 0.002 {
		t.Errorf("PCA with 30 components has an error of %v; Hinton and Salakhutdinov have 13.87", got)
	}
}

func TestAWholePhotographIsDenoised(t *testing.T) {
	for _, noise := range []string{`"gaussian"`, `"masking"`, `"salt-and-pepper"`} {
		s := finish(t, `{"dataset": "photos", "patch": 7, "epochs": 1, "layers": [32], "level": 0.3, "noise": `+noise+`}`)
		noisy, scratch := s.NoisyPhoto(s.TestNoise()), make([]float32, s.Data.Photo.Pixels())
		before := kernel.Difference(scratch, noisy, s.Data.Photo.Values)
		after := kernel.Difference(scratch, s.DenoisePhoto(noisy, s.Runs[0]), s.Data.Photo.Values)
		if !(after < before/8) {
			t.Errorf("under %s noise the squared error goes from %v to %v", noise, before, after)
		}
	}
}

func TestEachBaselineGetsItsBestShotAtTheTestNoise(t *testing.T) {
	traintest.SkipIfSlow(t)
	for _, text := range []string{`{"runs": [{"level": 0.1}, {"level": 1}]}`, `{"dataset": "photos"}`, `{"noise": "salt-and-pepper", "level": 0.5}`} {
		s := Scorer{traintest.Start(traintest.Parse(t, nil, text)).Snapshot()}
		noise, weak, scores := s.TestNoise(), s.TestNoise(), map[string]float64{}
		for _, method := range s.Baselines(s.Runs, noise) {
			scores[method.Name] = s.Error(method, s.Data.TestProbe, noise)
		}
		weak.Level = 0.1
		rivals := map[string][]Method{"Wiener": {s.Wiener(weak)}}
		for i := range 4 {
			for name, filter := range map[string]baseline.Filter{"blur": baseline.Blur(0.5 * float64(i+1)), "median": baseline.Median(3 + 2*i)} {
				rivals[name] = append(rivals[name], clipped(s.perImage(fmt.Sprint(name, i), func(y, x []float32) { filter(y, x, s.Data.Test.Width) })))
			}
		}
		for name, methods := range rivals {
			for _, rival := range methods {
				if other := s.Error(rival, s.Data.TestProbe, noise); !(scores[name] < 1.01*other) {
					t.Errorf("%s: %s scores %v, and as %s %v", text, name, scores[name], rival.Name, other)
				}
			}
		}
	}
}

func TestTheBestBlurOfSmallPatchesBeatsTheirMean(t *testing.T) {
	s := Scorer{traintest.Start(traintest.Parse(t, nil, `{"dataset": "photos"}`)).Snapshot()}
	if got := s.Error(s.Blur(s.TestNoise()), s.Data.TestSet, s.TestNoise()); math.Abs(got-1.75) > 0.03 { // measured with SciPy
		t.Errorf("its error is %v", got)
	}
}

func TestClippingAloneIsScored(t *testing.T) {
	s := Scorer{traintest.Start(config.Default()).Snapshot()}
	if psnr := s.PSNR(s.Error(s.ClippedInput(), s.Data.TestProbe, s.TestNoise())); math.Abs(psnr-9.4) > 0.1 { // measured with NumPy
		t.Errorf("it reaches %v dB", psnr)
	}
}
