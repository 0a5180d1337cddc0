package render

import (
	"image"
	"image/color"
	"math"
)

// Picture is a small image whose values a ramp turns into colours.
type Picture struct {
	Width, Height int
	Values        []float32 // nil for an empty place
	Low, High     float32   // the values at the ends of the ramp
	Ramp          *Ramp
}

// Ramp is the colours from a low value to a high one.
type Ramp [255]color.RGBA

// NewRamp passes evenly through some colours.
func NewRamp(stops ...Color) *Ramp {
	var ramp Ramp
	for i := range ramp {
		position := float64(i*(len(stops)-1)) / float64(len(ramp)-1)
		stop := min(int(position), len(stops)-2)
		ramp[i] = stops[stop].Towards(stops[stop+1], position-float64(stop)).opaque()
	}
	return &ramp
}

var (
	grey        = NewRamp(0x000000, 0xffffff)
	signedLight = NewRamp(0x0b3a75, 0x4a97cc, 0xf3f4f6, 0xe0694c, 0x7a0a22)
	signedDark  = NewRamp(0xbfe6ff, 0x3689cf, 0x222d3d, 0xe0603f, 0xffd9bd)
)

// Grey shows an image from black at 0 to white at 1.
func Grey(values []float32, width int) Picture {
	return Picture{Width: width, Height: len(values) / width, Values: values, High: 1, Ramp: grey}
}

// Signed shows negative values in blue and positive ones in red, scaled by the largest.
func (v View) Signed(values []float32, width int) Picture {
	var largest uint32 // without their signs, floats are ordered as their bits are
	for _, value := range values {
		largest = max(largest, math.Float32bits(value)&^(1<<31))
	}
	limit := max(1e-30, math.Float32frombits(largest))
	picture := Picture{Width: width, Height: len(values) / width, Values: values, Low: -limit, High: limit, Ramp: signedLight}
	if v.Dark {
		picture.Ramp = signedDark
	}
	return picture
}

// paint draws the picture in the middle of a box, enlarged by the whole number that fits. It leaves the
// paper showing wherever a value is NaN.
func (p Picture) paint(onto *image.RGBA, box image.Rectangle) {
	zoom := min(box.Dx()/p.Width, box.Dy()/p.Height)
	corner := box.Min.Add(box.Size().Sub(image.Pt(p.Width, p.Height).Mul(zoom)).Div(2))
	scale := float32(len(p.Ramp)-1) / (p.High - p.Low)
	for y := range p.Height * zoom {
		row := onto.Pix[onto.PixOffset(corner.X, corner.Y+y):]
		for x, value := range p.Values[y/zoom*p.Width:][:p.Width] {
			var c color.RGBA
			switch position := (value - p.Low) * scale; {
			case position >= float32(len(p.Ramp)-1):
				c = p.Ramp[len(p.Ramp)-1]
			case position > 0:
				c = p.Ramp[int(position+0.5)]
			case position <= 0:
				c = p.Ramp[0]
			default:
				continue
			}
			for dot := x * zoom; dot < (x+1)*zoom; dot++ {
				*(*[4]byte)(row[4*dot:]) = [4]byte{c.R, c.G, c.B, c.A}
			}
		}
	}
}
