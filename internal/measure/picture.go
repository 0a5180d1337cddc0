package measure

import (
	"image"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
)

// Fit makes a picture into one image of the snapshot's data, in bytes. Built-in digits and clothes are light on
// dark, so for those it is inverted if that brings it nearer to them. A digit on paper is also made black and white.
func (s Scorer) Fit(picture image.Image) []byte {
	shape, options, values := s.Data.Test.Shape, s.Runs[0].Options(), make([]float32, len(s.Data.Mean))
	if s.Source().Patches {
		return s.Data.Photo.PatchOf(picture, shape, options)
	}
	if pen := s.Data.Pen; pen.ByMass {
		if digit := handwriting(picture, pen, shape); digit != nil {
			return digit
		}
	}
	pixels := options.Fit(picture, shape)
	if s.Source().Own != nil {
		return pixels
	}
	distance := func(pixels []byte) float32 {
		kernel.FromBytes(values, pixels)
		return kernel.Difference(values, values, s.Data.Mean)
	}
	if inverted := (dataset.Options{Invert: true}).Fit(picture, shape); distance(inverted) < distance(pixels) {
		return inverted
	}
	return pixels
}
