package importer

import (
	"image"
	"image/draw"

	"autoencoder-playground/internal/dataset"
)

// sampleOf shrinks a picture to what a collection stores. One that is alone and large is a photograph.
func sampleOf(picture image.Image, orientation int, alone bool) sample {
	size := picture.Bounds().Size()
	factor := min(size.X, size.Y) / (4 * dataset.MaxSide)
	if alone {
		factor = min(size.X, size.Y, max(size.X, size.Y)/(2*dataset.PhotoSide))
	}
	small := upright(opaque(reduced(picture, max(1, factor))), orientation)
	s := sample{Width: small.Rect.Dx(), Height: small.Rect.Dy(), Colour: hasColour(small.Pix, 4)}
	s.large = isLarge(size.X, size.Y)
	if s.large && alone {
		s.Shape = s.Within(dataset.PhotoSide)
	} else if s.large {
		s.Width, s.Height = dataset.MaxSide, dataset.MaxSide
	}
	s.pixels = dataset.Fit(small, s.Shape)
	return s
}

func isLarge(width, height int) bool { return max(width, height) > dataset.MaxSide }

// storedArea is how many pixels are kept of one image among many.
func storedArea(width, height int) int64 {
	if isLarge(width, height) {
		return dataset.MaxSide * dataset.MaxSide
	}
	return int64(width * height)
}

// reduced averages squares of pixels, which takes most of a photograph's size away far faster than dataset.Fit would.
func reduced(picture image.Image, factor int) *image.RGBA {
	whole := picture.Bounds()
	small := image.NewRGBA(image.Rectangle{Max: whole.Size().Div(factor)})
	if factor == 1 {
		draw.Draw(small, small.Rect, picture, whole.Min, draw.Src)
		return small
	}
	strip, area := image.NewRGBA(image.Rect(0, 0, small.Rect.Dx()*factor, factor)), factor*factor
	corner := whole.Min.Add(whole.Size().Sub(small.Rect.Max.Mul(factor)).Div(2))
	for y := range small.Rect.Dy() {
		draw.Draw(strip, strip.Rect, picture, corner.Add(image.Pt(0, y*factor)), draw.Src)
		for x := range small.Rect.Dx() {
			r, g, b, a := area/2, area/2, area/2, area/2
			for row := range factor {
				for p := strip.Pix[strip.PixOffset(x*factor, row):][:4*factor]; len(p) >= 4; p = p[4:] {
					r, g, b, a = r+int(p[0]), g+int(p[1]), b+int(p[2]), a+int(p[3])
				}
			}
			copy(small.Pix[small.PixOffset(x, y):], []byte{byte(r / area), byte(g / area), byte(b / area), byte(a / area)})
		}
	}
	return small
}

// opaque lays a picture on white, or on black if it is pale grey ink that white would swallow.
func opaque(picture *image.RGBA) *image.RGBA {
	if picture.Opaque() {
		return picture
	}
	var light, cover int
	for p := picture.Pix; len(p) >= 4; p = p[4:] {
		light, cover = light+int(p[1]), cover+int(p[3])
	}
	onBlack := 3*light > 2*cover && !hasColour(picture.Pix, 4)
	for p := picture.Pix; len(p) >= 4; p = p[4:] {
		if paper := 255 - p[3]; !onBlack {
			p[0], p[1], p[2] = p[0]+paper, p[1]+paper, p[2]+paper
		}
		p[3] = 255
	}
	return picture
}

// upright undoes an EXIF orientation, which runs from 1 for none to 8.
func upright(picture *image.RGBA, orientation int) *image.RGBA {
	pixels, size := turn(picture.Pix, picture.Rect.Size(), orientation)
	return &image.RGBA{Pix: pixels, Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
}

// turn is upright for pixels of any number of bytes.
func turn(pixels []byte, size image.Point, orientation int) ([]byte, image.Point) {
	if orientation < 2 || orientation > 8 {
		return pixels, size
	}
	how := [...]struct{ mirror, flip, transpose bool }{
		2: {true, false, false}, 3: {true, true, false}, 4: {false, true, false},
		5: {false, false, true}, 6: {false, true, true}, 7: {true, true, true}, 8: {true, false, true},
	}[orientation]
	width, height, step := size.X, size.Y, len(pixels)/(size.X*size.Y)
	if how.transpose {
		size = image.Pt(height, width)
	}
	turned := make([]byte, len(pixels))
	for y := range height {
		for x := range width {
			to := image.Pt(x, y)
			if how.mirror {
				to.X = width - 1 - x
			}
			if how.flip {
				to.Y = height - 1 - y
			}
			if how.transpose {
				to.X, to.Y = to.Y, to.X
			}
			copy(turned[(to.Y*size.X+to.X)*step:][:step], pixels[(y*width+x)*step:])
		}
	}
	return turned, size
}

// hasColour allows for the faint tint that compression gives to grey.
func hasColour(pixels []byte, channels int) bool {
	const tint = 3
	for p := pixels; len(p) >= channels; p = p[channels:] {
		if max(p[0], p[1], p[2])-min(p[0], p[1], p[2]) > tint {
			return true
		}
	}
	return false
}

func toByte(value float64) byte {
	switch {
	case value >= 255:
		return 255
	case value > 0:
		return byte(value + 0.5)
	}
	return 0
}
