package experiment

import (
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

// suit makes an edited experiment work, and says what else it changed for that.
func suit(before, e Experiment, edit Edit) (suited Experiment, notice string) {
	chosen := maps.Clone(edit.Set)
	for _, overrides := range edit.Runs {
		maps.Copy(chosen, overrides)
	}
	if e.source != before.source { // how the last images were read says nothing of the next
		e = e.with(nil, asTheyAre).with(edit.Run, edit.Set)
	}
	e, remedied := withCompanions(before, e, edit, chosen)
	was, is := before.initial(), e.initial()
	_, sparsityChosen := chosen["beta"]
	switch preset := e.Preset(kindOf(is)); {
	case was[0].Dataset != is[0].Dataset && was[0].Shape() == is[0].Shape():
		if chosen["epochs"] == nil { // an epoch is another length now
			remedied["epochs"] = preset.Experiment.Top["epochs"]
			e = e.with(nil, Values{"epochs": remedied["epochs"]})
		}
	case was[0].Dataset != is[0].Dataset:
		e, notice = preset.Experiment.with(nil, edit.Set), "These settings suit the new data. "+preset.Note
	case (sparsityChosen || remedied["beta"] != nil) && preset.Kind == "sparse" && edit.Run == nil && slices.ContainsFunc(is, Settings.lacksSigmoid):
		sameData := Values{"seed": e.Top["seed"], "train_size": e.Top["train_size"], "holdout": e.Top["holdout"]}
		if e = preset.Experiment.with(nil, sameData).with(nil, edit.Set); edit.Runs != nil {
			e.Runs = edit.Runs
		}
		remedied = is[0].differences(e.initial()[0])
		maps.DeleteFunc(remedied, func(name string, _ any) bool { return name == "code" || strings.HasPrefix(name, "test_") })
		notice = "Sparsity needs sigmoid units. " + preset.Note
	}
	e = resolveConflicts(e, chosen, remedied)
	if len(remedied) > 0 {
		notice = strings.TrimSpace(notice + " To make that work: " + Describe(remedied) + ".")
	}
	return e, notice
}

// withCompanions adds what a choice would be pointless without, and returns that too.
func withCompanions(before, e Experiment, edit Edit, chosen Values) (accompanied Experiment, companions Values) {
	companions = Values{}
	was, is := before.initial(), e.initial()
	compares := func(name string) bool { return len(edit.Runs) > 1 && edit.Runs[0][name] != nil }
	if compares("rho") && !slices.ContainsFunc(is, func(s Settings) bool { return s.Beta > 0 }) && chosen["beta"] == nil {
		companions["beta"] = 3.0
	}
	if (compares("level") || compares("target")) && is[0].Noise == "none" && chosen["noise"] == nil {
		companions["noise"], companions["test_noise"] = "gaussian", "gaussian"
	}
	e = e.with(nil, companions)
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

func (s Settings) lacksSigmoid() bool { return s.Beta > 0 && s.Code != "sigmoid" }

// resolveConflicts prefers a remedy that leaves the chosen settings alone, and gives it to every run so
// that the comparison stays fair, unless the run has its own value for it. It notes each in remedied.
func resolveConflicts(e Experiment, chosen, remedied Values) Experiment {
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
	return e
}
