package ae

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"autoencoder-playground/internal/kernel"
)

func TestGradientsOfToldAndVariationalModels(t *testing.T) {
	for seed := range 24 {
		a := randomConvolutional(Key(seed), 2)
		a.Layers, a.Tied, a.Told, a.Points = [][]int{nil, {3}, {4, 2}}[seed%3], false, seed%4 < 3, seed%8 == 0
		if a.Variational = seed%4 > 0; a.Variational {
			a.Code = Linear
		}
		if seed >= 12 && a.Layers != nil {
			a.Conv, a.Strides, a.Skips = nil, nil, false
		}
		t.Run(fmt.Sprint(a.Shape, a.Conv, a.Layers, a.Told, a.Variational), func(t *testing.T) {
			t.Parallel()
			checkGradient(t, a, weights{rho: 0.1, decay: 0.1, kl: 0.6}, func(m Model) Task { return m.Reconstruct(Squared) })
			for l, model := 0, a.Start(nil, 1); l < model.Depth(); l++ {
				for _, decoder := range []bool{false, true} {
					if f := model.Filters(l, decoder); f.Rows != model.Encoder[l].Maps().Channels || f.Cols != a.Shape.Pixels() {
						t.Errorf("block %d has %d filters of %d pixels", l, f.Rows, f.Cols)
					}
				}
			}
		})
	}
}

func TestAModelAtALevelAnswersAsTrainingDoesThere(t *testing.T) {
	for seed := range 10 {
		a := randomConvolutional(Key(seed), 4)
		a.Tied, a.Told = false, true
		model, x := a.Start(nil, 1), uniformMatrix(1, a.Shape.Pixels(), 2)
		pass := model.Network().NewPass(1)
		pass.step.Levels = []float32{0.7}
		want, told := pass.Forward(x).Row(0), model.At(0.7)
		for _, same := range []Model{told, told.Clone(), told.Resized(a.Shape.Width, a.Shape.Height)} {
			if got := same.Network().Apply(x).Row(0); !slices.Equal(got, want) {
				t.Fatalf("%+v answers %v, want %v", a, got, want)
			}
		}
	}
}

// Trained on two points, it should land on each of them as often as it saw it, and seldom between.
func TestDiffusionDrawsFromWhatItLearned(t *testing.T) {
	const batch, level, steps = 128, 0.6, 600
	model := Architecture{Shape: row(1), Layers: []int{32, 32}, Hidden: SiLU, Code: SiLU, Output: Linear, Told: true, Points: true}.Start([]float32{0.5}, 1)
	trainer, clean, noisy := NewTrainer(model.Reconstruct(Squared), Adam, batch), kernel.NewMatrix(batch, 1), kernel.NewMatrix(batch, 1)
	levels := make([]float32, batch)
	for step := range steps {
		for i := range batch {
			key := Key(step).With(i)
			clean.Row(i)[0], levels[i] = 0.25+0.5*float32(i%2), level*key.Uniform()
			kernel.Gaussian(noisy.Row(i), clean.Row(i), uint64(key.With(1)), levels[i])
		}
		trainer.Cost(noisy, clean, Step{Levels: levels})
		trainer.Descend(0.02 * (1 - float64(step)/steps))
	}
	x := kernel.NewMatrix(400, 1)
	for i := range x.Rows {
		kernel.Gaussian(x.Row(i), []float32{0.5}, uint64(Key(9).With(i)), level)
	}
	for range model.Diffuse(x, level, 30) {
		continue
	}
	var misses, high []float64
	for i := range x.Rows {
		at := float64(x.Row(i)[0])
		misses, high = append(misses, math.Abs(math.Abs(at-0.5)-0.25)), append(high, math.Round(at))
	}
	if miss, share := stat.Mean(misses, nil), stat.Mean(high, nil); miss > 0.02 || math.Abs(share-0.5) > 0.1 {
		t.Errorf("samples miss by %.3f on average, and %.2f of them are the higher point", miss, share)
	}
}
