package render

import (
	"bytes"
	"encoding/base64"
	"image"
	"regexp"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// svgRepairs match only markup, since text has its quotes and brackets escaped.
var svgRepairs = strings.NewReplacer(
	// Few machines have Liberation Sans, and Arial has the same widths.
	`"font-family:Liberation Sans`, `"font-family:Liberation Sans,Arial,sans-serif`,
	`<image `, `<image style="image-rendering:pixelated" `,
)

// placeholder is the address of a picture as gonum writes it.
var placeholder = regexp.MustCompile(`"data:image/[^"]*"`)

// SVG encodes the figure. All text stays as it is, for the viewer's fonts.
func (f Figure) SVG() ([]byte, error) {
	canvas := &svgCanvas{Canvas: vgsvg.New(vg.Length(f.Width)*px, vg.Length(f.Height)*px)}
	f.drawVector(canvas)
	var file bytes.Buffer
	_, err := canvas.WriteTo(&file)
	return placeholder.ReplaceAllFunc([]byte(svgRepairs.Replace(file.String())), func([]byte) []byte {
		address := base64.StdEncoding.AppendEncode([]byte(`"data:image/png;base64,`), canvas.pictures[0])
		canvas.pictures = canvas.pictures[1:]
		return append(address, '"')
	}), err
}

// svgCanvas gives gonum one pixel in the place of each picture, since it encodes them slowly and labels them as JPEG.
type svgCanvas struct {
	*vgsvg.Canvas
	pictures [][]byte
}

func (c *svgCanvas) DrawImage(area vg.Rectangle, picture image.Image) {
	c.pictures = append(c.pictures, crispPNG(picture))
	c.Canvas.DrawImage(area, image.NewGray(image.Rect(0, 0, 1, 1)))
}
