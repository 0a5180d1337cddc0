package experiment

import (
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// chunk is how many images are examined at once. Sums are taken chunk by chunk in order, so they do not
// depend on the number of cores.
const chunk = 24

// Examiner shows images to models, under noise that is fixed by the seed.
type Examiner struct {
	Data *Data
	seed ae.Key
}

// Images returns a sample's images, one in each row, and the same under noise.
func (e Examiner) Images(sample Sample, noise Corruption) (clean, noisy ae.Matrix) {
	clean, noisy = kernel.NewMatrix(len(sample.Picks), len(e.Data.Mean)), kernel.NewMatrix(len(sample.Picks), len(e.Data.Mean))
	e.fill(clean, noisy, sample, noise)
	return clean, noisy
}

func (e Examiner) fill(clean, noisy ae.Matrix, sample Sample, noise Corruption) {
	key := e.seed.With(sample.purpose)
	for row, i := range sample.Picks {
		sample.Images.Read(clean.Row(row), i)
		noise.Corrupt(noisy.Row(row), clean.Row(row), sample.Images.Shape, float32(noise.Level), key.With(i))
	}
}

// visitor looks at one chunk of a sample.
type visitor[T any] func(picks []int, clean, noisy ae.Matrix) T

// scan visits a sample on all cores and returns the results in order. Each core gets a visitor of its own.
func scan[T any](e Examiner, sample Sample, noise Corruption, newVisitor func() visitor[T]) []T {
	type desk struct {
		clean, noisy ae.Matrix
		visit        visitor[T]
	}
	chunks := slices.Collect(slices.Chunk(sample.Picks, chunk))
	results, desks := make([]T, len(chunks)), make([]desk, parallel.Workers)
	parallel.For(len(chunks), func(worker, c int) {
		d := &desks[worker]
		if d.visit == nil {
			*d = desk{kernel.NewMatrix(chunk, len(e.Data.Mean)), kernel.NewMatrix(chunk, len(e.Data.Mean)), newVisitor()}
		}
		clean, noisy := d.clean.Slice(0, len(chunks[c])), d.noisy.Slice(0, len(chunks[c]))
		e.fill(clean, noisy, sample.Only(chunks[c]...), noise)
		results[c] = d.visit(chunks[c], clean, noisy)
	})
	return results
}

// Outputs returns a network's outputs for every image of a sample, one in each row.
func (e Examiner) Outputs(network ae.Network, sample Sample, noise Corruption) ae.Matrix {
	outputs := kernel.NewMatrix(len(sample.Picks), network[len(network)-1].Units())
	for c, part := range scan(e, sample, noise, func() visitor[ae.Matrix] {
		pass := network.NewPass(chunk)
		return func(_ []int, _, noisy ae.Matrix) ae.Matrix { return pass.Forward(noisy).Clone() }
	}) {
		copy(outputs.Slice(c*chunk, outputs.Rows).Padded(), part.Padded())
	}
	return outputs
}

// Trained is a model as far as it has been trained.
type Trained struct {
	ae.Model
	Classifies bool // its encoder is learning labels, so its decoder no longer fits
}

// Network is the layers that lead from an image to the model's answer.
func (m Trained) Network() ae.Network {
	if m.Classifies {
		return m.Classify().Learning
	}
	return slices.Concat(m.Encoder, m.Decoder)
}

// Largest returns the index of the largest value: the class that a softmax chooses.
func Largest(values []float32) int { return max(0, slices.Index(values, slices.Max(values))) }

// Measurement is how a model does on a sample. What has no meaning for the model is NaN.
type Measurement struct {
	Error          float64 // the mean of ‖x̂ − x‖²
	Spread         float64 // the mean of ‖x̂ − the mean image‖²
	LabelError     float64 // the fraction misclassified, from clean images
	MeanActivation float64 // of the code
	Dead           int     // code units that are zero for every image
}

// tally is the sums that make a Measurement.
type tally struct {
	Measurement
	active []bool
}

func (e Examiner) measure(models []Trained, sample Sample, noise Corruption) []Measurement {
	if len(models) == 0 {
		return nil
	}
	chunks := scan(e, sample, noise, func() visitor[[]tally] {
		passes, scratch := make([]*ae.Pass, len(models)), make([]float32, len(e.Data.Mean))
		for m, model := range models {
			passes[m] = model.Network().NewPass(chunk)
		}
		return func(picks []int, clean, noisy ae.Matrix) []tally {
			tallies := make([]tally, len(models))
			for m, model := range models {
				if model.Classifies {
					tallies[m].addMistakes(passes[m].Forward(clean), picks, sample.Images.Labels)
				} else {
					tallies[m].addErrors(passes[m].Forward(noisy), clean, e.Data.Mean, scratch)
				}
				tallies[m].addCodes(passes[m].Output(len(model.Encoder)-1).Slice(0, len(picks)))
			}
			return tallies
		}
	})
	results := make([]Measurement, len(models))
	for m, model := range models {
		r, n := &results[m], float64(len(sample.Picks))
		for _, tallies := range chunks {
			t := tallies[m]
			*r = Measurement{r.Error + t.Error/n, r.Spread + t.Spread/n, r.LabelError + t.LabelError, r.MeanActivation + t.MeanActivation/n, 0}
		}
		for unit := range chunks[0][m].active {
			if !slices.ContainsFunc(chunks, func(tallies []tally) bool { return tallies[m].active[unit] }) {
				r.Dead++
			}
		}
		r.LabelError /= n
		if model.Classifies {
			r.Error, r.Spread = math.NaN(), math.NaN()
		} else {
			r.LabelError = math.NaN()
		}
	}
	return results
}

func (t *tally) addErrors(answers, clean ae.Matrix, mean, scratch []float32) {
	for i := range answers.Rows {
		t.Error += float64(kernel.Difference(scratch, answers.Row(i), clean.Row(i)))
		t.Spread += float64(kernel.Difference(scratch, answers.Row(i), mean))
	}
}

func (t *tally) addMistakes(answers ae.Matrix, picks []int, labels []byte) {
	for row, i := range picks {
		if Largest(answers.Row(row)) != int(labels[i]) {
			t.LabelError++
		}
	}
}

func (t *tally) addCodes(codes ae.Matrix) {
	sums := make([]float32, codes.Cols)
	for i := range codes.Rows {
		kernel.Add(sums, codes.Row(i))
	}
	t.active = make([]bool, codes.Cols)
	for unit, sum := range sums {
		t.MeanActivation += float64(sum) / float64(codes.Cols)
		t.active[unit] = sum != 0
	}
}
