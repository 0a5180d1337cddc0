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
	Pitch         int       // the side of a square that shows one unit, if the picture is a grid of those
	Ramp          *Ramp     // nil if the values are red, green and blue
}

// PlaceOf returns the middle of the pixel or the square that shows a value, in pixels.
func (p Picture) PlaceOf(value int) *XY {
	if p.Ramp == nil {
		value /= 3
	}
	pitch := max(1, p.Pitch)
	columns := p.Width / pitch
	return &XY{X: (float64(value%columns) + 0.5) * float64(pitch), Y: (float64(value/columns) + 0.5) * float64(pitch)}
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

// Plain shows an image from black at 0 to white at 1. It is in colour if it has three values for each pixel.
func Plain(values []float32, width, height int) Picture {
	picture := Picture{Width: width, Height: height, Values: values, High: 1}
	if len(values) == width*height {
		picture.Ramp = grey
	}
	return picture
}

// Signed shows negative values in blue and positive ones in red, scaled by the largest. In colour, each
// of red, green and blue goes up or down from grey.
func (v View) Signed(values []float32, width, height int) Picture {
	var largest uint32 // without their signs, floats are ordered as their bits are
	for _, value := range values {
		largest = max(largest, math.Float32bits(value)&^(1<<31))
	}
	limit := max(1e-30, math.Float32frombits(largest))
	picture := Plain(values, width, height)
	picture.Low, picture.High = -limit, limit
	if picture.Ramp != nil {
		picture.Ramp = map[bool]*Ramp{false: signedLight, true: signedDark}[v.Dark]
	}
	return picture
}

// fit places the picture in the middle of a box, enlarged by the whole number that fits.
func (p Picture) fit(box image.Rectangle) (corner image.Point, zoom int) {
	zoom = min(box.Dx()/p.Width, box.Dy()/p.Height)
	return box.Min.Add(box.Size().Sub(image.Pt(p.Width, p.Height).Mul(zoom)).Div(2)), zoom
}

// inkOn returns black or white, whichever can be read on a pixel of a picture that has a ramp.
func (p Picture) inkOn(pixel int, theme *Theme) Color {
	value := p.Values[pixel]
	if math.IsNaN(float64(value)) {
		return theme.Muted
	}
	under := p.Ramp[level((value-p.Low)*float32(len(p.Ramp)-1)/(p.High-p.Low))]
	if color.GrayModel.Convert(under).(color.Gray).Y < 118 {
		return 0xffffff
	}
	return 0x000000
}

// paint draws the picture in a box. It leaves the paper showing wherever a value is NaN.
func (p Picture) paint(onto *image.RGBA, box image.Rectangle) {
	corner, zoom := p.fit(box)
	scale := float32(len(p.Ramp)-1) / (p.High - p.Low)
	for y := range p.Height * zoom {
		row, first := onto.Pix[onto.PixOffset(corner.X, corner.Y+y):], y/zoom*p.Width
		for x := range p.Width {
			c := color.RGBA{A: 255}
			if p.Ramp == nil {
				rgb := p.Values[3*(first+x):]
				if math.IsNaN(float64(rgb[0])) {
					continue
				}
				c.R, c.G, c.B = grey[level((rgb[0]-p.Low)*scale)].R, grey[level((rgb[1]-p.Low)*scale)].G, grey[level((rgb[2]-p.Low)*scale)].B
			} else if value := p.Values[first+x]; math.IsNaN(float64(value)) {
				continue
			} else {
				c = p.Ramp[level((value-p.Low)*scale)]
			}
			for dot := x * zoom; dot < (x+1)*zoom; dot++ {
				*(*[4]byte)(row[4*dot:]) = [4]byte{c.R, c.G, c.B, c.A}
			}
		}
	}
}

// level returns the place in a ramp that is nearest to a position.
func level(position float32) int {
	switch last := len(Ramp{}) - 1; {
	case position >= float32(last):
		return last
	case position > 0:
		return int(position + 0.5)
	}
	return 0
}
