// Package render draws plain values with gonum/plot: charts, and sheets of small pictures. Its functions
// are pure. All lengths are CSS pixels, from the top left.
package render

import (
	"image"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// px is one CSS pixel.
const px = vg.Inch / 96

// View is the room that a figure has, and the screen that it is for.
type View struct {
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	Density float64 `json:"density"` // device pixels for each CSS pixel
	Type    int     `json:"type"`    // the size of text
	Dark    bool    `json:"dark"`
	// Bare asks a sheet for its pictures alone, at one pixel each. The page enlarges them and sets the
	// labels itself, so a frame is small, quick to encode, and as sharp as the screen allows. A chart
	// leaves to the page only the text that the built-in font cannot draw.
	Bare bool `json:"bare"`
}

// Figure is a finished layout, ready to be drawn in any format.
type Figure struct {
	Width   float64  `json:"width"`
	Height  float64  `json:"height"`
	Labels  []Label  `json:"labels,omitempty"` // text that is not in the picture
	Regions []Region `json:"regions,omitempty"`
	Alt     string   `json:"alt"`            // a text alternative
	Data    any      `json:"data,omitempty"` // numbers that the page builds controls from

	// StandIns gives a user's names others such as "run 2", for PNG and PDF to write wherever the built-in font
	// cannot draw the name. Where room is short, they write only the last word.
	StandIns map[string]string `json:"-"`

	view    View
	density float64
	margin  float64
	layOut  func(*typesetter) Figure
	draw    func(draw.Canvas)
}

func newFigure(view View, alt string, layOut func(*typesetter) Figure) Figure {
	f := layOut(&typesetter{View: view})
	f.Alt, f.layOut = alt, layOut
	return f
}

// Padded returns the figure with a margin all round, of a whole number of device pixels.
func (f Figure) Padded(margin float64) Figure {
	margin = math.Round(margin*f.density) / f.density
	inside, length := f.draw, vg.Length(margin)*px
	f.Width, f.Height, f.margin, f.Regions = f.Width+2*margin, f.Height+2*margin, f.margin+margin, nil
	f.draw = func(canvas draw.Canvas) { inside(draw.Crop(canvas, length, -length, length, -length)) }
	return f
}

// Label is a line of text. Y is its middle, and X its start, middle or end.
type Label struct {
	Text  string  `json:"text"`
	Color Color   `json:"color"`
	Bold  bool    `json:"bold,omitempty"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Align float64 `json:"align,omitempty"` // 0, 0.5 or 1
}

// Region is a part of a figure that can be clicked.
type Region struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	Pick
}

// Pick is what a click chooses.
type Pick struct {
	Kind  string `json:"kind"`
	Index int    `json:"index"`
}

// Format is a kind of file that a figure can be saved as.
type Format struct {
	MediaType string
	Encode    func(Figure) ([]byte, error)
}

// Formats lists the formats by their file extensions.
var Formats = map[string]Format{
	"png": {"image/png", Figure.PNG},
	"svg": {"image/svg+xml", Figure.SVG},
	"pdf": {"application/pdf", Figure.PDF},
}

// Image draws the figure in device pixels.
func (f Figure) Image() *image.RGBA {
	f = f.withStandIns()
	canvas := newRaster(int(math.Round(f.Width*f.density)), int(math.Round(f.Height*f.density)), f.density, f.view.Theme().Paper)
	f.draw(draw.NewCanvas(canvas, vg.Length(f.Width)*px, vg.Length(f.Height)*px))
	return canvas.pixels
}

func (f Figure) drawVector(canvas vg.Canvas) {
	area := draw.NewCanvas(canvas, vg.Length(f.Width)*px, vg.Length(f.Height)*px)
	area.SetColor(f.view.Theme().Paper)
	area.Fill(area.Path())
	f.draw(area)
}
