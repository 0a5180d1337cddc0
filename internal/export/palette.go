package export

import (
	"image"
	"image/color"
	"math"

	"autoencoder-playground/internal/render"
)

// A palette stops growing once every colour is this near to one of its own, in levels of red, green and blue.
// The eye cannot tell, and fewer colours compress better.
const nearEnough = 8

// shade is a colour of a frame.
type shade struct {
	color.RGBA
	pixels   int
	nearest  uint8 // in the palette
	distance int   // to that, squared
}

// changedPixels returns a frame in a palette of its own, and transparent where it is as it was before. So what
// stands still does not flicker, and takes no room.
func changedPixels(before, frame *image.RGBA) *image.Paletted {
	var shades []shade
	known, shadeOf := map[[4]byte]int32{}, make([]int32, len(frame.Pix)/4)
	for p := range shadeOf {
		c := [4]byte(frame.Pix[4*p:])
		if before != nil && c == [4]byte(before.Pix[4*p:]) {
			shadeOf[p] = -1
			continue
		}
		i, ok := known[c]
		if !ok {
			i, known[c] = int32(len(shades)), int32(len(shades))
			shades = append(shades, shade{RGBA: color.RGBA{c[0], c[1], c[2], c[3]}, distance: math.MaxInt32})
		}
		shadeOf[p] = i
		shades[i].pixels++
	}
	changed := image.NewPaletted(frame.Rect, choosePalette(shades))
	for p, i := range shadeOf {
		if i >= 0 {
			changed.Pix[p] = shades[i].nearest
		}
	}
	return changed
}

// choosePalette starts from transparent and the paper, and keeps adding the shade with the largest error over
// all its pixels, so that flat colours are exact. It sets each shade's nearest.
func choosePalette(shades []shade) color.Palette {
	palette := color.Palette{color.Transparent}
	for next := color.RGBAModel.Convert(render.Light.Paper).(color.RGBA); ; {
		var worst shade
		for i := range shades {
			s := &shades[i]
			r, g, b := int(s.R)-int(next.R), int(s.G)-int(next.G), int(s.B)-int(next.B)
			if distance := r*r + g*g + b*b; distance < s.distance {
				s.nearest, s.distance = uint8(len(palette)), distance
			}
			if s.distance > nearEnough*nearEnough && s.pixels*s.distance > worst.pixels*worst.distance {
				worst = *s
			}
		}
		palette, next = append(palette, next), worst.RGBA
		if worst.pixels == 0 || len(palette) == 256 {
			return palette
		}
	}
}
