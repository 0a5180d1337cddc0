package config

import (
	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/dataset"
)

// Corruption is a kind of noise at a level.
type Corruption struct {
	*ae.Noise
	Level  float64
	Varies bool // each image has a level of its own, uniform from 0 to that
}

// Clean is no corruption.
var Clean = Corruption{Noise: ae.NoNoise}

// Corruption is the noise that the run trains on.
func (s Settings) Corruption() Corruption { return corruption(s.Noise, s.Level, s.Vary) }

// TestCorruption is the noise that every run is shown and scored on.
func (s Settings) TestCorruption() Corruption { return corruption(s.TestNoise, s.TestLevel, false) }

func corruption(noise string, level float64, varies bool) Corruption {
	if noises.named[noise] == ae.NoNoise {
		return Clean
	}
	return Corruption{noises.named[noise], level, varies && level > 0}
}

// Apply sets noisy to a corrupted copy of an image.
func (c Corruption) Apply(noisy, clean []float32, shape dataset.Shape, key ae.Key) {
	c.Corrupt(noisy, clean, shape, c.levelOf(key), key)
}

// Twin makes a second copy of what Apply makes from the same key: at the same level, with independent noise.
func (c Corruption) Twin(twin, clean []float32, shape dataset.Shape, key ae.Key) {
	c.Corrupt(twin, clean, shape, c.levelOf(key), key.With(forTwin))
}

// These parts of an image's key are none that a noise uses.
const forLevel, forTwin = -100, -101

func (c Corruption) levelOf(key ae.Key) float32 {
	if c.Varies {
		return float32(c.Level) * key.With(forLevel).Uniform()
	}
	return float32(c.Level)
}

// Sigma is the σ of the Gaussian noise that Apply adds with a key. Other kinds of noise have none.
func (c Corruption) Sigma(key ae.Key) float32 {
	if !c.Additive {
		return 0
	}
	return c.levelOf(key)
}

func (c Corruption) hitsPixels() bool { return c != Clean && !c.Additive }

// String is the noise in a few words.
func (c Corruption) String() string {
	switch {
	case c == Clean:
		return "no noise"
	case c.Varies && c.Additive:
		return c.Label + " noise, σ from 0 to " + ae.Number(c.Level)
	case c.Varies:
		return c.Label + " noise, levels from 0 to " + ae.Number(c.Level)
	case c.Additive:
		return c.Label + " noise, σ = " + ae.Number(c.Level)
	}
	return c.Label + " noise, level " + ae.Number(c.Level)
}
