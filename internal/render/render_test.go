package render

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func checkerboard() Tile {
	values := make([]float32, 5*5)
	for p := range values {
		values[p] = float32(p % 2)
	}
	return Tile{Picture: Plain(values, 5, len(values)/5)}
}

func TestPixelsStaySquareAndSharpAtAnyDensity(t *testing.T) {
	for _, density := range []float64{0.9, 1, 1.1, 1.25, 1.5, 2, 2.625, 3} {
		view := View{Width: 97, Height: 83, Density: density, Type: 12}
		sheet := Sheet{Rows: []Row{{Tiles: []Tile{checkerboard()}}}, Wanted: 1}
		picture := sheet.Figure(view, "").Image()
		zoom := int(83 * density / 5)
		if size := picture.Rect.Size(); size.X != 5*zoom || size.Y != 5*zoom {
			t.Fatalf("at density %v the picture is %v, want a side of %d", density, size, 5*zoom)
		}
		for y := range 5 * zoom {
			for x := range 5 * zoom {
				if level := uint8((x/zoom + y/zoom) % 2 * 255); picture.RGBAAt(x, y) != (color.RGBA{level, level, level, 255}) {
					t.Fatalf("at density %v, dot (%d, %d) is %v", density, x, y, picture.RGBAAt(x, y))
				}
			}
		}
		view.Bare = true
		if bare := sheet.Figure(view, ""); bare.Image().Rect.Dx() != 5 || math.Abs(bare.Width*density-float64(5*zoom)) > 1e-6 {
			t.Errorf("at density %v a bare sheet has %d pixels, shown %v wide", density, bare.Image().Rect.Dx(), bare.Width)
		}
	}
}

func TestAPNGHoldsExactlyThePicture(t *testing.T) {
	ramp := make([]float32, 300)
	for p := range ramp {
		ramp[p] = float32(p) / 299
	}
	view := View{Width: 300, Height: 40, Density: 1, Type: 12, Dark: true}
	for _, tiles := range [][]Tile{{{Picture: Plain(ramp, 20, len(ramp)/20)}}, {{Picture: Plain(ramp, 20, len(ramp)/20)}, {Picture: view.Signed(ramp, 20, len(ramp)/20)}}} {
		figure := Sheet{Rows: []Row{{Tiles: tiles}}, Wanted: 2}.Figure(view, "")
		file, _ := figure.PNG()
		got, err := png.Decode(bytes.NewReader(file))
		for want, p := figure.Image(), 0; p < len(want.Pix)/4; p++ {
			if x, y := p%want.Rect.Dx(), p/want.Rect.Dx(); err != nil || color.RGBAModel.Convert(got.At(x, y)) != want.At(x, y) {
				t.Fatalf("with %d ramps, dot (%d, %d) differs (%v)", len(tiles), x, y, err)
			}
		}
	}
}

func TestAWrappedSheetShowsWhatFitsAndNoMore(t *testing.T) {
	row := Row{}
	for unit := range 500 {
		tile := checkerboard()
		tile.Pick = Pick{"unit", unit}
		row.Tiles = append(row.Tiles, tile)
	}
	sheet := Sheet{Rows: []Row{row}, Wrap: true, Wanted: 20}
	if f := sheet.Figure(View{Width: 300, Height: 200, Density: 1, Type: 12}, ""); f.Width > 300 || f.Height > 200 || len(f.Regions) < 20 || len(f.Regions) > 40 {
		t.Errorf("in 300×200, %d tiles take %v×%v", len(f.Regions), f.Width, f.Height)
	}
	if f := sheet.Figure(View{Width: 300, Density: 1, Type: 12}, ""); len(f.Regions) != 500 {
		t.Errorf("with no height given, %d tiles show", len(f.Regions))
	}
}

// gonum hangs or panics on several of these numbers.
func TestAnyNumbersCanBeCharted(t *testing.T) {
	awkward := []float64{0, 0, 1, -1, 0.05, 1e-300, 1e20, -1e20, 1e300, math.NaN(), math.Inf(1), math.Inf(-1)}
	random := rand.New(rand.NewPCG(5, 6))
	draw := func() float64 { return awkward[random.IntN(len(awkward))] }
	for range 400 {
		chart := Chart{
			X: Axis{Min: draw(), Max: draw(), Log: random.IntN(2) == 0}, Y: Axis{Min: draw(), Max: draw(), Log: random.IntN(2) == 0},
			Marks: []Mark{{X: draw(), Label: "mark"}, {X: draw(), Label: "alert", Color: Light.Alert}}, Square: random.IntN(2) == 0,
		}
		for style := range Filled + 1 {
			series := Series{Label: "label", Style: style}
			for range random.IntN(5) {
				series.Points = append(series.Points, XY{X: draw(), Y: draw()})
			}
			chart.Series = append(chart.Series, series)
		}
		view := View{Width: 16 + random.IntN(300), Height: 1 + random.IntN(200), Density: 1, Type: 12}
		if size := Charts(view, "", chart).Image().Rect.Size(); size.X != view.Width || size.Y != view.Height {
			t.Fatalf("%+v in %+v is %v", chart, view, size)
		}
	}
}

func TestNamesStayTextInEveryFormat(t *testing.T) {
	const name = `</text><script>&"$\frac{ρ}( 😀`
	view := View{Width: 1200, Height: 300, Density: 1, Type: 12}
	for _, figure := range []Figure{
		Sheet{Rows: []Row{{Heading: Words{Text: name, Bold: true}, Tiles: []Tile{checkerboard()}}}}.Figure(view, ""),
		Charts(view, "", Chart{Series: []Series{{Label: name, Points: []XY{{}, {X: 1, Y: 1}}}}}),
	} {
		if pdf, err := figure.PDF(); err != nil || !bytes.HasPrefix(pdf, []byte("%PDF-")) {
			t.Errorf("the PDF fails: %v", err)
		}
		svg, _ := figure.SVG()
		var text strings.Builder
		for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			if data, ok := token.(xml.CharData); ok {
				text.Write(data)
			}
		}
		if !strings.Contains(text.String(), name) {
			t.Errorf("the SVG's text is %q", text.String())
		}
	}
}
