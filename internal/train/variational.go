package train

import (
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/kernel"
)

// Posterior is the Gaussians that a variational run gives some images, with a row for each image and a column for each unit.
type Posterior struct {
	Mean, Deviation ae.Matrix
	KL              []float64 // each unit's mean divergence from the prior, in nats; near 0 if it has collapsed to that
}

// Posterior encodes a sample with a variational run.
func (s *Snapshot) Posterior(run Run, sample Sample, noise config.Corruption) Posterior {
	layers, sampler := run.Model.Posterior()
	both, units := s.Outputs(layers, sample, noise), sampler.Outputs()
	p := Posterior{kernel.NewMatrix(both.Rows, units), kernel.NewMatrix(both.Rows, units), make([]float64, units)}
	for i := range both.Rows {
		for j, row := 0, both.Row(i); j < units; j++ {
			mean, logVariance := sampler.Places(j)
			p.Mean.Row(i)[j], p.Deviation.Row(i)[j] = row[mean], float32(math.Exp(float64(row[logVariance]/2)))
			p.KL[j] += float64(sampler.KL(row, j)) / float64(both.Rows)
		}
	}
	return p
}

// Cost is what a variational run's training lowers, on a sample under the run's own noise. Each code is sampled once.
func (s *Snapshot) Cost(run Run, sample Sample) ae.Cost {
	trainer, noise := ae.NewTrainer(run.Task(run.Phase, run.Whole.Clone()), ae.SGD, run.BatchSize()), run.Corruption()
	trainer.SetPenalties(run.Penalties()...)
	var sum CostSum
	for picks := range slices.Chunk(sample.Picks, run.BatchSize()) {
		batch := sample.Only(picks...)
		clean, noisy := s.Evaluator.Images(batch, noise)
		step := ae.Step{Progress: 1, Levels: s.levels(batch, noise), Key: s.Seed.With(forTestCodes).With(picks[0]) | 1}
		sum.add(trainer.Cost(noisy, s.targets(run.Target, clean, noisy, batch, noise), step), float64(len(picks)))
	}
	return *sum.mean()
}
