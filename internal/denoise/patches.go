package denoise

import (
	"image"
	"slices"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/train"
)

// Patches says how the square patches that a denoiser learned from were made.
type Patches struct {
	side     int
	gain     float32 // above 0, a patch is 0.5 + gain × (its pixels − their mean)
	speckled bool    // and then noise set some pixels to pure black or white
}

// PatchesOf describes patches under a noise.
func PatchesOf(side int, gain float32, noise config.Corruption) Patches {
	return Patches{side, gain, !noise.Additive && noise.Level > 0}
}

func (p Patches) step() int { return min(p.side, max(2, p.side/3)) }

// Through passes overlapping patches through a denoiser, and averages its answers.
func (p Patches) Through(denoiser train.Denoiser) Method {
	side := p.side
	return Method{margin: side, grid: p.step(), values: 8, start: func(window dataset.Shape) cleaner {
		if window.Width >= side && window.Height >= side {
			return newPatcher(p, denoiser, window).clean
		}
		large := dataset.Shape{Width: max(side, window.Width), Height: max(side, window.Height), Colour: window.Colour}
		clean := newPatcher(p, denoiser, large).clean
		return func(small []float32) []float32 { return repeated(clean(repeated(small, window, large)), large, window) }
	}}
}

// repeated fills another shape with copies of an image, or with its corner.
func repeated(values []float32, from, to dataset.Shape) []float32 {
	filled := make([]float32, to.Pixels())
	for y := 0; y < to.Height; y += from.Height {
		for x := 0; x < to.Width; x += from.Width {
			copyShared(filled, image.Rect(0, 0, to.Width, to.Height), values, image.Rect(x, y, x+from.Width, y+from.Height), to.Channels())
		}
	}
	return filled
}

// patcher cleans windows a row of patches at a time.
type patcher struct {
	Patches
	window              dataset.Shape
	lefts, tops         []int
	batch               kernel.Matrix
	answer              func(kernel.Matrix) kernel.Matrix
	means, sums, counts []float32
}

// patchBatch bounds the memory of the denoiser.
const patchBatch = 24

func newPatcher(patches Patches, denoiser train.Denoiser, window dataset.Shape) *patcher {
	side, step := patches.side, patches.step()
	p := &patcher{
		Patches: patches, window: window, lefts: corners(window.Width, side, step), tops: corners(window.Height, side, step),
		batch: kernel.NewMatrix(patchBatch, side*side*window.Channels()), answer: denoiser(patchBatch),
		means: make([]float32, patchBatch), sums: make([]float32, window.Pixels()), counts: make([]float32, window.Pixels()),
	}
	ones := slices.Repeat([]float32{1}, p.batch.Cols)
	for _, top := range p.tops {
		for _, left := range p.lefts {
			p.rows(p.counts, ones, left, top, kernel.Add)
		}
	}
	return p
}

// corners places patches along a length so that they overlap and cover it.
func corners(length, side, step int) (starts []int) {
	for start := 0; start < length-side; start += step {
		starts = append(starts, start)
	}
	return append(starts, length-side)
}

// rows visits each row of a patch, and its place in a window.
func (p *patcher) rows(window, patch []float32, left, top int, visit func(place, row []float32)) {
	line := p.side * p.window.Channels()
	for y := range p.side {
		visit(window[((top+y)*p.window.Width+left)*p.window.Channels():][:line], patch[y*line:][:line])
	}
}

func (p *patcher) clean(window []float32) []float32 {
	clear(p.sums)
	for _, top := range p.tops {
		for lefts := range slices.Chunk(p.lefts, patchBatch) {
			for i, left := range lefts {
				p.rows(window, p.batch.Row(i), left, top, func(place, row []float32) { copy(row, place) })
				if p.gain > 0 {
					p.means[i] = p.normalise(p.batch.Row(i))
				}
			}
			answers := p.answer(p.batch.Slice(0, len(lefts)))
			for i, left := range lefts {
				if p.gain > 0 {
					restore(answers.Row(i), p.means[i], p.gain)
				}
				p.rows(p.sums, answers.Row(i), left, top, kernel.Add)
			}
		}
	}
	for i, count := range p.counts {
		p.sums[i] /= count
	}
	return p.sums
}

// normalise turns a piece of a picture into a patch like those trained on, and returns its mean. Pixels that noise
// set to pure black or white stay so, as in training, and say nothing of the mean.
func (p Patches) normalise(patch []float32) (mean float32) {
	speckled := p.speckled && slices.ContainsFunc(patch, func(value float32) bool { return !isExtreme(value) })
	var sum, count float32
	for _, value := range patch {
		if !speckled || !isExtreme(value) {
			sum, count = sum+value, count+1
		}
	}
	mean = sum / count
	for i, value := range patch {
		if !speckled || !isExtreme(value) {
			patch[i] = 0.5 + p.gain*(value-mean)
		}
	}
	return mean
}

func restore(patch []float32, mean, gain float32) {
	for p, value := range patch {
		patch[p] = mean + (value-0.5)/gain
	}
}
