package config

import "autoencoder-playground/internal/ae"

// size adds up some runs, with the values of a whole batch.
func size(runs []Settings) (all ae.Size) {
	for _, s := range runs {
		one := s.Architecture().Model().Size()
		all.Weights, all.Products, all.Values = all.Weights+one.Weights, all.Products+one.Products, all.Values+s.BatchSize()*one.Values
	}
	return all
}

// Size is what all the runs take together, with the values of a whole batch.
func (e Experiment) Size() ae.Size { return size(e.initial()) }

// WeightBytes is the size of one copy of all runs' weights.
func (e Experiment) WeightBytes() int { return 4 * e.Size().Weights }

// Work estimates how long the experiment takes to train, as its multiplications on the way forward.
func (e Experiment) Work() (work float64) {
	for _, s := range e.initial() {
		work += float64(size([]Settings{s}).Products) * float64(s.TotalEpochs()) * float64(s.TrainSize)
	}
	return work
}
