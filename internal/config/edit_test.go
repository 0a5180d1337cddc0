package config

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func edit(t *testing.T, e Experiment, step int, text string, suit bool) (Outcome, error) {
	t.Helper()
	members, _ := Members([]byte(text), "an edit")
	parsed, err := Finder(nil).ParseEdit(members, len(e.Runs))
	if err != nil {
		t.Fatal(err)
	}
	parsed.Adjust = suit
	return e.Edit(step, parsed)
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func TestLiveEditsAreRecordedAndOthersRestart(t *testing.T) {
	e := parse(t, `{"runs": [{"layers": [2]}, {"layers": [8]}]}`)
	for _, step := range []struct {
		at            int
		edit, changes string
		restart       bool
	}{
		{9, `{"set": {"level": 0.2}}`, `[{"step":9,"set":{"level":0.2}}]`, false},
		{9, `{"set": {"level": 0.3, "tied": true}}`, `[{"step":9,"set":{"level":0.3}}]`, false},
		{12, `{"run": 1, "set": {"rate": 0.01}}`, `[{"step":9,"set":{"level":0.3}},{"step":12,"run":1,"set":{"rate":0.01}}]`, false},
		{20, `{"set": {"tied": false}}`, `[]`, true},
	} {
		outcome, err := edit(t, e, step.at, step.edit, false)
		e = outcome.Experiment
		if err != nil || outcome.Restart != step.restart || asJSON(e.Changes) != step.changes {
			t.Fatalf("%s gives %s, restart %v, error %v", step.edit, asJSON(e.Changes), outcome.Restart, err)
		}
	}
	if s := e.SettingsAt(0); s[0].Level != 0.3 || s[0].TestLevel != 0.5 || s[0].Rate != 0.002 || s[1].Rate != 0.01 || s[1].Tied {
		t.Errorf("the restart begins with %+v", s)
	}
}

func TestOtherRunsNeverInheritOldWeights(t *testing.T) {
	e := parse(t, `{"runs": [{"noise": "none"}, {}]}`)
	if outcome, _ := edit(t, e, 9, `{"set": {"runs": [{"rate": 0.1}, {"rate": 0.01}]}}`, true); !outcome.Restart {
		t.Error("replacing the runs applies live")
	}
}

func TestARestartKeepsTheChangesThatAreYetToCome(t *testing.T) {
	e := parse(t, `{"changes": [{"step": 2, "set": {"rate": 0.1}}, {"step": 9, "set": {"level": 0.1}}]}`)
	outcome, _ := edit(t, e, 5, `{"set": {"tied": false}}`, true)
	if got := outcome.Experiment; asJSON(got.Changes) != `[{"step":9,"set":{"level":0.1}}]` || got.Top["rate"] != 0.1 {
		t.Errorf("got %s", asJSON(got))
	}
}

func TestAChoiceBringsWhatItWouldBePointlessWithout(t *testing.T) {
	e := parse(t, `{"noise": "none", "seed": 7, "holdout": 100}`)
	for text, holds := range map[string]func(first, last Settings) bool{
		`{"set": {"runs": [{"rho": 0.1}, {"rho": 0.3}]}}`:                  func(_, s Settings) bool { return s.Beta > 0 && s.Rho == 0.3 && s.Seed == 7 && s.Holdout == 100 },
		`{"set": {"runs": [{"level": 0.1}, {"level": 1}]}}`:                func(s, _ Settings) bool { return s.Noise == "gaussian" && s.TestNoise == "gaussian" },
		`{"set": {"runs": [{"optimizer": "adam"}, {"optimizer": "sgd"}]}}`: func(a, s Settings) bool { return a.Rate == 0.002 && s.Rate == 0.1 },
		`{"set": {"optimizer": "sgd"}}`:                                    func(s, _ Settings) bool { return s.Rate == 0.1 },
	} {
		outcome, err := edit(t, e, 3, text, true)
		if runs := outcome.Experiment.SettingsAt(0); err != nil || outcome.Notice == "" || !holds(runs[0], runs[len(runs)-1]) {
			t.Errorf("%s gives %s, %v", text, asJSON(outcome), err)
		}
	}
}

func TestTurningSparsityOffLiveKeepsADeepSigmoidCode(t *testing.T) {
	outcome, err := edit(t, parse(t, `{"layers": [9, 3], "hidden": "sigmoid", "beta": 1}`), 5, `{"set": {"beta": 0}}`, false)
	if err != nil || outcome.Restart || outcome.Experiment.From(5).SettingsAt(0)[0].Code != "sigmoid" {
		t.Errorf("got %s, %v", asJSON(outcome), err)
	}
}

func TestSparsityIsRefusedOrBringsWhatItNeeds(t *testing.T) {
	if _, err := edit(t, Default(), 5, `{"set": {"beta": 1}}`, false); err == nil || !strings.Contains(err.Error(), `"beta"`) {
		t.Errorf("without suit, the error is %v", err)
	}
	outcome, err := edit(t, Default(), 5, `{"set": {"beta": 1}}`, true)
	if err != nil {
		t.Fatal(err)
	}
	if s := outcome.Experiment.SettingsAt(0)[0]; s.Beta != 1 || s.Code != "sigmoid" || s.Decay == 0 || !strings.Contains(outcome.Notice, "sigmoid") {
		t.Errorf("with suit, the settings are %+v and the notice %q", s, outcome.Notice)
	}
}

func TestADataSetBringsItsSettings(t *testing.T) {
	e := parse(t, `{"layers": [7], "train_size": 50000}`)
	fashion, _ := edit(t, e, 1, `{"set": {"dataset": "fashion"}}`, true)
	if s := fashion.Experiment.SettingsAt(0)[0]; s.Architecture().Model().CodeSize() != 7 || s.TrainSize != 12_000 || s.Epochs != 20 {
		t.Errorf("clothes get %+v", s)
	}
	spiral, _ := edit(t, e, 1, `{"set": {"dataset": "spiral"}}`, true)
	if s := spiral.Experiment.SettingsAt(0)[0]; s.Output != "linear" || s.TestLevel != 0.04 {
		t.Errorf("the spiral gets %+v", s)
	}
}

func TestWhatIsTooLargeIsRefusedOrMadeToFit(t *testing.T) {
	e := parse(t, `{"layers": [1000], "tied": false, "runs": [{}, {"layers": [8]}]}`)
	for text, want := range map[string]string{
		`{"set": {"batch": 60000}}`:                         "batch size is now 19409",
		`{"set": {"layers": [4096, 4096, 2]}}`:              "2112 units",
		`{"run": 1, "set": {"layers": [4096, 4096]}}`:       "3008 units",
		`{"set": {"layers": [4096, 4096], "batch": 60000}}`: "2112 units. The batch size",
	} {
		if _, err := edit(t, e, 3, text, false); err == nil {
			t.Errorf("without suit, %s is accepted", text)
		}
		if outcome, err := edit(t, e, 3, text, true); err != nil || !strings.Contains(outcome.Notice, want) {
			t.Errorf("%s gives the notice %q and the error %v", text, outcome.Notice, err)
		}
	}
}

// offered lists the values that the page's control for a setting offers.
func offered(setting Setting) (values []any) {
	for _, choice := range setting.Choices {
		values = append(values, choice.Value)
	}
	for _, stop := range setting.Stops {
		values = append(values, stop)
	}
	if setting.Kind == Widths {
		values = append(values, []int{}, []int{1, 2, 1}, []int{int(setting.Max), int(setting.Max)})
	}
	return append(append(values, setting.Contrast...), setting.Default)
}

func TestNoControlLeadsToAnErrorAndEveryLinkReopens(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, preset := range Presets() {
		e, step := preset.Experiment, 0
		for range 300 {
			setting := Declared[random.IntN(len(Declared))]
			values := offered(setting)
			value := values[random.IntN(len(values))]
			command := map[string]any{"set": Values{setting.Name: value}}
			switch way := random.IntN(4); {
			case value == nil && setting.Live:
				continue
			case setting.PerRun && way == 0:
				command["run"] = random.IntN(len(e.Runs))
			case setting.PerRun && way == 1:
				command["set"] = Values{"runs": []Values{{setting.Name: value}, {setting.Name: values[0]}}}
			}
			step += random.IntN(3)
			before := asJSON(e)
			outcome, err := edit(t, e, step, asJSON(command), true)
			if err != nil || asJSON(e) != before {
				t.Fatalf("%s at step %d of %s: %v", asJSON(command), step, before, err)
			}
			e = outcome.Experiment
			if outcome.Restart {
				step = 0
			}
			if again := parse(t, asJSON(e)); !reflect.DeepEqual(again.SettingsAt(step), e.SettingsAt(step)) {
				t.Fatalf("%s reopens differently", asJSON(e))
			}
			if folded := e.From(step); !reflect.DeepEqual(folded.SettingsAt(0), e.SettingsAt(step)) {
				t.Fatalf("%s at step %d folds to %s", asJSON(e), step, asJSON(folded))
			}
			run, _ := command["run"].(int)
			if got := e.SettingsAt(step)[run].Value(setting.Name); setting.Kind == OneOf && value != nil && got != value && !slices.Contains(Irrelevant(e.source), setting.Name) {
				t.Fatalf("%s leaves %v in %s", asJSON(command), got, asJSON(e))
			}
		}
	}
}
