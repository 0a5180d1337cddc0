package config

import (
	"fmt"
	"slices"

	"autoencoder-playground/internal/ae"
)

// size adds up some runs on all their seeds, with the values of a whole batch.
func size(runs []Settings) (all ae.Size) {
	for _, s := range runs {
		model := s.Architecture().Model()
		one := model.Size()
		if model.Classifies() && len(s.Layers) == 0 { // on feature maps, the softmax may be most of the model
			one.Weights += model.Softmax[0].Weights().Size()
		}
		all.Weights += s.Repeats * one.Weights
		all.Products += s.Repeats * one.Products
		all.Values += s.Repeats * s.BatchSize() * one.Values
	}
	return all
}

func checkSize(runs []Settings) error {
	network := `"layers"`
	if slices.ContainsFunc(runs, Settings.convolves) {
		network = `"conv" and "layers"`
	}
	if runs[0].Repeats > 1 {
		network += ` with their "repeats"`
	}
	switch all := size(runs); {
	case all.Weights > MaxWeights:
		return fmt.Errorf(`%s come to %d weights in all runs, and the limit is %d`, network, all.Weights, MaxWeights)
	case checkMaps(runs) != nil:
		return checkMaps(runs)
	case all.Values > MaxActivations:
		return fmt.Errorf(`"batch" is too large for these %s: a step would hold %d values, and the limit is %d`, network, all.Values, MaxActivations)
	}
	return nil
}

// checkMaps has the limits that only convolutions can reach.
func checkMaps(runs []Settings) error {
	const remedy = `; use fewer channels, "strides" of 2 or smaller images`
	switch all := size(runs); {
	case all.Values/runs[0].BatchSize() > MaxImageValues:
		return fmt.Errorf(`"conv" makes maps of %d values for one image in all runs, and the limit is %d`+remedy, all.Values/runs[0].BatchSize(), MaxImageValues)
	case all.Products > MaxProducts:
		return fmt.Errorf(`"conv" takes %d multiplications for one image in all runs, and the limit is %d`+remedy, all.Products, MaxProducts)
	}
	return nil
}

// Size is what all the runs take together, with the values of a whole batch.
func (e Experiment) Size() ae.Size { return size(e.initial()) }

// WeightBytes is the size of one copy of all runs' weights, on one seed.
func (e Experiment) WeightBytes() int { return 4 * e.Size().Weights / e.Top["repeats"].(int) }

// Work estimates how long the experiment takes to train, as its multiplications on the way forward.
func (e Experiment) Work() (work float64) {
	for _, s := range e.initial() {
		work += float64(size([]Settings{s}).Products) * float64(s.TotalEpochs()) * float64(s.TrainSize)
	}
	return work
}
