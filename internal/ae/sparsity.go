package ae

import (
	"math"

	"autoencoder-playground/internal/kernel"
)

// A unit that is always off or always on counts as this far from 0 or 1, where KL is infinite.
const meanMargin = 1e-6

// KL is the divergence between coins that show heads with probabilities rho and mean.
func KL(rho, mean float64) float64 {
	return rho*math.Log(rho/mean) + (1-rho)*math.Log((1-rho)/(1-mean))
}

// sparsity returns β Σⱼ KL(ρ ‖ ȳⱼ), where ȳⱼ is unit j's mean over the batch y, and sets pull to its
// derivative with respect to each ȳⱼ. The form is that of Ng's notes, "Sparse autoencoder" (2011).
func sparsity(pull []float32, y Matrix, rho, beta float64) (penalty float64) {
	sums := pull
	clear(sums)
	for i := range y.Rows {
		kernel.Add(sums, y.Row(i))
	}
	for j, sum := range sums {
		mean := max(meanMargin, min(1-meanMargin, float64(sum)/float64(y.Rows)))
		penalty += beta * KL(rho, mean)
		pull[j] = float32(beta * (-rho/mean + (1-rho)/(1-mean)))
	}
	return penalty
}
