package config

import "autoencoder-playground/internal/ae"

// Corruption is a kind of noise at a level.
type Corruption struct {
	*ae.Noise
	Level float64
}

// Clean is no corruption.
var Clean = Corruption{Noise: ae.NoNoise}

// Corruption is the noise that the run trains on.
func (s Settings) Corruption() Corruption { return corruption(s.Noise, s.Level) }

// TestCorruption is the noise that every run is shown and scored on.
func (s Settings) TestCorruption() Corruption { return corruption(s.TestNoise, s.TestLevel) }

func corruption(noise string, level float64) Corruption {
	if noises.named[noise] == ae.NoNoise {
		return Clean
	}
	return Corruption{noises.named[noise], level}
}

func (c Corruption) hitsPixels() bool { return c != Clean && !c.Additive }

// String is the noise in a few words.
func (c Corruption) String() string {
	switch {
	case c == Clean:
		return "no noise"
	case c.Additive:
		return c.Label + " noise, σ = " + ae.Number(c.Level)
	}
	return c.Label + " noise, level " + ae.Number(c.Level)
}
