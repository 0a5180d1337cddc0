package experiment

import (
	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/kernel"
)

// NoisyPhoto returns the data's whole photograph under the noise that its patches would get.
func (e Examiner) NoisyPhoto(noise Corruption) []float32 {
	photo, level := e.Data.Photo, float32(noise.Level)
	if noise.Additive {
		level /= photo.Gain
	}
	noisy := make([]float32, len(photo.Values))
	noise.Corrupt(noisy, photo.Values, photo.Shape, level, e.seed.With(forTestNoise).With(-1))
	return noisy
}

// DenoisePhoto passes overlapping patches through a network, and averages its answers. It sees only the
// noisy photograph: even a patch's mean, which is taken out and put back, comes from there.
func (e Examiner) DenoisePhoto(noisy []float32, network ae.Network) []float32 {
	photo, side := e.Data.Photo, e.Data.Test.Width
	lefts, channels := corners(photo.Width, side), photo.Channels()
	sums, counts, line := make([]float32, len(noisy)), make([]float32, len(noisy)), side*channels
	patches, means, pass := kernel.NewMatrix(len(lefts), side*line), make([]float32, len(lefts)), network.NewPass(len(lefts))
	for _, top := range corners(photo.Height, side) {
		for i, left := range lefts {
			for y := range side {
				copy(patches.Row(i)[y*line:][:line], noisy[((top+y)*photo.Width+left)*channels:])
			}
			means[i] = normalise(patches.Row(i), photo.Gain)
		}
		answers := pass.Forward(patches)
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
		sums[p] = max(0, min(1, sums[p]/counts[p]))
	}
	return sums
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
