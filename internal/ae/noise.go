package ae

import (
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
)

// Noise is a way to corrupt an image. The first three are those of Vincent and others, "Stacked
// denoising autoencoders" (2010).
type Noise struct {
	Name, Label string
	// Additive noise has a standard deviation for its level, and leaves [0, 1]. For the other kinds
	// the level is the fraction of the pixels hit.
	Additive bool
	// Formula is the TeX for a corrupted \given at a \level.
	Formula string
	// Corrupt sets noisy to a corrupted copy of an image.
	Corrupt func(noisy, clean []float32, shape dataset.Shape, level float32, key Key)
}

// NoNoise leaves the image as it is.
var NoNoise = &Noise{
	Name: "none", Label: "none", Formula: `\given`,
	Corrupt: func(noisy, clean []float32, _ dataset.Shape, _ float32, _ Key) { copy(noisy, clean) },
}

// Noises lists the choices.
var Noises = []*Noise{
	NoNoise,
	{
		Name: "gaussian", Label: "Gaussian", Additive: true, Formula: `\given + \level \epsilon, \ \epsilon \sim N(0, I)`,
		Corrupt: func(noisy, clean []float32, _ dataset.Shape, level float32, key Key) {
			kernel.Gaussian(noisy, clean, uint64(key), level)
		},
	},
	{
		Name: "masking", Label: "masking", Formula: `\given \text{ with each value set to 0 with probability } \level`,
		Corrupt: func(noisy, clean []float32, _ dataset.Shape, level float32, key Key) {
			kernel.Speckle(noisy, clean, uint64(key), level, 0)
		},
	},
	{
		Name: "salt-and-pepper", Label: "salt & pepper", Formula: `\given \text{ with each value set to 0 or 1 with probability } \level`,
		Corrupt: func(noisy, clean []float32, _ dataset.Shape, level float32, key Key) {
			kernel.Speckle(noisy, clean, uint64(key), level, level/2)
		},
	},
	{Name: "blocks", Label: "blocks", Formula: `\given \text{ with each block set to 0 with probability } \level`, Corrupt: blankBlocks},
}

// blankBlocks lays a grid over the image at a random offset and blanks each cell by chance, so that
// every pixel is equally likely to be hit. A cell's side is a quarter of the image's, 8 pixels at most.
func blankBlocks(noisy, clean []float32, shape dataset.Shape, level float32, key Key) {
	copy(noisy, clean)
	width, height, channels := shape.Width, shape.Height, shape.Channels()
	side := max(1, min(min(width, height)/4, 8))
	cell := 0
	for top := -key.With(-1).Below(side); top < height; top += side {
		for left := -key.With(-2).Below(side); left < width; left += side {
			cell++
			if key.With(cell).Uniform() >= level {
				continue
			}
			for y := max(0, top); y < min(height, top+side); y++ {
				clear(noisy[y*width*channels:][max(0, left)*channels : min(width, left+side)*channels])
			}
		}
	}
}
