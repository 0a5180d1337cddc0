package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"autoencoder-playground/internal/dataset"
)

// conflict is a mix of settings that has no meaning, with the ways out of it, best first.
type conflict struct {
	problem  string
	remedies []Values
}

func found(problem string, remedies ...Values) *conflict { return &conflict{problem, remedies} }

var asTheyAre = Values{"size": nil, "invert": false, "transpose": false, "contrast": nil}

// conflict returns the first thing that is wrong with a run's settings, or nil.
func (s Settings) conflict() *conflict {
	if c := cmp.Or(s.convConflict(), s.toldConflict(), s.variationalConflict(), s.classesConflict()); c != nil {
		return c
	}
	switch source := s.Source(); {
	case source.Own == nil && (s.Size > 0 || s.Invert || s.Transpose):
		return found(`"size", "invert" and "transpose" are for your own images, and not for a built-in "dataset"`, asTheyAre)
	case !source.OwnPhoto() && s.Contrast != "":
		return found(`"contrast" is for the patches of your own photograph, and not for this "dataset"`, Values{"contrast": nil})
	case s.Patch > dataset.MaxNormalised && source.Name == "photos":
		return found(fmt.Sprintf(`"patch" may be %d at most for "photos"; "scenes" has larger ones`, dataset.MaxNormalised), Values{"patch": dataset.MaxNormalised})
	case s.Patch > dataset.MaxNormalised && s.Contrast == "normalised":
		return found(fmt.Sprintf(`"patch" may be %d at most with a normalised "contrast"`, dataset.MaxNormalised), Values{"patch": dataset.MaxNormalised}, Values{"contrast": "kept"})
	case s.Holdout >= source.Count:
		return found(fmt.Sprintf(`"holdout" must be below the %d training images of %s`, source.Count, source.Label), Values{"holdout": 0})
	case s.TrainSize > s.Available():
		return found(fmt.Sprintf(`"train_size" may be %d at most with this data`, s.Available()), Values{"train_size": nil})
	case s.Labels > 0 && len(source.Classes) == 0:
		return found(fmt.Sprintf(`"labels" must be 0, since the data set %q has none`, source.Label), Values{"labels": 0})
	case s.Labels > s.TrainSize:
		return found(fmt.Sprintf(`"labels" may be %d at most, the number of training images`, s.TrainSize), Values{"labels": s.TrainSize})
	case s.Level > 1 && s.Corruption().hitsPixels():
		return found(fmt.Sprintf(`"level" is a fraction of the pixels for %s noise, so it may be 1 at most`, s.Noise), Values{"level": 0.5})
	case s.TestLevel > 1 && s.TestCorruption().hitsPixels():
		return found(fmt.Sprintf(`"test_level" is a fraction of the pixels for %s noise, so it may be 1 at most`, s.TestNoise), Values{"test_level": 0.5})
	case s.Loss == "cross-entropy" && s.Output != "sigmoid":
		return found(`"loss" cannot be cross-entropy with a linear "output", which leaves [0, 1]`, Values{"output": "sigmoid"}, Values{"loss": "squared"})
	case s.Loss == "cross-entropy" && s.Target != "clean" && s.Corruption().Additive:
		return found(`"loss" cannot be cross-entropy when the "target" is a copy that Gaussian "noise" takes out of [0, 1]`, Values{"loss": "squared"}, Values{"target": "clean"})
	case s.lacksSigmoid():
		return found(`"beta" needs a sigmoid code, whose mean lies between 0 and 1; set "hidden" or "code" to "sigmoid"`, Values{"beta": 0.0}, Values{"code": "sigmoid"})
	}
	return nil
}

// check refuses conflicts at any step, and experiments that are too large.
func (e Experiment) check() error {
	runs := e.initial()
	if err := checkRuns(runs); err != nil {
		return err
	}
	for i, change := range e.Changes {
		sampled := sampledCodes(runs)
		if change.apply(runs); !slices.Equal(sampled, sampledCodes(runs)) {
			return fmt.Errorf(`changes, at step %d: "variational" cannot go to or from 0 during training, since that changes the layers`, change.Step)
		}
		if i+1 < len(e.Changes) && e.Changes[i+1].Step == change.Step {
			continue
		}
		if err := checkRuns(runs); err != nil {
			return fmt.Errorf("changes, at step %d: %w", change.Step, err)
		}
	}
	return checkSize(runs)
}

func checkRuns(runs []Settings) error {
	for i, s := range runs {
		if c := s.conflict(); c != nil && len(runs) > 1 {
			return fmt.Errorf("runs[%d]: %s", i, c.problem)
		} else if c != nil {
			return fmt.Errorf("%s", c.problem)
		}
	}
	return nil
}

func sortedNames[T any](named map[string]T) []string { return slices.Sorted(maps.Keys(named)) }
