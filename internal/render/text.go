package render

import (
	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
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

func (v View) style(ink Color, bold bool) text.Style {
	style := text.Style{
		Color: ink, Handler: plot.DefaultTextHandler,
		Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: vg.Length(v.Type) * px},
	}
	if bold {
		style.Font.Weight = xfont.WeightBold
	}
	return style
}

func (v View) widthOf(line string, bold bool) float64 {
	return float64(v.style(0, bold).Width(line) / px)
}

// shorten cuts a line of text to fit a width.
func (v View) shorten(line string, bold bool, width float64) string {
	for letters := []rune(line); len(letters) > 1 && v.widthOf(line, bold) > width+0.01; {
		letters = letters[:len(letters)-1]
		line = string(letters) + "…"
	}
	return line
}

func (v View) lineHeight() float64 { return 1.45 * float64(v.Type) }
