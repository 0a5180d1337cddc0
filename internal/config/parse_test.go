package config

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"autoencoder-playground/internal/dataset"

	"golang.org/x/text/encoding/unicode"
)

func parse(t testing.TB, text string) Experiment {
	t.Helper()
	e, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func list(item string, count int) string {
	return "[" + strings.TrimSuffix(strings.Repeat(item+",", count), ",") + "]"
}

const skipping = `"conv": [8], "skips": true, "tied": false, "output": "linear"`

func TestBadExperimentsAreRefusedByName(t *testing.T) {
	for text, want := range map[string]string{
		``:                                   "empty",
		`[]`:                                 "JSON object",
		`null`:                               "JSON object",
		`{} {}`:                              "broken",
		"{\n\"rate\": 0.1,\n}":               `line 3, after "rate"`,
		`{"level": NaN}`:                     `"level"`,
		`{"runs": [{"rate": Infinity}]}`:     `"rate"`,
		`{"level": null}`:                    `"level" must be a number`,
		`{"level": "0.3"}`:                   `"level" must be a number`,
		`{"level": 1e999}`:                   `"level" must be a number`,
		`{"level": -0.1}`:                    `"level" must be a number from 0 to 8`,
		`{"level": 0.1, "level": 0.2}`:       `"level" is given twice`,
		`{"learning_rate": 0.1}`:             `"learning_rate"; did you mean "rate"?`,
		`{"Layers": [2]}`:                    `did you mean "layers"?`,
		`{"rate": 0}`:                        `"rate"`,
		`{"epochs": 2.5}`:                    `"epochs" must be a whole number`,
		`{"batch": 0}`:                       `"batch"`,
		`{"tied": "yes"}`:                    `"tied" must be true or false`,
		`{"noise": ["gaussian"]}`:            `"noise" must be "none", "gaussian"`,
		`{"dataset": "/etc/passwd"}`:         `"dataset"`,
		`{"layers": []}`:                     `"layers"`,
		`{"layers": 8}`:                      `"layers"`,
		`{"layers": [8, 0]}`:                 `"layers"`,
		`{"layers": [4097]}`:                 `"layers"`,
		`{"name": "two\nlines"}`:             `"name"`,
		`{"runs": []}`:                       `"runs"`,
		`{"runs": [{}, 3]}`:                  `runs[1]`,
		`{"runs": [{"batch": 8}]}`:           `runs[0]: "batch" is the same for every run`,
		`{"runs": [{}, {"beta": 1}]}`:        `runs[1]: "beta" needs a sigmoid code`,
		`{"train_size": 60001}`:              `"train_size"`,
		`{"holdout": 60000}`:                 `"holdout"`,
		`{"train_size": 10, "labels": 11}`:   `"labels"`,
		`{"dataset": "spiral", "labels": 1}`: `"labels"`,
		`{"noise": "masking", "level": 1.5}`: `"level"`,

		`{"test_noise": "blocks", "level": 1.5}`:        `"test_level"`,
		`{"loss": "cross-entropy", "output": "linear"}`: `"output"`,
		`{"loss": "cross-entropy", "target": "input"}`:  `"target"`,
		`{"loss": "cross-entropy", "target": "twin"}`:   `"target"`,
		`{"dataset": "photos", "patch": 33}`:            `"patch" may be 32`,
		`{"dataset": "scenes", "patch": 65}`:            `"patch"`,
		`{"dataset": "scenes", "contrast": "kept"}`:     `"contrast"`,
		`{"conv": 8}`:                                                   `"conv" must be a list`,
		`{"conv": [257]}`:                                               `"conv" must be a list`,
		`{"conv": [8], "strides": [3]}`:                                 `"strides" must be a list`,
		`{"conv": [8, 8], "strides": [1]}`:                              `"strides" must have`,
		`{"strides": [2]}`:                                              `"strides" must have`,
		`{"conv": [8], "dataset": "spiral"}`:                            `"conv" needs images`,
		`{"conv": [8], "layers": [], "l1": 0.1}`:                        `"l1"`,
		`{"skips": true, "tied": false}`:                                `need "conv"`,
		`{"conv": [8], "skips": true}`:                                  `"tied"`,
		`{"conv": [8], "skips": true, "tied": false}`:                   `"output"`,
		`{` + skipping + `, "pretrain": 1}`:                             `"pretrain"`,
		`{` + skipping + `, "labels": 1}`:                               `"labels"`,
		`{"conv": [256], "strides": [1]}`:                               `"conv" and "layers" come to`,
		`{"conv": [64], "batch": 9000}`:                                 `"batch" is too large`,
		`{"conv": [256, 256, 256], "strides": [1, 1, 1], "layers": []}`: `multiplications`,
		`{"conv": [256, 1, 256], "strides": [1, 1, 1], "layers": [], "dataset": "scenes", "patch": 64}`: `"conv" makes maps`,
		`{"layers": [4096, 4096], "tied": false}`:                                                       `"layers" come to`,
		`{"layers": [1000], "batch": 60000}`:                                                            `"batch" is too large`,
		`{"layers": ` + list("2", MaxLayers+1) + `}`:                                                    `"layers"`,
		`{"runs": ` + list("{}", MaxRuns+1) + `}`:                                                       `"runs"`,
		`{"changes": ` + list(`{"step":1,"set":{}}`, MaxChanges+1) + `}`:                                `"changes"`,
		`{}` + strings.Repeat(" ", MaxBytes-1):                                                          "1024 KB",
		`{"changes": [{"set": {}}]}`:                                                                    `changes[0]: "step"`,
		`{"changes": [{"step": 1}]}`:                                                                    `changes[0]: "set"`,
		`{"changes": [{"step": 1, "level": 1}]}`:                                                        `"level" is not known here`,
		`{"changes": [{"step": 1, "run": 1, "set": {}}]}`:                                               `"run" must be a whole number from 0 to 0`,
		`{"changes": [{"step": 1, "set": {"layers": [2]}}]}`:                                            `"layers" cannot change`,
		`{"changes": [{"step": 1, "set": {"test_level": null}}]}`:                                       `"test_level"`,
		`{"changes": [{"step": 7, "set": {"beta": 1}}]}`:                                                `step 7: "beta"`,
		`{"level": 1.5, "changes": [{"step": 1, "set": {"noise": "masking"}}]}`:                         `"level"`,
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s gives %v, want an error with %s", text, err, want)
		}
	}
}

func TestExperimentsAtTheLimitsAreAccepted(t *testing.T) {
	parse(t, `{}`+strings.Repeat(" ", MaxBytes-2))
	parse(t, fmt.Sprintf(`{"layers": %s, "runs": %s, "changes": %s}`, list("2", MaxLayers), list("{}", MaxRuns), list(`{"step":1,"set":{}}`, MaxChanges)))
	parse(t, `{"layers": [4096], "epochs": 5.0, "train_size": 60000, "labels": 60000}`)
}

func TestTheDefaultsNeverVary(t *testing.T) {
	want := Settings{
		source: dataset.Sources[0], Dataset: "mnist", Patch: 12, TrainSize: 60_000, Seed: 1, Repeats: 1, Epochs: 5, Batch: 64, TestNoise: "gaussian", TestLevel: 0.5,
		Colour: 1, Conv: []int{}, Strides: []int{}, Layers: []int{128}, Hidden: "relu", Code: "relu", Output: "sigmoid", Tied: true, Loss: "squared", Target: "clean",
		Noise: "gaussian", Level: 0.5, Rho: 0.05, Optimizer: "adam", Rate: 0.002, Schedule: "constant",
	}
	if got := parse(t, `{}`).SettingsAt(0); !reflect.DeepEqual(got, []Settings{want}) {
		t.Errorf("{} is %+v", got)
	}
}

func TestUnsetSettingsFollowOthers(t *testing.T) {
	e := parse(t, `{"hidden": "sigmoid", "layers": [9, 3], "noise": "masking", "level": 0.3,
		"runs": [{"noise": "none"}, {"beta": 1}, {"pretrain": 1}, {"layers": [3]}, {"code": "tanh"}],
		"changes": [{"step": 1, "set": {"level": 0.1}}]}`)
	for i, s := range e.SettingsAt(1) {
		if want := []string{"linear", "sigmoid", "sigmoid", "sigmoid", "tanh"}[i]; s.Code != want || s.TestNoise != "masking" || s.TestLevel != 0.3 {
			t.Errorf("run %d has a %s code, and is tested on %s at %v", i, s.Code, s.TestNoise, s.TestLevel)
		}
	}
}

func TestFilesReadAlikeHoweverTheyWereSaved(t *testing.T) {
	const text = "{\r\n\t\"name\": \"größe σ\"\r\n}\r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, file := range []string{text, "\ufeff" + text, utf16} {
		if e, err := Finder(nil).Read(strings.NewReader(file)); err != nil || e.Top["name"] != "größe σ" {
			t.Errorf("%q gives %v, %v", file, e.Top["name"], err)
		}
	}
}

func TestRunsAreNamedByWhatSetsThemApart(t *testing.T) {
	for text, want := range map[string]string{
		`{}`: "code 128",
		`{"runs": [{"layers": [2]}, {"layers": [64, 2]}]}`:                             "code 2|64-2",
		`{"runs": [{"noise": "none"}, {}]}`:                                            "no noise|Gaussian noise",
		`{"runs": [{"hidden": "tanh"}, {"tied": false}]}`:                              "tanh, tied|ReLU, untied",
		`{"runs": [{"noise": "none", "layers": [2], "tied": false}, {"rate": 1}, {}]}`: "no noise, rate 0.002, code 2|Gaussian noise, rate 1, code 128|Gaussian noise, rate 0.002, code 128",
		`{"conv": [8, 4], "layers": []}`:                                               "conv 8-4",
		`{"layers": [9], "runs": [{}, {"conv": [8, 4]}]}`:                              "no convolutions|conv 8-4",
		`{` + skipping + `, "runs": [{"skips": false}, {}]}`:                           "no skips|skips",
		`{"runs": [{}, {}, {"name": "mine"}]}`:                                         "code 128|code 128 (2)|mine",
		`{"runs": [{"rate": 0.00001}, {"rate": 1, "rho": 0.1}]}`:                       "ρ 0.05, rate 0.00001|ρ 0.1, rate 1",
	} {
		e := parse(t, text)
		if got := strings.Join(e.Names(0, make([]int, len(e.Runs))), "|"); got != want {
			t.Errorf("%s is named %s, want %s", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"noise": "masking", "level": 0.3, "runs": [{"layers": [8]}, {"layers": [64, 32], "tied": false}]}`)
	f.Add(`{"code": null, "name": "x", "changes": [{"step": 3, "run": 0, "set": {"level": 0.2, "name": null}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		e, err := Parse([]byte(text))
		if err != nil {
			return
		}
		written, _ := json.Marshal(e)
		if again := parse(t, string(written)); !reflect.DeepEqual(again, e) {
			t.Errorf("%s is written as %s", text, written)
		}
	})
}
