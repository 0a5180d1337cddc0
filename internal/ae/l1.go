package ae

import (
	"math"

	"autoencoder-playground/internal/engine"
)

// L1 is Weight × Σⱼ |zⱼ| ‖vⱼ‖ for each image, where vⱼ is what unit j adds in the decoder's first layer. Without
// the lengths, the code could shrink and the decoder grow to dodge it.
type L1 struct {
	Weight          float64
	v               Parameter
	lengths, scales []float32 // ‖vⱼ‖, and Weight × Σ |zⱼ| / ‖vⱼ‖ over the batch
}

func (l *L1) Name() string { return "l1" }

func (l *L1) Formula() string {
	return `\frac{` + Number(l.Weight) + `}{B} \sum \sum_j |\code_j| \, \|\part{decoder-row}{v_j}\|`
}

// Applies to a dense code, whose units each have a row of their own.
func (l *L1) Applies(task Task) bool { return task.Decodes() && find[Dense](task.Decoder[0]) >= 0 }

func (l *L1) Measure(t *Trainer, z Matrix) (penalty float64) {
	if l.lengths == nil {
		l.v, l.lengths, l.scales = t.task.Decoder[0].Weights().T(), make([]float32, z.Cols), make([]float32, z.Cols)
	}
	sums := l.scales
	clear(sums)
	for i := range z.Rows {
		for j, value := range z.Row(i) {
			sums[j] += math.Float32frombits(math.Float32bits(value) &^ signBit)
		}
	}
	l.v.RowSquares(l.lengths)
	for j, square := range l.lengths {
		length := math.Sqrt(float64(square))
		penalty += l.Weight * float64(sums[j]) * length / float64(z.Rows)
		l.lengths[j], l.scales[j] = float32(length), float32(l.Weight*float64(sums[j])/max(1e-12, length))
	}
	return penalty
}

const signBit = 1 << 31

// Backward is Weight × sign(zⱼ) ‖vⱼ‖.
func (l *L1) Backward(dz, z Matrix) {
	for i := range z.Rows {
		row := dz.Row(i)
		for j, value := range z.Row(i) {
			if value > 0 {
				row[j] += float32(l.Weight) * l.lengths[j]
			} else if value < 0 {
				row[j] -= float32(l.Weight) * l.lengths[j]
			}
		}
	}
}

// Gradient is Weight × the mean |zⱼ| × vⱼ / ‖vⱼ‖.
func (l *L1) Gradient(g *engine.Gradient) { g.AddScaledRows(l.v, l.scales) }
