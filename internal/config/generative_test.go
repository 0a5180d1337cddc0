package config

import (
	"strings"
	"testing"
)

func TestMixesWithNoMeaningAreRefusedByName(t *testing.T) {
	for settings, want := range map[string]string{
		`"told": true`:     `"told" needs "tied"`,
		`"variational": 1`: `"variational" needs "tied"`,
		`"tied": false, "told": true, "noise": "masking"`:                    `"noise" must be "gaussian"`,
		`"tied": false, "variational": 1, "code": "relu"`:                    `a linear "code"`,
		`"tied": false, "changes": [{"step": 3, "set": {"variational": 1}}]`: `"variational" cannot go to or from 0`,
		`"classes": ["bag"]`:                    `"classes" has "bag"`,
		`"classes": []`:                         `"classes" must be a list`,
		`"classes": [3], "train_size": 6132`:    `"train_size" may be 6131 at most`,
		`"classes": ["3"], "holdout": 59999`:    `"classes" leaves no image`,
		`"classes": ["3"], "dataset": "spiral"`: `"classes" must be null`,
		`"layers": [4096, 1024], "repeats": 4`:  `"repeats" come to`,
	} {
		if _, err := Parse([]byte("{" + settings + "}")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", settings, err, want)
		}
	}
}

func TestTheWeightOfKLIsLiveButItsPresenceIsNot(t *testing.T) {
	for _, c := range []struct {
		from, to string
		restarts bool
	}{{"0", "1", true}, {"1", "4", false}, {"1", "0", true}} {
		outcome, err := edit(t, parse(t, `{"tied": false, "variational": `+c.from+`}`), 3, `{"set": {"variational": `+c.to+`}}`, true)
		if err != nil || outcome.Restart != c.restarts {
			t.Errorf("from %s to %s, it restarts: %v, %v", c.from, c.to, outcome.Restart, err)
		}
	}
}

func TestThePageBringsWhatBeingToldNeeds(t *testing.T) {
	outcome, err := edit(t, parse(t, `{"noise": "masking"}`), 3, `{"set": {"told": true}}`, true)
	if err != nil {
		t.Fatal(err)
	}
	if s := outcome.Experiment.SettingsAt(0)[0]; !s.Told || !s.Vary || s.Tied || s.Noise != "gaussian" || s.TestNoise != "gaussian" {
		t.Errorf("it gives %s", asJSON(outcome.Experiment))
	}
}
