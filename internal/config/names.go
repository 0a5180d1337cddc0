package config

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"autoencoder-playground/internal/ae"
)

// history is the values that a run has trained with in turn, by setting.
type history map[string][]any

func (e Experiment) historyOf(run int, start Settings, until int) history {
	h := history{}
	for _, setting := range Declared {
		h[setting.Name] = []any{start.Value(setting.Name)}
	}
	for name, value := range e.heeded(run, start, until) {
		if values := h[name]; values[len(values)-1] != value {
			h[name] = append(values, value)
		}
	}
	return h
}

// heeded yields the live edits to a run up to a step, without those that came too late for its pre-training.
func (e Experiment) heeded(run int, start Settings, until int) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, change := range e.Changes[e.ChangesBy(0):e.ChangesBy(until)] {
			classifies := start.Labels > 0 && change.Step >= (start.TotalEpochs()-start.Epochs)*start.StepsPerEpoch()
			for name, value := range change.Set {
				ignored := change.Run != nil && *change.Run != run || classifies && slices.Contains(ofReconstruction, name)
				if !ignored && !yield(name, value) {
					return
				}
			}
		}
	}
}

// TrainedWith returns the settings that a run has last learned from, up to a step.
func (e Experiment) TrainedWith(run, until int) Settings {
	s := e.SettingsAt(0)[run]
	s.assign(maps.Collect(e.heeded(run, s, until)))
	return s
}

// Values lists what a setting of one run has been in turn, up to a step.
func (e Experiment) Values(run int, name string, until int) []any {
	return e.historyOf(run, e.SettingsAt(0)[run], until)[name]
}

func (h history) phrase(name string) string {
	setting, _ := declared(name)
	var texts []string
	for _, value := range h[name] {
		texts = append(texts, setting.InWords(value))
	}
	if len(texts) > 3 {
		texts = []string{texts[0], "…", texts[len(texts)-1]}
	}
	return phrase(name, h[name][0], strings.Join(texts, " → "))
}

// apart lists a few settings in which the runs differ: enough to tell them all apart, and up to three.
func (e Experiment) apart(runs []history) []string {
	var telling, others []string
	keys, kinds := make([]string, len(runs)), 1
	for _, setting := range Declared {
		name := setting.Name
		if !e.comparable(setting) || !slices.ContainsFunc(runs, func(h history) bool { return !reflect.DeepEqual(h[name], runs[0][name]) }) {
			continue
		}
		for i := range runs {
			keys[i] += fmt.Sprintln(runs[i][name])
		}
		if now := len(slices.Compact(slices.Sorted(slices.Values(keys)))); now > kinds {
			telling, kinds = append(telling, name), now
		} else {
			others = append(others, name)
		}
	}
	if len(telling) == 0 {
		return slices.DeleteFunc([]string{"conv", "layers"}, func(name string) bool { return len(runs[0][name][0].([]int)) == 0 })
	}
	return append(telling, others[:max(0, min(len(others), 3-len(telling)))]...)
}

// Names calls each run by the name that it has at a step, or else by the settings that set it apart. Those are the
// ones that it has trained with, up to the step from which it last learned.
func (e Experiment) Names(step int, lastLearned []int) []string {
	var histories []history
	for run, start := range e.SettingsAt(0) {
		histories = append(histories, e.historyOf(run, start, lastLearned[run]))
	}
	apart, names, seen := e.apart(histories), make([]string, len(histories)), map[string]int{}
	for i, s := range e.SettingsAt(step) {
		var parts []string
		for _, name := range apart {
			if name != "level" || !slices.Equal(histories[i]["noise"], []any{"none"}) || len(apart) == 1 {
				parts = append(parts, histories[i].phrase(name))
			}
		}
		names[i] = cmp.Or(s.Name, strings.Join(parts, ", "))
		seen[names[i]]++
		if seen[names[i]] > 1 {
			names[i] += fmt.Sprintf(" (%d)", seen[names[i]])
		}
	}
	return names
}

// Describe puts some settings into a few words.
func Describe(values Values) string {
	var parts []string
	for _, setting := range Declared {
		if value, ok := values[setting.Name]; ok {
			parts = append(parts, phrase(setting.Name, value, setting.InWords(value)))
		}
	}
	return strings.Join(parts, ", ")
}

// phrases words the settings whose name and value would read badly.
var phrases = map[string]string{
	"hidden": "%s", "tied": "%s", "skips": "%s", "vary": "%s", "told": "%s", "loss": "%s", "optimizer": "%s", "noise": "%s noise", "code": "%s code",
	"output": "%s output", "schedule": "%s rate", "target": "to %s", "rho": "ρ %s", "beta": "β %s", "decay": "λ %s",
	"labels": "%s labels", "epochs": "%s epochs", "test_noise": "test noise %s", "test_level": "test level %s",
	"train_size": "%s training images", "layers": "code %s", "l1": "L1 %s", "topk": "top-k %s", "repeats": "%s seeds",
}

func phrase(name string, value any, text string) string {
	switch list, isList := value.([]int); {
	case isList && len(list) == 0:
		return map[string]string{"layers": "no dense layers", "conv": "no convolutions", "strides": "no strides"}[name]
	case name == "layers" && len(list) > 1:
		return text
	case name == "variational" && text == "0":
		return "not variational"
	case name == "noise" && text == "none":
		text = "no"
	}
	return fmt.Sprintf(cmp.Or(phrases[name], name+" %s"), text)
}

// InWords writes a value of the setting.
func (s Setting) InWords(value any) string {
	switch value := value.(type) {
	case nil:
		return s.Unset
	case float64:
		return ae.Number(value)
	case []string:
		return cmp.Or(strings.Join(value, " "), s.Unset)
	case []int:
		return cmp.Or(strings.ReplaceAll(strings.Trim(fmt.Sprint(value), "[]"), " ", "-"), "none")
	}
	if i := slices.IndexFunc(s.Choices, func(c Choice) bool { return c.Value == value }); i >= 0 {
		return s.Choices[i].Label
	} else if value == 0 && s.Unset != "" {
		return s.Unset
	}
	return fmt.Sprint(value)
}
