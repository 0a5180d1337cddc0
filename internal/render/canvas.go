package render

import (
	"image"
	"math"

	xdraw "golang.org/x/image/draw"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// raster is gonum's image canvas, but it enlarges pictures without smoothing them.
type raster struct {
	*vgimg.Canvas
	pixels  *image.RGBA
	density float64
}

func newRaster(width, height int, density float64, paper Color) raster {
	dpi := max(1, int(math.Round(96*density)))
	size := vgimg.UseWH(vg.Length(max(1, width))*vg.Inch/vg.Length(dpi), vg.Length(max(1, height))*vg.Inch/vg.Length(dpi))
	canvas := vgimg.NewWith(size, vgimg.UseDPI(dpi), vgimg.UseBackgroundColor(paper))
	return raster{canvas, canvas.Image().(*image.RGBA), density}
}

func (r raster) DrawImage(area vg.Rectangle, picture image.Image) {
	dots := func(length vg.Length) int { return int(math.Round(float64(length/px) * r.density)) }
	bottom := r.pixels.Rect.Max.Y
	target := image.Rect(dots(area.Min.X), bottom-dots(area.Max.Y), dots(area.Max.X), bottom-dots(area.Min.Y))
	if target.Size() == picture.Bounds().Size() {
		xdraw.Draw(r.pixels, target, picture, picture.Bounds().Min, xdraw.Src)
	} else {
		xdraw.NearestNeighbor.Scale(r.pixels, target, picture, picture.Bounds(), xdraw.Src, nil)
	}
}

// crispPNG encodes a picture for a vector file. It enlarges it beforehand, since slide programs smooth what they enlarge.
func crispPNG(picture image.Image) []byte {
	size := picture.Bounds().Size()
	pixels := image.NewRGBA(image.Rectangle{Max: size})
	xdraw.Draw(pixels, pixels.Rect, picture, picture.Bounds().Min, xdraw.Src)
	return encodePNG(pixels, max(1, min(16, 2400/max(size.X, size.Y))))
}
