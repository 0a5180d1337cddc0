package config

import (
	"maps"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/dataset"
)

// Architecture is the run's network.
func (s Settings) Architecture() ae.Architecture {
	a := ae.Architecture{
		Shape: s.Shape(), Conv: s.Conv, Strides: s.Strides, Skips: s.Skips, Layers: s.Layers, Tied: s.Tied, TopK: s.TopK,
		Told: s.Told, Level: ae.Untold, Points: s.source.Points, Variational: s.Variational > 0,
		Hidden: activations.named[s.Hidden], Code: activations.named[s.Code], Output: activations.named[s.Output],
		Centred: s.TopK > 0 || s.L1 > 0, // or a sparse code would spend its few units on the mean image
	}
	if s.Labels > 0 {
		a.Classes = len(s.source.Classes)
	}
	return a
}

// depth counts the encoder's blocks.
func (s Settings) depth() int { return len(s.Conv) + len(s.Layers) }

// Penalties returns the terms that the run adds to its loss, each made anew.
func (s Settings) Penalties() (penalties []ae.Penalty) {
	if s.Beta > 0 {
		penalties = append(penalties, &ae.Sparsity{Rho: s.Rho, Beta: s.Beta})
	}
	if s.L1 > 0 {
		penalties = append(penalties, &ae.L1{Weight: s.L1})
	}
	if s.Variational > 0 {
		penalties = append(penalties, &ae.Variational{Weight: s.Variational})
	}
	if s.Decay > 0 {
		penalties = append(penalties, ae.Decay{Lambda: s.Decay})
	}
	return penalties
}

// Sparse reports whether anything pushes most of the run's code towards 0.
func (s Settings) Sparse() bool { return s.Beta > 0 || s.L1 > 0 || s.TopK > 0 }

// Reconstructs reports whether any phase of the run learns to.
func (s Settings) Reconstructs() bool { return s.Labels == 0 || s.Pretrain > 0 }

// Rule is the run's optimizer.
func (s Settings) Rule() *ae.Optimizer { return optimizers.named[s.Optimizer] }

// RateAt is the learning rate at a fraction of a phase.
func (s Settings) RateAt(progress float64) float64 {
	return s.Rate * schedules.named[s.Schedule].Factor(progress)
}

// AsTrained returns the settings that a run's weights came from, with the present ones that do not steer training.
func (s Settings) AsTrained(trained Settings) Settings {
	trained.Name, trained.Epochs, trained.TestNoise, trained.TestLevel = s.Name, s.Epochs, s.TestNoise, s.TestLevel
	return trained
}

// Untried returns the values of next that would train other weights than s has.
func (s Settings) Untried(next Settings) Values {
	values := next.AsTrained(s).Differences(next)
	maps.DeleteFunc(values, func(name string, _ any) bool { return s.prerequisite(name) != nil && next.prerequisite(name) != nil })
	return values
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
	options.Plain = options.Plain && s.source.OwnPhoto()
	return options
}

func (s Settings) allOptions() dataset.Options {
	return dataset.Options{Patch: s.Patch, Size: s.Size, Invert: s.Invert, Transpose: s.Transpose, Plain: s.Contrast == "kept"}
}

// PlainPatches reports whether the run's images are patches of photographs as they are.
func (s Settings) PlainPatches() bool { return s.source.Name == "scenes" || s.Options().Plain }

// Shape is the shape of the run's images.
func (s Settings) Shape() dataset.Shape { return s.source.Shape(s.Options()) }

// Irrelevant names the settings that mean nothing with a data set.
func Irrelevant(source *dataset.Source) []string {
	own := source.Own != nil
	relevant := map[string]bool{
		"patch": source.Patches, "size": own && !source.Patches, "invert": own, "transpose": own, "contrast": source.OwnPhoto(),
		"labels": len(source.Classes) > 0, "classes": len(source.Classes) > 0, "conv": !source.Points, "strides": !source.Points, "skips": !source.Points,
	}
	names := []string{}
	for _, name := range sortedNames(relevant) {
		if !relevant[name] {
			names = append(names, name)
		}
	}
	return names
}

// BatchSize is the number of images in a whole batch.
func (s Settings) BatchSize() int { return min(s.Batch, s.TrainSize) }

// StepsPerEpoch counts a short last batch, so that an epoch is exactly the training set.
func (s Settings) StepsPerEpoch() int { return (s.TrainSize + s.Batch - 1) / s.Batch }

// TotalSteps counts the steps of every phase.
func (s Settings) TotalSteps() int { return s.TotalEpochs() * s.StepsPerEpoch() }

// Images counts the images of the first so many steps of a run, or of a phase.
func (s Settings) Images(steps int) int {
	return steps/s.StepsPerEpoch()*s.TrainSize + steps%s.StepsPerEpoch()*s.Batch
}

// Epoch converts a count of steps to epochs.
func (s Settings) Epoch(steps int) float64 { return float64(s.Images(steps)) / float64(s.TrainSize) }
