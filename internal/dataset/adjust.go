package dataset

import (
	"image"

	"golang.org/x/image/draw"

	"autoencoder-playground/internal/parallel"
)

// Options say how a data set's images are prepared. Each applies only to some data sets.
type Options struct {
	Patch, Size       int
	Invert, Transpose bool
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

// Picture returns one image's bytes as a picture.
func (s Shape) Picture(pixels []byte) image.Image {
	bounds := image.Rect(0, 0, s.Width, s.Height)
	if !s.Colour {
		return &image.Gray{Pix: pixels, Stride: s.Width, Rect: bounds}
	}
	picture := image.NewRGBA(bounds)
	for p := range s.Width * s.Height {
		*(*[4]byte)(picture.Pix[4*p:]) = [4]byte{pixels[3*p], pixels[3*p+1], pixels[3*p+2], 255}
	}
	return picture
}

// Fit scales an opaque picture until it covers a shape, and returns the bytes of its middle.
func Fit(picture image.Image, to Shape) []byte {
	whole := picture.Bounds()
	kept := image.Pt(max(1, min(whole.Dx(), whole.Dy()*to.Width/to.Height)), max(1, min(whole.Dy(), whole.Dx()*to.Height/to.Width)))
	middle := image.Rectangle{Max: kept}.Add(whole.Min.Add(whole.Size().Sub(kept).Div(2)))
	scaled := image.NewRGBA(image.Rect(0, 0, to.Width, to.Height))
	if kept == scaled.Rect.Size() {
		draw.Draw(scaled, scaled.Rect, picture, middle.Min, draw.Src)
	} else {
		draw.CatmullRom.Scale(scaled, scaled.Rect, picture, middle, draw.Src, nil)
	}
	pixels := make([]byte, 0, to.Pixels())
	for p := 0; p < len(scaled.Pix); p += 4 {
		if rgb := scaled.Pix[p:][:3]; to.Colour {
			pixels = append(pixels, rgb...)
		} else {
			pixels = append(pixels, byte((299*int(rgb[0])+587*int(rgb[1])+114*int(rgb[2])+500)/1000))
		}
	}
	return pixels
}

// Within returns the shape, shrunk if need be so that neither side is longer than the given one.
func (s Shape) Within(side int) Shape {
	if longer := max(s.Width, s.Height); longer > side {
		s.Width, s.Height = max(1, s.Width*side/longer), max(1, s.Height*side/longer)
	}
	return s
}
