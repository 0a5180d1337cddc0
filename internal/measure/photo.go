package measure

import (
	"autoencoder-playground/internal/baseline"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/train"
)

// NoisyPhoto returns the data's whole photograph under the noise that its patches would get.
func (s Scorer) NoisyPhoto(noise config.Corruption) []float32 {
	photo, level := s.Data.Photo, float32(noise.Level)
	if noise.Additive {
		level /= photo.Gain
	}
	noisy := make([]float32, len(photo.Values))
	noise.Corrupt(noisy, photo.Values, photo.Shape, level, s.PhotoKey())
	return noisy
}

// DenoisePhoto passes overlapping patches through a denoiser, and averages its answers. It sees only the
// noisy photograph: even a patch's mean, which is taken out and put back, comes from there.
func (s Scorer) DenoisePhoto(noisy []float32, denoiser train.Denoiser) []float32 {
	photo, side := s.Data.Photo, s.Data.Test.Width
	lefts, channels := corners(photo.Width, side), photo.Channels()
	sums, counts, line := make([]float32, len(noisy)), make([]float32, len(noisy)), side*channels
	patches, means, answer := kernel.NewMatrix(len(lefts), side*line), make([]float32, len(lefts)), denoiser(len(lefts))
	for _, top := range corners(photo.Height, side) {
		for i, left := range lefts {
			for y := range side {
				copy(patches.Row(i)[y*line:][:line], noisy[((top+y)*photo.Width+left)*channels:])
			}
			if means[i] = 0.5; !photo.Plain {
				means[i] = normalise(patches.Row(i), photo.Gain)
			}
		}
		answers := answer(patches)
		for i, left := range lefts {
			for y := range side {
				at := ((top+y)*photo.Width + left) * channels
				for x, value := range answers.Row(i)[y*line:][:line] {
					sums[at+x] += means[i] + (value-0.5)/photo.Gain
					counts[at+x]++
				}
			}
		}
	}
	for p := range sums {
		sums[p] /= counts[p]
	}
	return Clip(sums)
}

// PhotoBy returns a method's answer for the whole photograph.
func (s Scorer) PhotoBy(m Method, noisy []float32) []float32 {
	if m.filter == nil {
		return s.DenoisePhoto(noisy, m.denoiser)
	}
	filtered := make([]float32, len(noisy))
	baseline.ByChannel(m.filter, filtered, noisy, s.Data.Photo.Shape)
	return Clip(filtered)
}

// corners places patches along a length so that they overlap and cover it.
func corners(length, side int) (starts []int) {
	for start := 0; start < length-side; start += min(side, max(2, side/3)) {
		starts = append(starts, start)
	}
	return append(starts, length-side)
}

// normalise turns a piece of a photograph into a patch like those trained on, and returns its mean.
// Pixels that noise set to pure black or white stay so, as in training, and say nothing of the mean.
func normalise(patch []float32, gain float32) (mean float32) {
	sum, count := float32(0.5e-6), float32(1e-6)
	for _, value := range patch {
		if value != 0 && value != 1 {
			sum, count = sum+value, count+1
		}
	}
	mean = sum / count
	for p, value := range patch {
		if value != 0 && value != 1 {
			patch[p] = 0.5 + gain*(value-mean)
		}
	}
	return mean
}
