// Package dataset holds the images, built in or brought by a user. They are read-only, and shared by every session.
package dataset

import "autoencoder-playground/internal/kernel"

// Shape is the size of one image, in pixels.
type Shape struct {
	Width  int  `json:"width"`
	Height int  `json:"height"`
	Colour bool `json:"colour"` // each pixel is red, green and blue
}

// Channels is how many numbers a pixel is.
func (s Shape) Channels() int {
	if s.Colour {
		return 3
	}
	return 1
}

// Pixels is how many numbers an image is to the network.
func (s Shape) Pixels() int { return s.Width * s.Height * s.Channels() }

// Images is a list of images of one shape, with values in [0, 1].
type Images struct {
	Shape
	Count  int
	Labels []byte // empty if there are none

	// One of these holds the pixels. Bytes take a quarter of the memory, and of the cache.
	bytes  []byte
	floats []float32

	order   []int32 // where in bytes each image is, if they are shuffled
	patches []patch // or if the bytes are whole photographs
}

// Read writes image i to pixels.
func (m Images) Read(pixels []float32, i int) {
	switch {
	case m.floats != nil:
		copy(pixels, m.floats[i*m.Pixels():][:m.Pixels()])
	case m.patches != nil:
		m.patches[i].read(pixels, m.bytes, m.Shape)
	default:
		kernel.FromBytes(pixels, m.raw(i))
	}
}

// Prefetch says that image i will soon be read. A shuffled one is seldom in any cache.
func (m Images) Prefetch(i int) {
	if m.floats == nil && m.patches == nil {
		kernel.Prefetch(m.raw(i))
	}
}

func (m Images) raw(i int) []byte {
	if m.order != nil {
		i = int(m.order[i])
	}
	return m.bytes[i*m.Pixels():][:m.Pixels()]
}

func (m Images) inOrder(order []int32) Images {
	labels := make([]byte, len(m.Labels))
	for i := range labels {
		labels[i] = m.Labels[order[i]]
	}
	m.Labels, m.order = labels, order
	return m
}

// Among returns the images whose labels are wanted, sharing their memory.
func (m Images) Among(wanted [256]bool) Images {
	some := Images{Shape: m.Shape, bytes: m.bytes}
	for i, label := range m.Labels {
		if m.order != nil {
			i = int(m.order[i])
		}
		if wanted[label] {
			some.Count, some.Labels, some.order = some.Count+1, append(some.Labels, label), append(some.order, int32(i))
		}
	}
	return some
}

// Slice returns the images in [from, to), sharing their memory.
func (m Images) Slice(from, to int) Images {
	m.Count, m.Labels = to-from, part(m.Labels, from, to)
	if m.order != nil || m.patches != nil {
		m.order, m.patches = part(m.order, from, to), part(m.patches, from, to)
	} else {
		m.bytes, m.floats = part(m.bytes, from*m.Pixels(), to*m.Pixels()), part(m.floats, from*m.Pixels(), to*m.Pixels())
	}
	return m
}

func part[T any](all []T, from, to int) []T {
	if len(all) == 0 {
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
