package render

import (
	"image"
	"math"
	"strings"
	"unicode"

	xdraw "golang.org/x/image/draw"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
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

// crisp enlarges the pictures in a vector file beforehand, since slide programs smooth what they enlarge.
type crisp struct{ vg.Canvas }

func (c crisp) DrawImage(area vg.Rectangle, picture image.Image) {
	size := picture.Bounds().Size()
	large := image.NewRGBA(image.Rectangle{Max: size.Mul(max(1, min(16, 2400/max(size.X, size.Y))))})
	xdraw.NearestNeighbor.Scale(large, large.Rect, picture, picture.Bounds(), xdraw.Src, nil)
	c.Canvas.DrawImage(area, large)
}

// mendedPDF does what gonum's PDF canvas gets wrong.
type mendedPDF struct{ vg.Canvas }

// DrawImage turns over a picture that would come out upside down.
func (c mendedPDF) DrawImage(area vg.Rectangle, picture image.Image) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: area.Min.Y + area.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(area, picture)
}

// FillString draws as shapes any text that is bold or beyond ASCII.
func (c mendedPDF) FillString(face font.Face, at vg.Point, text string) {
	if face.Font.Weight == xfont.WeightNormal && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		c.Canvas.FillString(face, at, text)
		return
	}
	const em = 1024
	point := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: vg.Length(-p.Y)}.Scale(face.Font.Size / (64 * em)))
	}
	var buffer sfnt.Buffer
	for _, r := range text {
		glyph, _ := face.Face.GlyphIndex(&buffer, r) // a missing letter becomes the font's empty box
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, fixed.I(em), nil)
		var path vg.Path
		var pen vg.Point
		for _, segment := range segments {
			switch from, to := pen, point(segment.Args[0]); segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(to)
				pen = to
			case sfnt.SegmentOpLineTo:
				path.Line(to)
				pen = to
			default: // a quadratic curve, which the canvas draws rightly only as a cubic one
				pen = point(segment.Args[1])
				path.CubeTo(from.Add(to.Sub(from).Scale(2.0/3)), pen.Add(to.Sub(pen).Scale(2.0/3)), pen)
			}
		}
		if len(path) > 0 {
			c.Fill(path)
		}
		at.X += face.Width(string(r))
	}
}
