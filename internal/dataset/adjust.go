package dataset

import (
	"image"

	"autoencoder-playground/internal/parallel"
)

// Options say how a data set's images are prepared. Each applies only to some data sets.
type Options struct {
	Patch, Size       int
	Invert, Transpose bool
	Plain             bool // the patches of one's own photograph are as they are, and not normalised
}

func (o Options) turned(s Shape) Shape {
	if o.Transpose {
		s.Width, s.Height = s.Height, s.Width
	}
	return s
}

// Fit makes a picture into an image that has the given shape once the options have been applied.
func (o Options) Fit(picture image.Image, shape Shape) []byte {
	before := o.turned(shape)
	return Images{Shape: before, Count: 1, bytes: Fit(picture, before)}.adjusted(before, o).bytes
}

// adjusted fits images to a shape, and then inverts or transposes them if asked.
func (m Images) adjusted(to Shape, o Options) Images {
	if to == m.Shape && !o.Invert && !o.Transpose {
		return m
	}
	made := Images{Shape: o.turned(to), Count: m.Count, Labels: m.Labels, bytes: make([]byte, m.Count*to.Pixels())}
	parallel.For(m.Count, func(_, i int) {
		pixels := m.raw(i)
		if to != m.Shape {
			pixels = Fit(m.Picture(pixels), to)
		}
		o.apply(made.raw(i), pixels, to)
	})
	return made
}

func (o Options) apply(adjusted, pixels []byte, shape Shape) {
	channels := shape.Channels()
	copy(adjusted, pixels)
	for y := 0; o.Transpose && y < shape.Height; y++ {
		for x := range shape.Width {
			copy(adjusted[(x*shape.Height+y)*channels:][:channels], pixels[(y*shape.Width+x)*channels:])
		}
	}
	for p := 0; o.Invert && p < len(adjusted); p++ {
		adjusted[p] = 255 - adjusted[p]
	}
}
