package measure

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/dataset/data"
	"autoencoder-playground/internal/train/traintest"
)

// own finds "digits N", the first so many, and "photos N", pieces of the photographs.
func own(name, _ string) (*dataset.Source, error) {
	kind, count := "", 0
	_, _ = fmt.Sscan(name, &kind, &count)
	set, err := dataset.Sources[map[string]int{"digits": 0, "photos": 2}[kind]].Load(data.Files, dataset.Options{Patch: 32})
	c, pixels := &dataset.Collection{Shape: set.Train.Shape, Count: count}, make([]float32, set.Train.Pixels())
	for i := range count {
		set.Train.Read(pixels, i)
		for _, value := range pixels {
			c.Bytes = append(c.Bytes, byte(255*value))
		}
	}
	return c.Source(name, name), err
}

func finish(t *testing.T, text string) Scorer {
	return Scorer{traintest.Train(traintest.Parse(t, own, text), traintest.All)}
}

func TestInkOnPaperIsLearntAsWellAsChalkOnABoard(t *testing.T) {
	chalk := finish(t, `{"dataset": "digits 1000", "layers": [32], "epochs": 60}`).Runs[0].Latest
	ink := finish(t, `{"dataset": "digits 1000", "layers": [32], "epochs": 60, "invert": true}`).Runs[0].Latest
	if ink.Dead > 0 || math.Abs(ink.Error/chalk.Error-1) > 0.1 {
		t.Errorf("ink gives %+v, and chalk %+v", ink, chalk)
	}
}

// relativeError is 1 for a run that does as well on the test as a guess would.
func relativeError(s Scorer) float64 {
	if latest := s.Runs[0].Latest; s.Runs[0].Model.Classifies() {
		return latest.LabelError / 0.9
	}
	return s.Runs[0].Latest.Error / s.Error(s.MeanImage(), s.Data.TestSet, config.Clean)
}

func TestFollowingEachAdviceHelps(t *testing.T) {
	traintest.SkipIfSlow(t)
	const short, raised = `"train_size": 10000, "holdout": 1000, "epochs": 4, `, `"changes": [{"step": 200, "set": {"rate": 3}}, {"step": 260, "set": {"rate": 0.002}}]`
	for settings, want := range map[string]string{
		short + `"layers": [32], ` + raised:                                                             "blew up",
		short + `"layers": [2], ` + raised:                                                              "rate 0.002",
		short + `"layers": [64, 8], "rate": 3`:                                                          "blew up",
		short + `"layers": [32], "labels": 500, "rate": 3`:                                              "blew up",
		short + `"layers": [8], "optimizer": "sgd", "rate": 30, "output": "linear", "hidden": "linear"`: "Diverged",
		short + `"layers": [8], "optimizer": "sgd", "rate": 0.21, "decay": 10`:                          "Diverged",
		short + `"layers": [16], "rate": 0.3`:                                                           "rate 0.002",
		short + `"layers": [8], "decay": 10, "hidden": "tanh"`:                                          "mean image",
		`"train_size": 5000, "holdout": 100, "epochs": 2, "batch": 16, "conv": [6], "layers": [], "skips": true, "tied": false, "output": "linear", "rate": 1e-8`: "skips carry",
		short + `"layers": [8], "l1": 30`:                                       "L1",
		short + `"layers": [8], "hidden": "sigmoid", "beta": 100, "rho": 0.001`: "β",
		short + `"layers": [8], "rate": 0.000001`:                               "mean image",
		short + `"layers": [8], "noise": "masking", "level": 1`:                 "level 0.5",
		`"train_size": 200, "holdout": 1000, "epochs": 1, "layers": [8]`:        "epochs",
		`"train_size": 8, "holdout": 1000, "epochs": 1000, "layers": [32]`:      "all the training images",
		`"dataset": "photos", "layers": [64], "tied": false`:                    "SiLU",
	} {
		before := finish(t, "{"+settings+"}")
		advice := before.Advise(before.Runs[0])
		followed, err := before.Experiment.From(before.Step).With([]int{0}, advice.Set)
		if !strings.Contains(advice.String(), want) || advice.Set == nil || err != nil {
			t.Errorf("%s: the advice is %q (%v), want %q", settings, advice, err, want)
			continue
		}
		after := Scorer{traintest.Train(followed, traintest.All)}
		if again := after.Advise(after.Runs[0]); !(relativeError(after) < 0.97*min(1, relativeError(before))) || again.Problem != "" {
			t.Errorf("%s: %q takes the error from %.2f to %.2f of a guess's. %s", settings, advice, relativeError(before), relativeError(after), again)
		}
	}
}

func TestAFewPhotographsAreToldToBringMoreWhichHelps(t *testing.T) {
	traintest.SkipIfSlow(t)
	few, many := finish(t, `{"dataset": "photos 8", "epochs": 1000, "layers": [32], "level": 0.1}`), finish(t, `{"dataset": "photos 4000", "epochs": 20, "layers": [32], "level": 0.1}`)
	if advice := few.Advise(few.Runs[0]); !strings.Contains(advice.String(), "Bring many more") || advice.Set != nil || !(relativeError(many) < 0.9*relativeError(few)) {
		t.Errorf("the advice is %q, and more images take the error from %v to %v", advice, relativeError(few), relativeError(many))
	}
}

func TestAnotherTestIsNoTrouble(t *testing.T) {
	for _, test := range []string{`"noise": "salt-and-pepper", "test_noise": "salt-and-pepper", "level": 1, "test_level": 1`, `"test_noise": "masking", "test_level": 1`} {
		s := finish(t, `{"train_size": 6400, "holdout": 500, "epochs": 4, "layers": [32], "changes": [{"step": 400, "set": {`+test+`}}]}`)
		if run := s.Runs[0]; s.Advise(run).Problem != "" || run.Noise != "gaussian" || (s.Untried() != "") != (run.Next.Noise != run.Noise) {
			t.Errorf("with %s it was trained on %v. %q %q", test, run.Corruption(), s.Advise(run), s.Untried())
		}
	}
}

func TestThePresetsAndASlowStartAreNoTrouble(t *testing.T) {
	traintest.SkipIfSlow(t)
	for _, preset := range config.Presets() {
		steps := 600
		if size := preset.Experiment.Size(); size.Products > 1e6 {
			steps = 100
		}
		s := Scorer{traintest.Train(preset.Experiment, steps)}
		for _, run := range s.Runs {
			if advice := s.Advise(run); advice.Problem != "" {
				t.Errorf("%s, %s: %s", s.Source().Name, run.Name, advice)
			}
		}
	}
}
