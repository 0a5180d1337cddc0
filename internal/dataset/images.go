// Package dataset holds the built-in images. They are read-only, and shared by every session.
package dataset

import "autoencoder-playground/internal/kernel"

// Shape is the size of one image, in pixels.
type Shape struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Pixels is how many numbers an image is to the network.
func (s Shape) Pixels() int { return s.Width * s.Height }

// Images is a list of images of one shape, with values in [0, 1].
type Images struct {
	Shape
	Count  int
	Labels []byte // empty if there are none

	// One of these holds the pixels. Bytes take a quarter of the memory, and of the cache.
	bytes  []byte
	floats []float32
}

// Read writes image i to pixels.
func (m Images) Read(pixels []float32, i int) {
	if m.floats != nil {
		copy(pixels, m.floats[i*m.Pixels():][:m.Pixels()])
	} else {
		kernel.FromBytes(pixels, m.bytes[i*m.Pixels():][:m.Pixels()])
	}
}

// Slice returns the images in [from, to), sharing their memory.
func (m Images) Slice(from, to int) Images {
	return Images{
		Shape: m.Shape, Count: to - from, Labels: part(m.Labels, from, to),
		bytes:  part(m.bytes, from*m.Pixels(), to*m.Pixels()),
		floats: part(m.floats, from*m.Pixels(), to*m.Pixels()),
	}
}

func part[T any](all []T, from, to int) []T {
	if all == nil {
		return nil
	}
	return all[from:to]
}

// Mean returns the mean image.
func (m Images) Mean() []float32 {
	pixels, mean := make([]float32, m.Pixels()), make([]float32, m.Pixels())
	for i := range m.Count {
		m.Read(pixels, i)
		kernel.Add(mean, pixels)
	}
	for p := range mean {
		mean[p] /= float32(m.Count)
	}
	return mean
}
