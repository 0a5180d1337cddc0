package render

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"testing"
)

func TestAnEnlargedPNGHoldsExactlyThePicture(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, colours := range []int{1, 2, 256, 257, 1000} {
		for _, size := range []image.Point{{1, 1}, {1, 9}, {47, 60}} {
			picture, zoom := image.NewRGBA(image.Rectangle{Max: size}), 1+random.IntN(4)
			for p := range size.X * size.Y {
				x, y := p%size.X, p/size.X
				c := (y*2/3*size.X + x) % colours // so that some rows repeat
				picture.SetRGBA(x, y, color.RGBA{uint8(c * 37), uint8(c >> 8), uint8(c * 101), 255})
			}
			got, err := png.Decode(bytes.NewReader(encodePNG(picture, zoom)))
			if err != nil || got.Bounds().Size() != size.Mul(zoom) {
				t.Fatalf("%d colours in %v, %d times as large: %v", colours, size, zoom, err)
			}
			for p := range size.X * size.Y * zoom * zoom {
				if x, y := p%(size.X*zoom), p/(size.X*zoom); color.RGBAModel.Convert(got.At(x, y)) != picture.At(x/zoom, y/zoom) {
					t.Fatalf("%d colours in %v, %d times as large: dot (%d, %d) differs", colours, size, zoom, x, y)
				}
			}
		}
	}
}
