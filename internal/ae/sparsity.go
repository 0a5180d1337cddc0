package ae

import (
	"math"

	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
)

// Sparsity is β Σⱼ KL(ρ ‖ z̄ⱼ), where z̄ⱼ is unit j's mean over the batch. The form is that of Ng's notes,
// "Sparse autoencoder" (2011).
type Sparsity struct {
	Rho, Beta float64
	pull      []float32 // its derivative with respect to each z̄ⱼ
}

// KL is the divergence between coins that show heads with probabilities rho and mean.
func KL(rho, mean float64) float64 {
	return rho*math.Log(rho/mean) + (1-rho)*math.Log((1-rho)/(1-mean))
}

func (s *Sparsity) Name() string { return "sparsity" }

func (s *Sparsity) Formula() string {
	return Number(s.Beta) + ` \sum_j \mathrm{KL}(` + Number(s.Rho) + ` \,\|\, \meancode_j)`
}

// Applies to a sigmoid code alone, since a mean must lie between 0 and 1.
func (s *Sparsity) Applies(task Task) bool {
	return task.Decodes() && task.Encoder[len(task.Encoder)-1].Activation() == Sigmoid
}

func (s *Sparsity) Measure(_ *Trainer, z Matrix) (penalty float64) {
	const margin = 1e-6 // from 0 and 1, where KL is infinite
	if s.pull == nil {
		s.pull = make([]float32, z.Cols)
	}
	sums := s.pull
	clear(sums)
	for i := range z.Rows {
		kernel.Add(sums, z.Row(i))
	}
	for j, sum := range sums {
		mean := max(margin, min(1-margin, float64(sum)/float64(z.Rows)))
		penalty += s.Beta * KL(s.Rho, mean)
		s.pull[j] = float32(s.Beta * (-s.Rho/mean + (1-s.Rho)/(1-mean)))
	}
	return penalty
}

func (s *Sparsity) Backward(dz, _ Matrix) {
	for i := range dz.Rows {
		kernel.Add(dz.Row(i), s.pull)
	}
}

func (s *Sparsity) Gradient(*engine.Gradient) {}
