package experiment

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

// CodeSize is the width of the run's bottleneck.
func (s Settings) CodeSize() int { return s.Layers[len(s.Layers)-1] }

func (s Settings) batchSize() int { return min(s.Batch, s.TrainSize) }

// stepsPerEpoch counts a short last batch, so that an epoch is exactly the training set.
func (s Settings) stepsPerEpoch() int { return (s.TrainSize + s.Batch - 1) / s.Batch }
