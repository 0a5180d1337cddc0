package config

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"autoencoder-playground/internal/dataset"
)

// Values holds some settings by name, each in the Go type of its kind. Nil means unset.
type Values map[string]any

// Experiment is the document that says what is trained. It is never modified: edits return a new one.
type Experiment struct {
	Top     Values   // every setting that has a default, and the others where given
	Runs    []Values // what each run overrides
	Changes []Change // in the order of their steps

	source *dataset.Source // what "dataset" names
}

// Change is a live edit, which applies once Step steps have been taken.
type Change struct {
	Step int    `json:"step"`
	Run  *int   `json:"run,omitempty"` // nil for all
	Set  Values `json:"set"`
}

// Default returns the experiment {}.
func Default() Experiment {
	e := Experiment{Top: Values{}, Runs: []Values{{}}, Changes: []Change{}, source: dataset.Sources[0]}
	for _, setting := range Declared {
		if setting.Default != nil {
			e.Top[setting.Name] = setting.Default
		}
	}
	return e
}

// MarshalJSON writes the document that Parse reads.
func (e Experiment) MarshalJSON() ([]byte, error) {
	document := maps.Clone(e.Top)
	document["runs"], document["changes"] = e.Runs, e.Changes
	if e.source.Own != nil {
		document["digest"] = e.source.Digest()
	}
	return json.Marshal(map[string]any(document))
}

// SettingsAt returns each run's settings once the given number of steps has been taken.
func (e Experiment) SettingsAt(step int) []Settings {
	runs := e.initial()
	for _, change := range e.Changes[:e.ChangesBy(step)] {
		change.apply(runs)
	}
	return runs
}

// ChangesBy counts the changes that have applied once the given number of steps has been taken.
func (e Experiment) ChangesBy(step int) int {
	count, _ := slices.BinarySearchFunc(e.Changes, step+1, func(c Change, step int) int { return c.Step - step })
	return count
}

// Applied returns a run's settings after the change.
func (c Change) Applied(run int, s Settings) Settings {
	if c.Run == nil || *c.Run == run {
		s.assign(c.Set)
	}
	return s
}

func (c Change) apply(runs []Settings) {
	for i := range runs {
		runs[i] = c.Applied(i, runs[i])
	}
}

// initial works out the settings that the document leaves unset.
func (e Experiment) initial() []Settings {
	top := Settings{source: e.source}
	top.assign(e.Top)
	if e.Top["test_noise"] == nil {
		top.TestNoise = top.Noise
	}
	if e.Top["test_level"] == nil {
		top.TestLevel = top.Level
	}
	if top.TrainSize == 0 {
		top.TrainSize = top.Available()
	}
	runs := make([]Settings, len(e.Runs))
	for i, overrides := range e.Runs {
		s := top
		s.assign(overrides)
		switch {
		case s.Code != "":
		case s.Variational > 0:
			s.Code = "linear"
		case len(s.Layers) > 0 && s.depth() > 1 && !s.Sparse() && s.Pretrain == 0:
			s.Code = "linear" // a narrow ReLU code loses units
		default:
			s.Code = s.Hidden
		}
		if s.Strides == nil {
			s.Strides = stridesFor(len(s.Conv), nil)
		}
		runs[i] = s
	}
	for i := range runs {
		runs[i].Contrast = cmp.Or(top.Contrast, usualContrast(runs))
	}
	assignColours(runs)
	return runs
}

// usualContrast is what an unset "contrast" comes to. It stays unset where it means nothing.
func usualContrast(runs []Settings) string {
	switch {
	case !runs[0].source.OwnPhoto():
		return ""
	case runs[0].Patch > dataset.MaxNormalised || slices.ContainsFunc(runs, Settings.convolves):
		return "kept"
	}
	return "normalised"
}

// Source describes the experiment's data set.
func (e Experiment) Source() *dataset.Source { return e.source }

// Reseeded returns the experiment with a seed that is greater by offset.
func (e Experiment) Reseeded(offset int) Experiment {
	return e.with(nil, Values{"seed": e.Top["seed"].(int) + offset})
}

// With returns the experiment with values set for some runs, which is for all if it names every one.
func (e Experiment) With(runs []int, values Values) (Experiment, error) {
	if len(runs) == len(e.Runs) {
		e = e.with(nil, values)
		return e, e.check()
	}
	for name, value := range values {
		for _, run := range runs {
			if setting, _ := declared(name); setting.PerRun {
				e = e.with(&run, Values{name: value})
			} else {
				e = e.with(nil, Values{name: value})
			}
		}
	}
	return e, e.check()
}

// with returns the experiment with values set for one run or, if run is nil, for all.
func (e Experiment) with(run *int, values Values) Experiment {
	e.Top, e.Runs = maps.Clone(e.Top), slices.Clone(e.Runs)
	for i := range e.Runs {
		e.Runs[i] = maps.Clone(e.Runs[i])
	}
	for name, value := range values {
		if run != nil {
			e.Runs[*run][name] = value
			continue
		}
		for _, overrides := range e.Runs {
			delete(overrides, name)
		}
		e.Top[name] = value
		if value == nil {
			delete(e.Top, name)
		}
	}
	return e
}
