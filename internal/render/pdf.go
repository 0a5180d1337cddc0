package render

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// PDF encodes the figure.
func (f Figure) PDF() ([]byte, error) {
	f = f.withStandIns()
	width, height := (vg.Length(f.Width) * px).Points(), (vg.Length(f.Height) * px).Points()
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width, Ht: height}})
	doc.AddPage()
	f.drawVector(&pdfCanvas{doc: doc, height: height})
	var file bytes.Buffer
	err := doc.Output(&file)
	return file.Bytes(), err
}

// pdfCanvas is a vg.Canvas that embeds only the letters that it uses. gonum's own needs a temporary folder to
// embed a font, and garbles text beyond ASCII. The document keeps the first error.
type pdfCanvas struct {
	doc    *fpdf.Fpdf
	height float64 // gonum measures from the bottom, and fpdf from the top
	images int
}

const degrees = 180 / math.Pi

func (c *pdfCanvas) xy(p vg.Point) (x, y float64) { return p.X.Points(), c.height - p.Y.Points() }

func (c *pdfCanvas) Push()                        { c.doc.TransformBegin() }
func (c *pdfCanvas) Pop()                         { c.doc.TransformEnd() }
func (c *pdfCanvas) Rotate(radians float64)       { c.doc.TransformRotate(radians*degrees, 0, c.height) }
func (c *pdfCanvas) Scale(x, y float64)           { c.doc.TransformScale(100*x, 100*y, 0, c.height) }
func (c *pdfCanvas) Translate(by vg.Point)        { c.doc.TransformTranslate(by.X.Points(), -by.Y.Points()) }
func (c *pdfCanvas) SetLineWidth(width vg.Length) { c.doc.SetLineWidth(width.Points()) }
func (c *pdfCanvas) Fill(path vg.Path)            { c.drawPath(path, "F") }

func (c *pdfCanvas) Stroke(path vg.Path) {
	if c.doc.GetLineWidth() > 0 { // PDF would draw a hairline
		c.drawPath(path, "D")
	}
}

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	var dashes []float64
	for _, dash := range pattern {
		dashes = append(dashes, dash.Points())
	}
	c.doc.SetDashPattern(dashes, offset.Points())
}

func (c *pdfCanvas) SetColor(ink color.Color) {
	rgb := color.RGBAModel.Convert(ink).(color.RGBA)
	r, g, b := int(rgb.R), int(rgb.G), int(rgb.B)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
}

func (c *pdfCanvas) drawPath(path vg.Path, style string) {
	for _, part := range path {
		switch x, y := c.xy(part.Pos); part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.LineComp:
			c.doc.LineTo(x, y)
		case vg.ArcComp:
			c.doc.ArcTo(x, y, part.Radius.Points(), part.Radius.Points(), 0, part.Start*degrees, (part.Start+part.Angle)*degrees)
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.SetErrorf("a PDF figure can hold only lines and arcs")
		}
	}
	c.doc.DrawPath(style)
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	if c.doc.GetFontDesc(face.Name(), "").Ascent == 0 {
		var ttf bytes.Buffer // a copy, since fpdf writes into it
		_, err := face.Face.WriteSourceTo(nil, &ttf)
		c.doc.SetError(err)
		c.doc.AddUTF8FontFromBytes(face.Name(), "", ttf.Bytes())
	}
	c.doc.SetFont(face.Name(), "", face.Font.Size.Points())
	x, y := c.xy(at)
	c.doc.Text(x, y, text)
}

func (c *pdfCanvas) DrawImage(area vg.Rectangle, picture image.Image) {
	c.images++
	name, options := fmt.Sprint(c.images), fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
	c.doc.RegisterImageOptionsReader(name, options, bytes.NewReader(crispPNG(picture)))
	x, y := c.xy(vg.Point{X: area.Min.X, Y: area.Max.Y})
	c.doc.ImageOptions(name, x, y, area.Size().X.Points(), area.Size().Y.Points(), false, options, 0, "")
}
