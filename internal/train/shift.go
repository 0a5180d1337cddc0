package train

import "autoencoder-playground/internal/dataset"

// Shifted returns the sample with every image moved some pixels to the right, before its noise is added.
func (s Sample) Shifted(pixels int) Sample {
	s.shift = pixels
	return s
}

// shiftRight fills what it uncovers from the image's left edge, so that a plain background stays plain.
func shiftRight(image []float32, shape dataset.Shape, pixels int) {
	channels := shape.Channels()
	line, by := shape.Width*channels, min(pixels, shape.Width)*channels
	for start := 0; by > 0 && start < len(image); start += line {
		row := image[start:][:line]
		copy(row[by:], row)
		for p := channels; p < by; p++ {
			row[p] = row[p-channels]
		}
	}
}
