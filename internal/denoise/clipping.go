package denoise

import (
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A file cuts off the noise that goes beyond black or white, so that what is left of it makes shadows lighter and
// highlights darker. Whatever averages the noise away keeps that haze, and it is then taken out as in Foi,
// "Clipped noisy images: heteroskedastic modeling and practical denoising" (2009).

// haze is how much clipped noise has added to each of some evenly spaced tones, from black to white.
type haze []float32

// hazeOf Gaussian noise of some σ.
func hazeOf(level float64) haze {
	beyond := func(x float64) float64 { // the mean of max(0, x + noise)
		return x*distuv.UnitNormal.CDF(x/level) + level*distuv.UnitNormal.Prob(x/level)
	}
	const steps = 2048
	h, clean := make(haze, steps+1), 0.0
	for i := range h {
		seen := float64(i) / steps
		for clean < 1 && beyond(clean)-beyond(clean-1) < seen {
			clean += 1.0 / steps
		}
		h[i] = float32(seen - clean)
	}
	return h
}

func (h haze) removeFrom(values []float32) {
	for i, value := range values {
		values[i] -= h[int(clip(value)*float32(len(h)-1))]
	}
}

// isClipped reports whether a picture keeps to [0, 1], as only an array need not.
func isClipped(p Picture) bool {
	for _, square := range p.samples(64, 64) {
		if slices.ContainsFunc(p.Read(square, nil), func(value float32) bool { return value != clip(value) }) {
			return false
		}
	}
	return true
}
