package export

import (
	"fmt"
	"strings"
	"testing"

	"autoencoder-playground/internal/config"
)

// What the script computes is proved by bench/consumers.py.

func scriptOf(t *testing.T, settings string) string {
	return string(written(t, trained(`{"dataset": "colour", "layers": [3], `+settings+`}`, 0), "train.py"))
}

func TestTheScriptHasOnlyThePartsThatAreUsed(t *testing.T) {
	plain := scriptOf(t, `"runs": [{}, {}], "changes": [{"step": 1, "set": {"name": "renamed"}}]`)
	for settings, part := range map[string]string{
		`"hidden": "sigmoid", "beta": 1`: "+ sparsity(run, code)",
		`"runs": [{}, {"tied": false}]`:  "if run.tied:",
		`"conv": [2]`:                    "class Mirror(",
		`"conv": [2], "skips": true, "tied": false, "output": "linear"`: "self.inputs[depth]",
		`"vary": true`:           "if run.vary",
		`"pretrain": 1`:          "pretrain(run, model, depth)",
		`"labels": 4`:            "learn_labels(run, model)",
		`"target": "input"`:      `noisy if run.target == "input"`,
		`"test_noise": "blocks"`: "len(x), 8, 10",
		`"changes": [{"step": 2, "set": {"decay": 0.1}}]`: "run.decay / 2",
	} {
		if !strings.Contains(scriptOf(t, settings), part) || strings.Contains(plain, part) {
			t.Errorf("%q should come with %s, and only then", part, settings)
		}
	}
	if strings.Contains(plain, "changes") {
		t.Error("a new name is a change to training")
	}
}

// This fails when a choice is added to the playground and not to the script.
func TestTheScriptKnowsEveryChoice(t *testing.T) {
	for _, setting := range config.Declared {
		for _, choice := range setting.Choices {
			if !setting.PerRun || setting.Kind != config.OneOf || choice.Value == setting.Default || choice.Value == "none" {
				continue
			}
			script := scriptOf(t, fmt.Sprintf("%q: %q", setting.Name, choice.Value))
			if !strings.Contains(script, fmt.Sprintf("== %q", choice.Value)) && !strings.Contains(script, fmt.Sprintf("%q: ", choice.Value)) {
				t.Errorf("it does nothing with the %s %q", setting.Name, choice.Value)
			}
		}
	}
}

func TestChangesComeAtEachRunsOwnStep(t *testing.T) {
	// An epoch is one step. The first run rests from step 2 until it is given more epochs, and all is over by 99.
	script := scriptOf(t, `"epochs": 2, "runs": [{}, {"pretrain": 3}], "changes": [{"step": 4, "set": {"level": 0.1}},
		{"step": 5, "set": {"epochs": 4}}, {"step": 6, "run": 0, "set": {"rate": 0.5}}, {"step": 99, "set": {"test_level": 1}}]`)
	script = strings.Join(strings.Fields(script), " ")
	for _, part := range []string{
		`changes={ 2: {"level": 0.1, "epochs": 4}, 3: {"rate": 0.5}, })`,
		`pretrain=3, changes={ 4: {"level": 0.1}, 5: {"epochs": 4}, })`,
		`TEST_LEVEL = "gaussian", 0.5`,
	} {
		if !strings.Contains(script, part) {
			t.Errorf("it lacks %s: %.900s", part, script)
		}
	}
}
