package importer_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math"
	"strings"
	"testing"

	"golang.org/x/image/tiff"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/denoise"
	"autoencoder-playground/internal/importer"
)

func redrawn(canvas draw.Image, picture image.Image) image.Image {
	draw.Draw(canvas, canvas.Bounds(), picture, image.Point{}, draw.Src)
	return canvas
}

func TestAWholePictureKeepsItsSizeDepthAndAlpha(t *testing.T) {
	bounds := image.Rect(0, 0, 21, 13)
	plain, colour := grey(blobs(1, 13, 21, 1), 21), dataset.Shape{Width: 21, Height: 13, Colour: true}.Picture(blobs(1, 13, 21, 3))
	faded := redrawn(image.NewNRGBA(bounds), colour).(*image.NRGBA)
	faded.Pix[3], faded.Pix[7] = 0, 100
	deep := redrawn(image.NewGray16(bounds), plain).(*image.Gray16)
	deep.Pix[1]++
	var greyJPEG, colourJPEG, asGIF, asTIFF bytes.Buffer
	must(0, jpeg.Encode(&greyJPEG, plain, nil))
	must(0, jpeg.Encode(&colourJPEG, colour, nil))
	must(0, gif.Encode(&asGIF, colour, nil))
	must(0, tiff.Encode(&asTIFF, redrawn(image.NewRGBA64(bounds), faded), nil))
	for name, c := range map[string]struct {
		file          []byte
		depth         denoise.Depth
		colour, alpha bool
	}{
		"grey": {pngOf(plain), 1, false, false}, "16 bits": {pngOf(deep), 2, false, false},
		"grey as colour": {pngOf(redrawn(image.NewRGBA(bounds), plain)), 1, false, false}, "the same in 16 bits": {pngOf(redrawn(image.NewRGBA64(bounds), deep)), 2, false, false},
		"colour": {pngOf(colour), 1, true, false}, "alpha": {pngOf(faded), 1, true, true}, "premultiplied": {asTIFF.Bytes(), 2, true, true},
		"grey JPEG": {greyJPEG.Bytes(), 1, false, false}, "JPEG": {colourJPEG.Bytes(), 1, true, false}, "GIF": {asGIF.Bytes(), 1, true, false},
	} {
		picture := must(importer.Whole(c.file, nil))
		var written bytes.Buffer
		must(0, picture.WritePNG(&written))
		want, _, _ := image.Decode(bytes.NewReader(c.file))
		got, model := must(png.Decode(&written)), map[denoise.Depth]color.Model{1: color.RGBAModel, 2: color.NRGBA64Model}[c.depth]
		if picture.Depth != c.depth || picture.Colour != c.colour || picture.Alpha != c.alpha || got.Bounds() != bounds {
			t.Fatalf("%s is %v at depth %d, with alpha %v", name, picture.Shape, picture.Depth, picture.Alpha)
		}
		for p := range 21 * 13 {
			if a, b := model.Convert(got.At(p%21, p/21)), model.Convert(want.At(p%21, p/21)); a != b {
				t.Fatalf("%s: pixel %d is %v, want %v", name, p, a, b)
			}
		}
	}
}

func TestAWholePictureIsTurnedUpright(t *testing.T) {
	stored := make([]byte, 30*14)
	stored[0] = 250
	var plain bytes.Buffer
	must(0, jpeg.Encode(&plain, grey(stored, 30), &jpeg.Options{Quality: 100}))
	picture := must(importer.Whole(turnedJPEG(plain.Bytes(), 6), nil))
	if picture.Shape != (dataset.Shape{Width: 14, Height: 30}) || picture.Pix[13] < 240 {
		t.Errorf("it is %v, and starts %v", picture.Shape, picture.Pix[:14])
	}
}

func TestAWholeArrayIsNotClipped(t *testing.T) {
	values := []float64{-0.25, 0.5, 1.5, 0, 1, 0.125}
	for want, dims := range map[dataset.Shape][]int{{Width: 3, Height: 2}: {2, 3}, {Width: 6, Height: 1}: {1, 6}, {Width: 1, Height: 6}: {6, 1}, {Width: 2, Height: 3}: {1, 3, 2, 1}} {
		picture := must(importer.Whole(npy("<f8", values, dims...), nil))
		if got := picture.Read(picture.Bounds(), nil); picture.Shape != want || got[0] != -0.25 || got[2] != 1.5 {
			t.Errorf("%v becomes %v: %v", dims, picture.Shape, got)
		}
	}
	if picture := must(importer.Whole(u8(bytes.Repeat([]byte{51}, 12), 2, 2, 3), nil)); !picture.Colour || picture.Read(picture.Bounds(), nil)[11] != 0.2 {
		t.Errorf("bytes become %v", picture)
	}
}

func TestWhatCannotBeCleanedIsRefused(t *testing.T) {
	sound := pngOf(grey(blobs(1, 24, 32, 1), 32))
	for want, file := range map[string][]byte{
		"not a PNG": []byte("hello"), "damaged": sound[:len(sound)/2], "25 megapixels": []byte("GIF89a\x89\x13\x88\x13\x00\x00\x00"),
		"divide": npy("<f8", []float64{0, 255, 3, 4}, 2, 2), "NaN": npy("<f8", []float64{0, math.NaN(), 1, 1}, 2, 2), "height × width": u8(make([]byte, 8), 2, 2, 2),
	} {
		if _, err := importer.Whole(file, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q in %v", want, err)
		}
	}
}
