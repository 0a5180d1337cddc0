package render

import (
	"bytes"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// svgRepairs match only markup, since text has its quotes and brackets escaped.
var svgRepairs = strings.NewReplacer(
	// Few machines have Liberation Sans, and Arial has the same widths.
	`"font-family:Liberation Sans`, `"font-family:Liberation Sans,Arial,sans-serif`,
	`<image `, `<image style="image-rendering:pixelated" `,
	// gonum mislabels its PNGs, and librsvg believes the label.
	`"data:image/jpg;`, `"data:image/png;`,
)

// SVG encodes the figure. All text stays as it is, for the viewer's fonts.
func (f Figure) SVG() ([]byte, error) {
	canvas := vgsvg.New(vg.Length(f.Width)*px, vg.Length(f.Height)*px)
	f.drawVector(canvas)
	var file bytes.Buffer
	_, err := canvas.WriteTo(&file)
	return []byte(svgRepairs.Replace(file.String())), err
}
