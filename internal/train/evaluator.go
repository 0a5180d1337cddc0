package train

import (
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// chunkFor is how many images are evaluated at once. Sums are taken chunk by chunk in order, so they do not
// depend on the number of cores.
func chunkFor(networks ...ae.Network) int {
	chunk := 24
	for _, network := range networks {
		chunk = min(chunk, network.AtOnce())
	}
	return chunk
}

// Evaluator shows images to models, under noise that is fixed by the seed. It tells each image's σ to those that are told.
type Evaluator struct {
	Data *Data
	Seed ae.Key
}

// Images returns a sample's images, one in each row, and the same under noise.
func (e Evaluator) Images(sample Sample, noise config.Corruption) (clean, noisy ae.Matrix) {
	clean, noisy = kernel.NewMatrix(len(sample.Picks), len(e.Data.Mean)), kernel.NewMatrix(len(sample.Picks), len(e.Data.Mean))
	e.fill(clean, noisy, sample, noise)
	return clean, noisy
}

func (e Evaluator) fill(clean, noisy ae.Matrix, sample Sample, noise config.Corruption) {
	key := e.Seed.With(sample.purpose)
	for row, i := range sample.Picks {
		sample.Images.Read(clean.Row(row), i)
		shiftRight(clean.Row(row), sample.Images.Shape, sample.shift)
		noise.Apply(noisy.Row(row), clean.Row(row), sample.Images.Shape, key.With(i))
	}
}

// levels returns the σ of the Gaussian noise on each of a sample's images.
func (e Evaluator) levels(sample Sample, noise config.Corruption) []float32 {
	levels := make([]float32, len(sample.Picks))
	for row, i := range sample.Picks {
		levels[row] = noise.Sigma(e.Seed.With(sample.purpose).With(i))
	}
	return levels
}

// targets returns what a value of "target" names, for a sample with these images.
func (e Evaluator) targets(aim string, clean, noisy ae.Matrix, sample Sample, noise config.Corruption) ae.Matrix {
	switch aim {
	case "input":
		return noisy
	case "twin":
		twins := kernel.NewMatrix(clean.Rows, clean.Cols)
		for row, i := range sample.Picks {
			noise.Twin(twins.Row(row), clean.Row(row), sample.Images.Shape, e.Seed.With(sample.purpose).With(i))
		}
		return twins
	}
	return clean
}

// visitor looks at one chunk of a sample, which starts at the first place.
type visitor[T any] func(first int, clean, noisy ae.Matrix) T

// scan visits a sample on all cores and returns the results in order. Each core gets a visitor of its own.
func scan[T any](e Evaluator, sample Sample, noise config.Corruption, chunk int, newVisitor func() visitor[T]) []T {
	type buffers struct {
		clean, noisy ae.Matrix
		visit        visitor[T]
	}
	chunks := slices.Collect(slices.Chunk(sample.Picks, chunk))
	results, rooms := make([]T, len(chunks)), make([]buffers, parallel.Workers)
	parallel.For(len(chunks), func(worker, c int) {
		d := &rooms[worker]
		if d.visit == nil {
			*d = buffers{kernel.NewMatrix(chunk, len(e.Data.Mean)), kernel.NewMatrix(chunk, len(e.Data.Mean)), newVisitor()}
		}
		clean, noisy := d.clean.Slice(0, len(chunks[c])), d.noisy.Slice(0, len(chunks[c]))
		e.fill(clean, noisy, sample.Only(chunks[c]...), noise)
		results[c] = d.visit(c*chunk, clean, noisy)
	})
	return results
}

// Outputs returns a network's outputs for every image of a sample, one in each row.
func (e Evaluator) Outputs(network ae.Network, sample Sample, noise config.Corruption) ae.Matrix {
	outputs, chunk := kernel.NewMatrix(len(sample.Picks), network.Outputs()), chunkFor(network)
	levels := e.levels(sample, noise)
	scan(e, sample, noise, chunk, func() visitor[int] {
		pass := network.NewPass(chunk)
		return func(first int, _, noisy ae.Matrix) int {
			pass.Tell(levels[first:])
			return copy(outputs.Slice(first, outputs.Rows).Padded(), pass.Forward(noisy).Padded())
		}
	})
	return outputs
}

// Denoiser returns a function that answers batches of up to the given size. Each goroutine makes its own.
type Denoiser func(batch int) func(noisy ae.Matrix) ae.Matrix

// DenoiserOf is a network as a Denoiser.
func DenoiserOf(network ae.Network) Denoiser {
	return func(batch int) func(ae.Matrix) ae.Matrix { return network.NewPass(batch).Forward }
}

// MeanError returns a denoiser's mean ‖x̂ − x‖².
func (e Evaluator) MeanError(d Denoiser, sample Sample, noise config.Corruption) (mean float64) {
	chunk := chunkFor()
	for _, t := range scan(e, sample, noise, chunk, func() visitor[tally] {
		answer, scratch := d(chunk), make([]float32, len(e.Data.Mean))
		return func(_ int, clean, noisy ae.Matrix) (t tally) {
			t.addErrors(answer(noisy), clean, e.Data.Mean, scratch)
			return t
		}
	}) {
		mean += t.Error / float64(len(sample.Picks))
	}
	return mean
}

// Errors returns a model's ‖x̂ − x‖² for each image of a sample.
func (e Evaluator) Errors(model ae.Model, sample Sample, noise config.Corruption) []float64 {
	chunk, levels := chunkFor(model.Network()), e.levels(sample, noise)
	return slices.Concat(scan(e, sample, noise, chunk, func() visitor[[]float64] {
		pass := model.Network().NewPass(chunk)
		return func(first int, clean, noisy ae.Matrix) (errors []float64) {
			pass.Tell(levels[first:])
			answers := pass.Forward(noisy)
			for i := range answers.Rows {
				errors = append(errors, float64(kernel.Difference(answers.Row(i), answers.Row(i), clean.Row(i))))
			}
			return errors
		}
	})...)
}

// PhotoKey is that of the noise on the data's whole photograph.
func (e Evaluator) PhotoKey() ae.Key { return e.Seed.With(forTestNoise).With(-1) }

// Largest returns the index of the largest value: the class that a softmax chooses.
func Largest(values []float32) int { return max(0, slices.Index(values, slices.Max(values))) }

// tally is the sums that make a Measurement.
type tally struct {
	Measurement
	active []bool
}

// Measure scores some models on the same images.
func (e Evaluator) Measure(models []ae.Model, sample Sample, noise config.Corruption) []Measurement {
	return e.measure(models, sample, noise, "clean")
}

// measure takes the errors from what a value of "target" names.
func (e Evaluator) measure(models []ae.Model, sample Sample, noise config.Corruption, aim string) []Measurement {
	if len(models) == 0 {
		return nil
	}
	var networks []ae.Network
	for _, model := range models {
		networks = append(networks, model.Network())
	}
	chunk, levels := chunkFor(networks...), e.levels(sample, noise)
	chunks := scan(e, sample, noise, chunk, func() visitor[[]tally] {
		passes, scratch := make([]*ae.Pass, len(models)), make([]float32, len(e.Data.Mean))
		for m, network := range networks {
			passes[m] = network.NewPass(chunk)
		}
		return func(first int, clean, noisy ae.Matrix) []tally {
			tallies, picks := make([]tally, len(models)), sample.Picks[first:][:clean.Rows]
			target := e.targets(aim, clean, noisy, sample.Only(picks...), noise)
			for m, model := range models {
				passes[m].Tell(levels[first:])
				if !model.Decodes() {
					tallies[m].addMistakes(passes[m].Forward(clean), picks, sample.Images.Labels)
				} else {
					tallies[m].addErrors(passes[m].Forward(noisy), target, e.Data.Mean, scratch)
				}
				tallies[m].addCodes(passes[m].Output(len(model.Encode())).Slice(0, len(picks)), model.CodeUnits())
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
		if !model.Decodes() {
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

func (t *tally) addCodes(codes ae.Matrix, units int) {
	sums := make([]float32, codes.Cols)
	for i := range codes.Rows {
		kernel.Add(sums, codes.Row(i))
	}
	t.active = make([]bool, units)
	for j, sum := range sums {
		t.MeanActivation += float64(sum) / float64(codes.Cols)
		t.active[j%units] = t.active[j%units] || sum != 0
	}
}
