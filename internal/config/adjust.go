package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

func kindOf(runs []Settings) string {
	switch {
	case slices.ContainsFunc(runs, func(s Settings) bool { return s.Pretrain > 0 || s.Labels > 0 }):
		return "stacked"
	case slices.ContainsFunc(runs, func(s Settings) bool { return s.Beta > 0 }):
		return "sparse"
	}
	return "denoising"
}

// adjust makes an edited experiment work, and says what else it changed for that.
func adjust(before, e Experiment, edit Edit) (adjusted Experiment, notice string) {
	chosen := maps.Clone(edit.Set)
	for _, overrides := range edit.Runs {
		maps.Copy(chosen, overrides)
	}
	if e.source != before.source { // how the last images were read says nothing of the next
		e = e.with(nil, asTheyAre).with(nil, allClasses).with(edit.Run, edit.Set)
	}
	e, remedied := withCompanions(before, e, edit, chosen)

	was, is := before.initial(), e.initial()
	preset := e.Preset(kindOf(is))
	newData := was[0].Dataset != is[0].Dataset
	sparsityForAll := edit.Run == nil && (chosen["beta"] != nil || remedied["beta"] != nil)
	switch {
	case newData && (was[0].Shape() != is[0].Shape() || was[0].PlainPatches() != is[0].PlainPatches()):
		e = preset.Experiment.with(nil, edit.Set)
		notice = "These settings suit the new data. " + preset.Note
	case newData && chosen["epochs"] == nil: // the networks still fit, but an epoch is another length
		remedied["epochs"] = preset.Experiment.Top["epochs"]
		e = e.with(nil, Values{"epochs": remedied["epochs"]})
	case sparsityForAll && preset.Kind == "sparse" && slices.ContainsFunc(is, Settings.lacksSigmoid):
		e, remedied = madeSparse(e, preset, edit)
		notice = "Sparsity needs sigmoid units. " + preset.Note
	}

	e = resolveConflicts(e, chosen, remedied)
	if len(remedied) > 0 {
		notice += " To make that work: " + Describe(remedied) + "."
	}
	if contrast := e.initial()[0].Contrast; !newData && contrast != was[0].Contrast && e.Top["contrast"] == nil {
		notice += " The patches' contrast is now " + contrast + "."
	}
	if checkRuns(e.initial()) != nil { // which the caller refuses, and which may have no size
		return e, ""
	}
	e, narrowed := withinLimits(e)
	e, reduced := withinActivationLimit(e)
	return e, strings.TrimSpace(notice + narrowed + reduced)
}

// madeSparse applies an edit to the sparse preset instead, on the same images, and returns what that changes.
func madeSparse(e Experiment, preset Preset, edit Edit) (sparse Experiment, changed Values) {
	sameImages := Values{"seed": e.Top["seed"], "train_size": e.Top["train_size"], "holdout": e.Top["holdout"], "classes": e.Top["classes"], "repeats": e.Top["repeats"]}
	sparse = preset.Experiment.with(nil, sameImages).with(nil, edit.Set)
	if edit.Runs != nil {
		sparse.Runs = edit.Runs
	}
	changed = e.initial()[0].Differences(sparse.initial()[0])
	maps.DeleteFunc(changed, func(name string, _ any) bool {
		return name == "code" || name == "colour" || strings.HasPrefix(name, "test_")
	})
	return sparse, changed
}

// withinLimits narrows the widest layers until the networks fit.
func withinLimits(e Experiment) (narrowed Experiment, notice string) {
	light := func(runs []Settings) bool { return size(runs).Weights <= MaxWeights }
	e, units := narrow(e, "layers", 64, light)
	e, channels := narrow(e, "conv", 8, func(runs []Settings) bool { return light(runs) && checkMaps(runs) == nil })
	if units > 0 {
		notice = fmt.Sprintf(" All runs together may have %d million weights, so the widest layers now have %d units.", MaxWeights/1_000_000, units)
	}
	if channels > 0 {
		notice += fmt.Sprintf(" The feature maps were too large, so the widest convolutions now have %d channels.", channels)
	}
	return e, notice
}

// narrow takes a step off the widest of a setting's widths until the runs fit, and returns the widest if it had to.
// Runs that had the same widths still do.
func narrow(e Experiment, name string, step int, fit func([]Settings) bool) (narrowed Experiment, most int) {
	for {
		runs, widest := e.initial(), 0
		for _, s := range runs {
			widest = slices.Max(append([]int{widest}, s.Value(name).([]int)...))
		}
		if widest <= step || fit(runs) {
			return e, most
		}
		most = (widest - 1) / step * step
		e = e.with(nil, nil) // a copy
		for _, values := range append([]Values{e.Top}, e.Runs...) {
			if widths, ok := values[name].([]int); ok {
				values[name] = noWiderThan(most, widths)
			}
		}
	}
}

func noWiderThan(most int, widths []int) []int {
	narrowed := slices.Clone(widths)
	for i, units := range widths {
		narrowed[i] = min(units, most)
	}
	return narrowed
}

// withinActivationLimit reduces the batch to the largest whose values fit.
func withinActivationLimit(e Experiment) (reduced Experiment, notice string) {
	runs := e.initial()
	activations := size(runs).Values
	if activations <= MaxActivations {
		return e, ""
	}
	batch := MaxActivations / (activations / runs[0].BatchSize())
	return e.with(nil, Values{"batch": batch}), fmt.Sprintf(" The batch size is now %d, the most that fits with these layers.", batch)
}

// withCompanions adds what a choice would be pointless without, and returns that too.
func withCompanions(before, e Experiment, edit Edit, chosen Values) (accompanied Experiment, companions Values) {
	companions = Values{}
	was, is := before.initial(), e.initial()
	for _, name := range e.Compared(0) {
		for edit.Runs != nil && !slices.ContainsFunc(is, func(s Settings) bool { return s.prerequisite(name) == nil }) {
			needed := is[0].prerequisite(name)
			if _, fixed := chosen[sortedNames(needed)[0]]; fixed {
				break
			}
			maps.Copy(companions, needed)
			e = e.with(nil, needed)
			is = e.initial()
		}
	}
	if edit.Set["told"] == true && chosen["vary"] == nil && slices.ContainsFunc(is, func(s Settings) bool { return s.Told && !s.Vary }) {
		companions["vary"] = true
		e = e.with(edit.Run, Values{"vary": true})
	}
	if edit.Set["told"] == true && edit.Run == nil && chosen["noise"] == nil && is[0].Noise != "gaussian" {
		companions["noise"], companions["test_noise"] = "gaussian", "gaussian"
		e = e.with(nil, companions)
	}
	for run, s := range is {
		if chosen["optimizer"] != nil && chosen["rate"] == nil && s.Optimizer != was[min(run, len(was)-1)].Optimizer {
			companions["rate"] = optimizers.named[s.Optimizer].UsualRate
			if edit.Run == nil && edit.Runs == nil {
				return e.with(nil, companions), companions
			}
			e = e.with(&run, Values{"rate": companions["rate"]})
		}
	}
	return e, companions
}

// ofReconstruction names the settings that have no part in learning labels.
var ofReconstruction = []string{"noise", "level", "vary", "target", "loss", "output", "tied", "beta", "rho", "l1"}

// prerequisite returns what must change before a setting has any effect on the run, or nil.
func (s Settings) prerequisite(name string) Values {
	among := func(names ...string) bool { return slices.Contains(names, name) }
	switch {
	case among(ofReconstruction...) && !s.Reconstructs():
		return Values{"pretrain": 2}
	case among("level", "vary", "target") && s.Noise == "none":
		return Values{"noise": "gaussian", "test_noise": "gaussian"}
	case among("noise", "vary", "target") && s.Level == 0:
		return Values{"level": 0.5, "test_level": 0.5}
	case among("told") && !s.Vary:
		return Values{"vary": true}
	case among("strides", "skips") && !s.convolves():
		return Values{"conv": usualConv}
	case among("rho") && s.Beta == 0:
		return Values{"beta": 3.0}
	}
	return nil
}

func (s Settings) lacksSigmoid() bool { return s.Beta > 0 && s.Code != "sigmoid" }

// resolveConflicts prefers a remedy that leaves the chosen settings alone, and then one that undoes no earlier
// remedy. It notes each in remedied.
func resolveConflicts(e Experiment, chosen, remedied Values) Experiment {
	for run := range e.Runs {
		tried := map[string]int{}
		for name := range chosen {
			tried[name] = 2
		}
		for range Declared { // more turns than there are conflicts
			found := e.initial()[run].conflict()
			if found == nil {
				break
			}
			remedy := slices.MinFunc(found.remedies, func(a, b Values) int { return tried[sortedNames(a)[0]] - tried[sortedNames(b)[0]] })
			tried[sortedNames(remedy)[0]]++
			e = e.remedied(run, remedy)
			maps.Copy(remedied, remedy)
		}
	}
	return e
}

// remedied gives a run's remedy to every run, so that the comparison stays fair. It does not if the run has its
// own value for that, if another would then be wrong, or if it is a matter of form and the runs differ in theirs.
func (e Experiment) remedied(run int, remedy Values) Experiment {
	name, forAll := sortedNames(remedy)[0], e.with(nil, remedy)
	_, alone := e.Runs[run][name]
	before, after := e.initial(), forAll.initial()
	for i, s := range before {
		harmed := s.conflict() == nil && after[i].conflict() != nil
		alone = alone || harmed || slices.Contains(ofForm, name) && !slices.Equal(s.Conv, before[run].Conv)
	}
	if setting, _ := declared(name); alone && setting.PerRun {
		return e.with(&run, remedy)
	}
	return forAll
}
