package config

import (
	"strings"
	"testing"

	"autoencoder-playground/internal/dataset"
)

const mixed = `{"tied": false, "output": "linear", "runs": [{"layers": [9]}, {"conv": [4, 4, 4], "strides": [1, 2, 1], "skips": true, "layers": []}]}`

func TestAChoiceOfFormChangesNoMoreThanItMust(t *testing.T) {
	for text, want := range map[string]string{
		`{"run": 1, "set": {"conv": [4, 4]}}`: "strides 1-2.",
		`{"run": 1, "set": {"conv": []}}`:     "no skips",
		`{"set": {"loss": "cross-entropy"}}`:  "no skips, sigmoid output.",
		`{"set": {"l1": 0.1}}`:                "code 32.",
		`{"set": {"strides": [1, 1, 1]}}`:     "strides 2 for each.",
	} {
		outcome, err := edit(t, parse(t, mixed), 3, text, true)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if dense := outcome.Experiment.SettingsAt(0)[0]; !strings.Contains(outcome.Notice, want) || dense.convolves() || dense.Layers[0] != 9 {
			t.Errorf("%s gives %s, and says %q", text, asJSON(outcome.Experiment), outcome.Notice)
		}
	}
}

func TestFeatureMapsThatAreTooLargeAreNarrowed(t *testing.T) {
	e := parse(t, `{"dataset": "scenes", "patch": 64, "conv": [8, 8], "strides": [1, 1], "layers": []}`)
	outcome, err := edit(t, e, 3, `{"set": {"conv": [256, 256]}}`, true)
	if err != nil || !strings.Contains(outcome.Notice, "112 channels. The batch size") {
		t.Errorf("it says %q, with the error %v", outcome.Notice, err)
	}
}

func TestEverySettingCanBeComparedAndAddedToFromAnyForm(t *testing.T) {
	for _, text := range []string{`{}`, mixed, `{"conv": [4], "layers": []}`, `{"dataset": "scenes", ` + skipping + `, "strides": [1], "layers": []}`} {
		e := parse(t, text)
		for _, setting := range Declared {
			if _, err := e.varied(setting.Name); err != nil {
				continue
			}
			compared, err := e.Compare(0, len(e.Runs)-1, setting.Name)
			if err != nil || !strings.Contains(asJSON(compared.Experiment.Compared(0)), `"`+setting.Name+`"`) {
				t.Errorf("comparing %s in %s gives %s, %v", setting.Name, text, asJSON(compared.Experiment.Runs), err)
			}
			if _, err := e.Add(0, len(e.Runs)-1, setting.Name); err != nil {
				t.Errorf("adding a run for %s to %s: %v", setting.Name, text, err)
			}
		}
	}
}

func TestAddingAKindOfNetworkBringsThoseThatAreMissing(t *testing.T) {
	e := parse(t, `{"conv": [4, 6], "strides": [1, 2], "layers": [9]}`)
	for _, want := range []string{`["dense",[],[9]]`, `["deep",[],[256,9]]`, `["all convolutions",[4,6],[]]`} {
		outcome, err := e.Add(0, len(e.Runs)-1, "conv")
		if err != nil {
			t.Fatal(err)
		}
		e = outcome.Experiment
		if s := e.SettingsAt(0)[len(e.Runs)-1]; asJSON([]any{s.Name, s.Conv, s.Layers}) != want || outcome.Notice != "" {
			t.Errorf("got %s and %q, want %s", asJSON(e.Runs), outcome.Notice, want)
		}
	}
}

func TestAPhotographKeepsItsContrastForConvolutionsAndForTheRunsBesideThem(t *testing.T) {
	photo := (&dataset.Collection{Width: 400, Height: 400, Count: 1, Photo: true}).Source("photo", "")
	find := Finder(func(string, string) (*dataset.Source, error) { return photo, nil })
	for settings, plain := range map[string]bool{
		`"patch": 32`: false, `"patch": 64`: true, `"contrast": "kept"`: true,
		`"runs": [{}, {"conv": [4]}]`: true, `"conv": [4], "contrast": "normalised"`: false,
	} {
		e, err := find.Parse([]byte(`{"dataset": "photo", ` + settings + `}`))
		if err != nil {
			t.Fatal(err)
		}
		forms := []Experiment{e, e.Alone(0, 0, 0)}
		if len(e.Runs) > 1 {
			forms = append(forms, e.Without(1))
		}
		for _, form := range forms {
			if form.SettingsAt(0)[0].Options().Plain != plain {
				t.Errorf("with %s, the patches of %s are wrong", settings, asJSON(form))
			}
		}
	}
}

func TestScenesAndPhotosBringTheirOwnSettings(t *testing.T) {
	outcome, err := edit(t, parse(t, `{"dataset": "photos"}`), 0, `{"set": {"dataset": "scenes"}}`, true)
	if err != nil || outcome.Experiment.SettingsAt(0)[0].Level > 0.2 {
		t.Errorf("scenes get %s, %v", asJSON(outcome.Experiment), err)
	}
}
