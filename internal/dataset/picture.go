package dataset

import (
	"image"

	"golang.org/x/image/draw"
)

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
