package denoise

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/baseline"
	"autoencoder-playground/internal/config"
)

// Faintest is the least noise that is worth a network of its own.
const Faintest = 0.01

// Estimate is the noise that a picture seems to have: salt and pepper, or else Gaussian.
type Estimate struct {
	config.Corruption
	// Smeared noise is shared by neighbouring pixels, as cameras and JPEG leave it. The level is then that of
	// independent noise which would be as strong in squares of 2×2.
	Smeared bool
	Unknown bool // the picture is too small to judge
	Clipped bool // independent Gaussian noise, which has been cut off at black and white
}

// NoiseNamed returns a kind of noise, or nil.
func NoiseNamed(name string) *ae.Noise {
	for _, noise := range append([]*ae.Noise{Grain}, ae.Noises...) {
		if noise.Name == name {
			return noise
		}
	}
	return nil
}

// EstimateNoise looks at samples from all over a picture.
func EstimateNoise(p Picture) Estimate {
	if min(p.Width, p.Height) < patchSide || p.Width*p.Height < 24*24 {
		return Estimate{Noise: NoiseNamed("gaussian"), Unknown: true}
	}
	if share := speckledShare(p); share > 0 {
		return Estimate{Noise: NoiseNamed("salt-and-pepper"), Level: twoDigits(share)}
	}
	level, coarse := gaussianLevel(p, 1, 0.5), 2*gaussianLevel(p, 2, 0.6) // smeared noise is less even
	smeared := coarse > 1.5*level && coarse > 2*Faintest
	if smeared {
		level = coarse
	}
	return Estimate{Noise: NoiseNamed("gaussian"), Level: twoDigits(level), Smeared: smeared, Clipped: !smeared && level >= Faintest && isClipped(p)}
}

func (e Estimate) String() string {
	switch {
	case e.Unknown:
		return "too few pixels to judge the noise by"
	case e.Level < Faintest:
		return "hardly any noise"
	case e.Smeared:
		return fmt.Sprintf("grain that is coarser than a pixel, about as strong as %v", e.Corruption)
	}
	return e.Corruption.String()
}

func isExtreme(value float32) bool { return value == 0 || value == 1 }

// speckledShare is the share of values that were set to pure black or white, if those are nearly all that stand out
// alone. Strong Gaussian noise that was clipped has many too, but then also many that fall just short; and the
// pixels of a thin stroke have neighbours that stand out with them.
func speckledShare(p Picture) float64 {
	const far = 0.3
	var chances, specks, others float64
	for _, square := range p.samples(64, 64) {
		values, across := p.Read(square, nil), p.Channels()
		medians, down := make([]float32, len(values)), square.Dx()*across
		baseline.ByChannel(baseline.Median(5), medians, values, p.shapeOf(square))
		standsOut := func(i int) bool { return max(values[i]-medians[i], medians[i]-values[i]) > far }
		around := []int{-down - across, -down, -down + across, -across, across, down - across, down, down + across}
		for i := down + across; i < len(values)-down-across; i++ {
			if slices.ContainsFunc(around, func(step int) bool { return standsOut(i + step) }) {
				continue
			}
			if chances++; min(medians[i], 1-medians[i]) <= far {
				chances -= 0.5 // only pepper shows on white, and only salt on black
			}
			if standsOut(i) && isExtreme(values[i]) {
				specks++
			} else if standsOut(i) {
				others++
			}
		}
	}
	if specks < max(10, 0.005*chances, 2*others) {
		return 0
	}
	return specks / chances
}

const patchSide, patchArea, fewestPatches = 7, patchSide * patchSide, 300

// patch is a small piece of a picture's brightness.
type patch struct {
	values              []float64
	deviation, headroom float64 // the latter from its mean to black or white
}

// gaussianLevel estimates σ in a picture that is shrunk by a scale. Texture looks like noise, so it keeps to ever
// flatter patches, as do Liu, Tanaka and Okutomi, "Single-image noise level estimation for blind denoising" (2013).
func gaussianLevel(p Picture, scale int, below float64) (level float64) {
	all := patchesOf(p, scale)
	if len(all) < fewestPatches {
		return 0
	}
	const rounds, flat = 4, 1.35 // pure noise has a larger deviation than so many σ in one patch of 2,000
	level = leastDeviation(all, below)
	for range rounds {
		kept := slices.DeleteFunc(slices.Clone(all), func(p patch) bool { return p.deviation > flat*level })
		// Near black and white, noise has been clipped.
		if whole := slices.DeleteFunc(slices.Clone(kept), func(p patch) bool { return p.headroom < min(0.35, 2*level*float64(scale)) }); len(whole) >= fewestPatches {
			kept = whole
		}
		if len(kept) < fewestPatches {
			break
		}
		level = leastDeviation(kept, below)
	}
	return level
}

// leastDeviation follows Chen, Zhu and Heng, "An efficient statistical method for image noise level estimation" (2015).
// The patches of a photograph vary in few directions, and noise adds σ² to the variance in every one. So σ² is the
// mean of the smallest variances: of as many as have no more than a share below their mean, which is half for even noise.
func leastDeviation(patches []patch, below float64) float64 {
	const most = 3000
	var values []float64
	for i := range min(most, len(patches)) {
		values = append(values, patches[i*len(patches)/min(most, len(patches))].values...)
	}
	var covariance mat.SymDense
	var directions mat.EigenSym
	stat.CovarianceMatrix(&covariance, mat.NewDense(len(values)/patchArea, patchArea, values), nil)
	if !directions.Factorize(&covariance, false) {
		return 0
	}
	variances := directions.Values(nil) // rising
	for len(variances) > 1 && stat.Mean(variances, nil) > variances[int(below*float64(len(variances)))] {
		variances = variances[:len(variances)-1]
	}
	return math.Sqrt(max(0, stat.Mean(variances, nil)))
}

// patchesOf leaves out those that are wholly flat, as in a border.
func patchesOf(p Picture, scale int) (patches []patch) {
	squares := p.samples(32*scale, 200)
	step := min(4, 1+len(squares)/16) // among few patches, some directions vary little by chance
	for _, square := range squares {
		values, white := shrink(p.Read(square, nil), p.shapeOf(square), scale), 1.0
		width, height := ceilDiv(square.Dx(), scale), ceilDiv(square.Dy(), scale)
		if p.Colour {
			values, white = opponent.plane(0, values, nil), sqrt3
		}
		for top := 0; top+patchSide <= height; top += step {
			for left := 0; left+patchSide <= width; left += step {
				own := make([]float64, patchArea)
				for i := range own {
					own[i] = float64(values[(top+i/patchSide)*width+left+i%patchSide])
				}
				if mean, deviation := stat.MeanStdDev(own, nil); deviation > 1e-6 {
					patches = append(patches, patch{own, deviation, 0.5 - math.Abs(mean-0.5)/white})
				}
			}
		}
	}
	return patches
}
