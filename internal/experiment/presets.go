package experiment

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Preset is an experiment that is known to show one kind of autoencoder well on one data set.
type Preset struct {
	Kind       string     `json:"kind"`
	Note       string     `json:"note"`
	Notation   string     `json:"notation,omitempty"` // for a textbook's model, the letters that the page then uses
	Experiment Experiment `json:"experiment"`
}

//go:embed presets.json
var presetsFile []byte

// Presets lists the presets. The first of a data set is the one that it opens with.
var Presets = sync.OnceValue(func() (presets []Preset) {
	if err := json.Unmarshal(presetsFile, &presets); err != nil {
		panic(fmt.Errorf("presets.json: %w", err))
	}
	return presets
})

// UnmarshalJSON is Parse.
func (e *Experiment) UnmarshalJSON(text []byte) (err error) {
	*e, err = Parse(text)
	return err
}

// presetFor returns a data set's preset of a kind, or else its first.
func presetFor(dataset, kind string) (found Preset) {
	for _, preset := range slices.Backward(Presets()) {
		if preset.Experiment.Top["dataset"] == dataset && found.Kind != kind {
			found = preset
		}
	}
	return found
}

func kindOf(runs []Settings) string {
	switch {
	case slices.ContainsFunc(runs, func(s Settings) bool { return s.Pretrain > 0 || s.Labels > 0 }):
		return "stacked"
	case slices.ContainsFunc(runs, func(s Settings) bool { return s.Beta > 0 }):
		return "sparse"
	}
	return "denoising"
}

// suit makes an edited experiment work, and says what else it changed for that.
func suit(before, e Experiment, edit Edit) (suited Experiment, notice string) {
	chosen := maps.Clone(edit.Set)
	for _, overrides := range edit.Runs {
		maps.Copy(chosen, overrides)
	}
	was, is := before.initial(), e.initial()
	_, sparsityChosen := chosen["beta"]
	switch preset := presetFor(is[0].Dataset, kindOf(is)); {
	case was[0].Dataset != is[0].Dataset && was[0].Shape() == is[0].Shape():
		e = e.with(nil, Values{"epochs": preset.Experiment.Top["epochs"]})
	case was[0].Dataset != is[0].Dataset:
		e, notice = preset.Experiment.with(nil, edit.Set), "These settings suit the new data. "+preset.Note
	case sparsityChosen && preset.Kind == "sparse" && edit.Run == nil && slices.ContainsFunc(is, Settings.lacksSigmoid):
		if e = preset.Experiment.with(nil, edit.Set); edit.Runs != nil {
			e.Runs = edit.Runs
		}
		notice = "Sparsity needs sigmoid units, so other settings changed too. " + preset.Note
	}
	e, remedied := resolveConflicts(e, chosen)
	if len(remedied) > 0 {
		notice = strings.TrimSpace(notice + " To make that work: " + Describe(remedied) + ".")
	}
	return e, notice
}

func (s Settings) lacksSigmoid() bool { return s.Beta > 0 && s.Code != "sigmoid" }

// resolveConflicts prefers a remedy that leaves the chosen settings alone, and gives it to every run so
// that the comparison stays fair, unless the run has its own value for it.
func resolveConflicts(e Experiment, chosen Values) (resolved Experiment, remedied Values) {
	remedied = Values{}
	touchesNoChoice := func(remedy Values) bool {
		_, touches := chosen[sortedNames(remedy)[0]]
		return !touches
	}
	for run := range e.Runs {
		for range Declared { // more turns than there are conflicts
			found := e.initial()[run].conflict()
			if found == nil {
				break
			}
			remedy := found.remedies[max(0, slices.IndexFunc(found.remedies, touchesNoChoice))]
			if _, own := e.Runs[run][sortedNames(remedy)[0]]; own {
				e = e.with(&run, remedy)
			} else {
				e = e.with(nil, remedy)
			}
			maps.Copy(remedied, remedy)
		}
	}
	return e, remedied
}
