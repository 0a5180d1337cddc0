package render

import (
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Words is text that is yet to be placed.
type Words struct {
	Text  string
	Color Color
	Bold  bool
}

// typesetter is the text.Handler that measures and draws all of a figure's text, so that none can vanish. What
// the built-in font cannot draw is replaced if there are stand-ins, and else left to the page or the SVG's viewer.
type typesetter struct {
	View
	standIns *standIns
	forPage  []Label // with Y from the bottom
}

func (t *typesetter) style(ink Color, bold bool) text.Style {
	style := text.Style{Color: ink, Handler: t, Font: font.From(sans, vg.Length(t.Type)*px)}
	if bold {
		style.Font.Weight = xfont.WeightBold
	}
	return style
}

func (t *typesetter) widthOf(line string, bold bool) float64 {
	return float64(t.style(0, bold).Width(line) / px)
}

// shorten cuts a line of text to fit a width.
func (t *typesetter) shorten(line string, bold bool, width float64) string {
	return t.cut(line, bold, width, "…")
}

func (t *typesetter) cut(line string, bold bool, width float64, ending string) string {
	fits := func() bool { return t.widthOf(line, bold) <= width+0.01 }
	if line = clean(line); t.standIns != nil && !drawable(line) && !fits() {
		line = t.standIns.brief.Replace(line)
	}
	line = t.written(line)
	for letters := []rune(line); len(letters) > 1 && !fits(); {
		letters = letters[:len(letters)-1]
		line = string(letters) + ending
	}
	return line
}

// written returns a line as the figure will show it.
func (t *typesetter) written(line string) string {
	if line = clean(line); t.standIns == nil || drawable(line) {
		return line
	}
	return questionMarks(t.standIns.full.Replace(line))
}

func (v View) lineHeight() float64 { return 1.45 * float64(v.Type) }

func plain() text.Plain { return text.Plain{Fonts: font.DefaultCache} }

func (*typesetter) Cache() *font.Cache               { return font.DefaultCache }
func (*typesetter) Extents(f font.Font) font.Extents { return plain().Extents(f) }
func (t *typesetter) Lines(line string) []string     { return []string{t.written(line)} }

func (*typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	var guessed vg.Length
	width, height, depth = plain().Box(strings.Map(func(letter rune) rune {
		if missing(letter) {
			guessed += vg.Length(ems(letter)) * f.Size
			return -1
		}
		return letter
	}, line), f)
	return width + guessed, height, depth
}

func (t *typesetter) Draw(canvas vg.Canvas, line string, style text.Style, at vg.Point) {
	switch line = t.written(line); {
	case drawable(line):
		plain().Draw(canvas, line, style, at)
	case t.Bare && style.Rotation != 0: // the page cannot turn a label
		plain().Draw(canvas, questionMarks(line), style, at)
	case t.Bare:
		extents := style.FontExtents()
		baseline := at.Y + style.Height(line)*vg.Length(style.YAlign) + style.Font.Size - extents.Ascent
		middle := baseline + (extents.Ascent-extents.Descent)/2
		bold := style.Font.Weight == xfont.WeightBold
		t.forPage = append(t.forPage, Label{line, style.Color.(Color), bold, float64(at.X / px), float64(middle / px), -float64(style.XAlign)})
	default: // gonum aligns by the width of the font's empty boxes
		boxes, _, _ := plain().Box(line, style.Font)
		style.XAlign *= text.XAlignment(style.Width(line) / boxes)
		plain().Draw(canvas, line, style, at)
	}
}
