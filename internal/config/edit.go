package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"autoencoder-playground/internal/dataset"
)

// Edit is a request to change some settings.
type Edit struct {
	Run    *int // nil for all
	Set    Values
	Runs   []Values // if not nil, replaces the runs
	Adjust bool     // change whatever else must change for it to work, instead of refusing

	source *dataset.Source // if it sets "dataset"
}

// Outcome is what an edit comes to.
type Outcome struct {
	Experiment Experiment
	Restart    bool   // training must start again
	Notice     string // what else was changed to make it work
}

// Edit applies an edit to an experiment that has been trained for some steps. If only live settings end up
// different they are recorded as changes, so that the experiment can be run again exactly.
func (e Experiment) Edit(step int, edit Edit) (Outcome, error) {
	now := e.folded(step)
	next, notice := now.with(edit.Run, edit.Set), ""
	next.source = cmp.Or(edit.source, e.source)
	if edit.Runs != nil {
		next.Runs = edit.Runs
	}
	if edit.Adjust {
		next, notice = adjust(now, next, edit)
	}
	if step > 0 && edit.Runs == nil && len(next.Runs) == len(now.Runs) {
		before := e.SettingsAt(step)
		after := next.keeping(before, edit.Set).initial()
		if changes, live := liveChanges(step, before, after); live && checkRuns(after) == nil {
			return e.record(changes, notice)
		}
	}
	if err := next.check(); err != nil {
		return Outcome{}, err
	}
	// Recorded changes that are yet to come still come, if they fit what the experiment has become.
	kept := next
	kept.Changes = e.Changes[e.ChangesBy(step):]
	if edit.Runs == nil && notice == "" && kept.check() == nil {
		next = kept
	}
	return Outcome{next, true, notice}, nil
}

// From returns an experiment that starts with the settings that e has at a step, and keeps its later changes.
func (e Experiment) From(step int) Experiment {
	from := e.folded(step)
	from.Changes = e.Changes[e.ChangesBy(step):]
	return from
}

// folded returns an experiment without changes, which starts with the settings that e has at a step.
func (e Experiment) folded(step int) Experiment {
	folded := Experiment{Top: e.Top, Runs: e.Runs, Changes: []Change{}, source: e.source}
	for _, change := range e.Changes[:e.ChangesBy(step)] {
		folded = folded.with(change.Run, change.Set)
	}
	return folded.keeping(e.SettingsAt(step), nil)
}

// keeping writes down the unset settings that would otherwise move because what they follow has moved:
// the test noise with the noise, and the code's activation with sparsity. It leaves alone those in except.
func (e Experiment) keeping(before []Settings, except Values) Experiment {
	moved := func(run int, name string) bool {
		_, given := except[name]
		return !given && before[run].Value(name) != e.initial()[run].Value(name)
	}
	for _, name := range []string{"test_noise", "test_level"} {
		if moved(0, name) && e.Top[name] == nil {
			e = e.with(nil, Values{name: before[0].Value(name)})
		}
	}
	for run, s := range e.initial() {
		if moved(run, "code") && s.Hidden == before[run].Hidden && e.Top["code"] == nil && e.Runs[run]["code"] == nil {
			e = e.with(&run, Values{"code": before[run].Code})
		}
	}
	return e
}

// liveChanges returns the changes that lead from before to after, if all of them can apply live.
func liveChanges(step int, before, after []Settings) (changes []Change, live bool) {
	if !slices.Equal(sampledCodes(before), sampledCodes(after)) {
		return nil, false
	}
	shared := Values{}
	for run := range before {
		own := before[run].Differences(after[run])
		for name, value := range own {
			if setting, _ := declared(name); !setting.Live {
				return nil, false
			}
			if !slices.ContainsFunc(after, func(s Settings) bool { return s.Value(name) != after[run].Value(name) }) {
				shared[name] = value
				delete(own, name)
			}
		}
		if len(own) > 0 {
			changes = append(changes, Change{step, &run, own})
		}
	}
	if len(shared) > 0 {
		changes = append(changes, Change{step, nil, shared})
	}
	return changes, true
}

func (e Experiment) record(changes []Change, notice string) (Outcome, error) {
	for _, change := range changes {
		at := e.ChangesBy(change.Step)
		e.Changes = slices.Clone(e.Changes)
		// Dragging a slider while paused makes one change, not dozens.
		if last := at - 1; last >= 0 && e.Changes[last].Step == change.Step && reflect.DeepEqual(e.Changes[last].Run, change.Run) {
			e.Changes[last].Set = maps.Clone(e.Changes[last].Set)
			maps.Copy(e.Changes[last].Set, change.Set)
		} else {
			e.Changes = slices.Insert(e.Changes, at, change)
		}
	}
	if text, _ := json.Marshal(e); len(e.Changes) > MaxChanges || len(text) > MaxBytes {
		return Outcome{}, fmt.Errorf(`"changes" is full, at %d live edits; reset to start again from the present settings`, len(e.Changes)-1)
	}
	return Outcome{Experiment: e, Notice: notice}, e.check()
}
