package experiment

import (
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

var asTheyAre = Values{"size": nil, "invert": false, "transpose": false}

// conflict returns the first thing that is wrong with a run's settings, or nil.
func (s Settings) conflict() *conflict {
	source, found := s.Source(), func(problem string, remedies ...Values) *conflict { return &conflict{problem, remedies} }
	switch {
	case source.Own == nil && (s.Size > 0 || s.Invert || s.Transpose):
		return found(`"size", "invert" and "transpose" are for your own images, and not for a built-in "dataset"`, asTheyAre)
	case s.Holdout >= source.Count:
		return found(fmt.Sprintf(`"holdout" must be below the %d training images of %s`, source.Count, source.Label), Values{"holdout": 0})
	case s.TrainSize > source.Count-s.Holdout:
		return found(fmt.Sprintf(`"train_size" may be %d at most with this data`, source.Count-s.Holdout), Values{"train_size": nil})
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
	case s.Loss == "cross-entropy" && s.Target == "input" && s.Corruption().Additive:
		return found(`"loss" cannot be cross-entropy when the "target" is an input that Gaussian "noise" takes out of [0, 1]`, Values{"loss": "squared"}, Values{"target": "clean"})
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
		change.apply(runs)
		if i+1 < len(e.Changes) && e.Changes[i+1].Step == change.Step {
			continue
		}
		if err := checkRuns(runs); err != nil {
			return fmt.Errorf("changes, at step %d: %w", change.Step, err)
		}
	}
	switch weights, activations := size(runs); {
	case weights > MaxWeights:
		return fmt.Errorf(`"layers" come to %d weights in all runs, and the limit is %d`, weights, MaxWeights)
	case activations > MaxActivations:
		return fmt.Errorf(`"batch" is too large for these "layers": a step would hold %d values, and the limit is %d`, activations, MaxActivations)
	}
	return nil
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

func size(runs []Settings) (weights, activations int) {
	for _, s := range runs {
		inputs := s.Shape().Pixels()
		for _, units := range s.Layers {
			weights += inputs * units
			if !s.Tied {
				weights += inputs * units
			}
			activations += s.batchSize() * (inputs + units)
			inputs = units
		}
	}
	return weights, activations
}

// Bytes estimates the memory that training the experiment takes.
func (e Experiment) Bytes() int {
	const perWeight, perActivation, perRun = 4 * 7, 4 * 4, 1 << 19 // copies of float32, and scratch
	weights, activations := size(e.initial())
	return perWeight*weights + perActivation*activations + perRun*len(e.Runs)
}

// WeightBytes is the size of one copy of all runs' weights.
func (e Experiment) WeightBytes() int {
	weights, _ := size(e.initial())
	return 4 * weights
}

// Work estimates how long the experiment takes to train, as its weights times the images that each sees.
func (e Experiment) Work() (work float64) {
	for _, s := range e.initial() {
		s.Tied = true // which saves no arithmetic
		weights, _ := size([]Settings{s})
		work += float64(weights) * float64(s.TotalEpochs()) * float64(s.TrainSize)
	}
	return work
}

// Source describes the run's data set.
func (s Settings) Source() *dataset.Source { return s.source }

// Options says how the run's images are prepared, and leaves out what its data set does not use.
func (s Settings) Options() dataset.Options {
	options := s.allOptions()
	if s.source.Patches {
		options.Size = 0
	} else {
		options.Patch = 0
	}
	return options
}

func (s Settings) allOptions() dataset.Options {
	return dataset.Options{Patch: s.Patch, Size: s.Size, Invert: s.Invert, Transpose: s.Transpose}
}

// Shape is the shape of the run's images.
func (s Settings) Shape() dataset.Shape { return s.source.Shape(s.Options()) }

// CodeSize is the width of the run's bottleneck.
func (s Settings) CodeSize() int { return s.Layers[len(s.Layers)-1] }

func (s Settings) batchSize() int { return min(s.Batch, s.TrainSize) }

// stepsPerEpoch counts a short last batch, so that an epoch is exactly the training set.
func (s Settings) stepsPerEpoch() int { return (s.TrainSize + s.Batch - 1) / s.Batch }

func sortedNames[T any](named map[string]T) []string { return slices.Sorted(maps.Keys(named)) }
