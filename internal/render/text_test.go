package render

import (
	"bytes"
	"math"
	"strings"
	"testing"
)

var foreignNames = []string{"小猫", "قطة", "बिल्ली", "חתול", "고양이", "🐈"}

// everyPlace returns a figure for each place that takes text.
func everyPlace(view View, name string) map[string]Figure {
	words, ticks, tiles := Words{Text: name}, []Tick{{Value: 0.5, Label: name}}, []Tile{checkerboard()}
	cells := []Cell{{At: XY{X: 0.5, Y: 0.5}, Fill: Light.Faint, Words: words}}
	figures := map[string]Figure{}
	for place, chart := range map[string]Chart{
		"title": {Title: words}, "x axis": {X: Axis{Label: name}}, "x tick": {X: Axis{Ticks: ticks}}, "y tick": {Y: Axis{Ticks: ticks}},
		"series": {Series: []Series{{Label: name, Points: []XY{{}, {X: 1, Y: 1}}}}}, "key": {Key: []Series{{Label: name}}},
		"mark": {Marks: []Mark{{X: 0.1, Label: name}}}, "cell": {Cells: cells}, "tag": {Tags: cells},
	} {
		figures[place] = Charts(view, "", chart)
	}
	for place, row := range map[string]Row{
		"heading": {Heading: words}, "left": {Left: words, Tiles: tiles}, "right": {Right: words, Tiles: tiles},
		"caption": {Tiles: []Tile{{Picture: tiles[0].Picture, Caption: words}}},
	} {
		figures[place] = Sheet{Rows: []Row{row}}.Figure(view, "")
	}
	return figures
}

func samePicture(a, b Figure) bool { return bytes.Equal(a.Image().Pix, b.Image().Pix) }

var (
	fileView = View{Width: 400, Height: 200, Density: 1, Type: 12}
	pageView = View{Width: 400, Height: 200, Density: 1, Type: 12, Bare: true}
)

func TestThePageAndSVGGetNamesInAnyScript(t *testing.T) {
	for _, name := range foreignNames {
		for place, f := range everyPlace(pageView, "7% "+name) {
			if l := f.Labels; len(l) != 1 || l[0].Text != "7% "+name || l[0].X < 0 || l[0].X > f.Width || l[0].Y < 0 || l[0].Y > f.Height {
				t.Errorf("%s in a %s gives the page %+v", name, place, l)
			}
		}
		for place, f := range everyPlace(fileView, name) {
			f.StandIns = map[string]string{name: "run 2"}
			if svg, _ := f.SVG(); !bytes.Contains(svg, []byte(">"+name+"<")) {
				t.Errorf("the SVG lacks %s in a %s", name, place)
			}
		}
	}
}

func TestThePagePutsALabelWhereTheChartWould(t *testing.T) {
	tag := func(name string) Figure {
		hidden := Axis{Hidden: true}
		return Charts(pageView, "", Chart{X: hidden, Y: hidden, Pointable: true, Tags: []Cell{
			{At: XY{X: 0.25, Y: 0.75}, Fill: Light.Paper, Words: Words{name, Light.Alert, true}},
		}})
	}
	f := tag("7% 猫")
	l, plane := f.Labels[0], f.Regions[0]
	if math.Abs(l.X-plane.X-plane.Width/4) > 0.01 || math.Abs(l.Y-plane.Y-plane.Height/4) > 2 || l.Align != 0.5 || !l.Bold || l.Color != Light.Alert {
		t.Errorf("in %+v the label is %+v", plane, l)
	}
	if !samePicture(f, tag("")) {
		t.Error("the picture has a part of the label too")
	}
	if f := tag("σ é Я"); f.Labels != nil || samePicture(f, tag("")) {
		t.Errorf("letters that the font has go to the page as %+v", f.Labels)
	}
}

func TestPNGAndPDFWriteStandIns(t *testing.T) {
	standIns := map[string]string{"猫": "class 1", "猫 B": "run 2", "B": "run 3"}
	for name, want := range map[string]string{
		"7% 猫 B": "7% run 2", "猫, B": "class 1, B", "狗 حب 🐈": "? ?? ?", "cafe\u0301\n2": "café 2", "a\xffb": "a?b",
	} {
		wanted := everyPlace(fileView, want)
		for place, f := range everyPlace(fileView, name) {
			f.StandIns = standIns
			if !samePicture(f.Padded(5), wanted[place].Padded(5)) {
				t.Errorf("%q in a %s is not drawn as %q", name, place, want)
			}
		}
		f := Charts(fileView, "", Chart{Y: Axis{Label: name}})
		f.StandIns = standIns
		t.Run("pdf", func(t *testing.T) {
			if text := pdfText(t, f); !strings.Contains(text, want) {
				t.Errorf("the PDF has %q, want %q", text, want)
			}
		})
	}
}

func TestATurnedLabelStaysInThePagesPicture(t *testing.T) {
	turned := func(name string) Figure { return Charts(pageView, "", Chart{Y: Axis{Label: name}}) }
	if f := turned("小猫"); f.Labels != nil || !samePicture(f, turned("??")) {
		t.Errorf("it is not drawn as question marks, and the page gets %+v", f.Labels)
	}
}

func TestLongNamesAreShortenedToTheirRoom(t *testing.T) {
	long := strings.Repeat("猫", 60)
	for place, f := range everyPlace(pageView, long) {
		if place == "x tick" || place == "cell" { // which hold numbers
			continue
		}
		l := f.Labels[0]
		width := 12 * float64(len([]rune(l.Text)))
		if start := l.X - l.Align*width; !strings.HasSuffix(l.Text, "猫…") || width > 400 || l.Align != 0.5 && (start < -1 || start+width > f.Width+1) {
			t.Errorf("in a %s, %q runs from %v to %v", place, l.Text, start, start+width)
		}
	}
	view := &typesetter{View: fileView, standIns: newStandIns(map[string]string{long: "class 13"})}
	for room, want := range map[float64]string{60: "class 13", 30: "13"} {
		if got := view.shorten(long, false, room); got != want {
			t.Errorf("in %v pixels the stand-in is %q, want %q", room, got, want)
		}
	}
}

func TestATablesColumnNamesDoNotOverlap(t *testing.T) {
	chart := Chart{X: Axis{Min: -0.5, Max: 9.5}, Cells: []Cell{{}}}
	for column := range 10 {
		chart.X.Ticks = append(chart.X.Ticks, Tick{Value: float64(column), Label: "一二三四五六七八九十"})
	}
	if l := Charts(pageView, "", chart).Labels; len(l) != 10 || l[0].Text != "一二" || l[1].X-l[0].X < 24 {
		t.Errorf("the names are %+v", l)
	}
}
