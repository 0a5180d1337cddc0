package denoise

import (
	"fmt"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/baseline"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
)

// Filter returns the member of a family that cleans an input best, going by samples from all over it. The noise is the
// added one, or else an estimate. Colour gets the same help as with a network, and a width of its own.
func Filter(family baseline.Family, in Input, noise config.Corruption) Method {
	planes, examples := rgb, in.examples(noise)
	if noise.Additive {
		planes = opponent.scaled(1 / sqrt3) // which stays within [0, 1], as the median needs
	}
	best := func(of ...int) baseline.Choice {
		return family.Best(func(choice baseline.Choice) (sum float64) {
			for _, e := range examples {
				for _, plane := range of {
					sum += e.errorOf(choice.Filter, planes, plane)
				}
			}
			return sum
		})
	}
	first := best(0)
	others, name := first, fmt.Sprint(family.Name, " ", first.Tuning)
	if in.Colour && noise.Additive {
		others = best(1, 2)
		name += fmt.Sprintf(" (%s for colour)", others.Tuning)
	}
	averages := family.Name == baseline.Blurs.Name
	return Method{Name: name, margin: max(first.Reach, others.Reach), values: 8, averages: averages, start: func(window dataset.Shape) cleaner {
		answer := make([]float32, window.Width*window.Height)
		with := func(choice baseline.Choice) cleaner {
			return func(plane []float32) []float32 {
				choice.Filter(answer, plane, window.Width)
				return answer
			}
		}
		if window.Colour {
			return planes.byPlanes(with(first), with(others), with(others))
		}
		return with(first)
	}}
}

// example is a noisy sample, and a target such that the filter that comes nearest to it also cleans best.
type example struct {
	dataset.Shape
	noisy, target []float32
}

func (e example) errorOf(filter baseline.Filter, planes basis, plane int) float64 {
	noisy, target := e.noisy, e.target
	if e.Colour {
		noisy, target = planes.plane(plane, noisy, nil), planes.plane(plane, target, nil)
	}
	answer := make([]float32, len(noisy))
	filter(answer, noisy, e.Width)
	return squaredError(answer, target)
}

func (in Input) examples(noise config.Corruption) (examples []example) {
	for i, square := range in.samples(128, 16) {
		e, key := example{in.shapeOf(square), in.Read(square, nil), in.Picture.Read(square, nil)}, in.Key.With(-1-i)
		switch {
		case in.Scored():
			examples = append(examples, e)
		case noise.Additive:
			examples = append(examples, e.recorrupted(noise.Level, key), e.recorrupted(-noise.Level, key)) // whose luck cancels
		default:
			examples = append(examples, e.filledIn(noise, key))
		}
	}
	return examples
}

// recorrupted adds a little more noise to the input, and much more of its opposite to the target. That leaves the two
// with independent noise: Pang and others, "Recorrupted-to-recorrupted" (2021). Clipped values have lost theirs.
func (e example) recorrupted(level float64, key ae.Key) example {
	const little = 0.2
	more := make([]float32, len(e.noisy))
	kernel.Gaussian(more, more, uint64(key), float32(level))
	e.noisy, e.target = slices.Clone(e.noisy), slices.Clone(e.target)
	for p, value := range e.noisy {
		if !isExtreme(value) {
			e.noisy[p], e.target[p] = value+little*more[p], value-more[p]/little
		}
	}
	return e
}

// filledIn is for salt and pepper. Most pixels are exact, so filling in the others gives nearly the clean picture.
func (e example) filledIn(noise config.Corruption, key ae.Key) example {
	medians := make([]float32, len(e.noisy))
	baseline.ByChannel(baseline.Median(5), medians, e.noisy, e.Shape)
	for p, value := range e.target {
		if isExtreme(value) {
			e.target[p] = medians[p]
		}
	}
	noise.Apply(e.noisy, e.target, e.Shape, key)
	return e
}
