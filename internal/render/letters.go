package render

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
	"gonum.org/v1/plot/font"
)

var sans = font.Font{Typeface: "Liberation", Variant: "Sans"}

// missing reports whether the built-in font cannot draw a letter. It has Hebrew, but gonum would write that backwards.
func missing(letter rune) bool {
	if letter <= unicode.MaxASCII {
		return false
	}
	glyph, _ := font.DefaultCache.Lookup(sans, 0).Face.GlyphIndex(nil, letter)
	return glyph == 0 || unicode.Is(unicode.Hebrew, letter)
}

func drawable(line string) bool { return !strings.ContainsFunc(line, missing) }

// clean makes any bytes into one line that XML allows. It joins accents to their letters, since macOS keeps them
// apart in the names of files.
func clean(line string) string {
	return norm.NFC.String(strings.Map(func(letter rune) rune {
		if unicode.IsControl(letter) || letter == 0xfffe || letter == 0xffff {
			return ' '
		}
		return letter
	}, line))
}

// questionMarks is the last resort for missing letters.
func questionMarks(line string) string {
	return strings.Map(func(letter rune) rune {
		if missing(letter) {
			return '?'
		}
		return letter
	}, line)
}

// ems guesses how wide the viewer's fonts draw a missing letter. It errs on the wide side.
func ems(letter rune) float64 {
	switch kind := width.LookupRune(letter).Kind(); {
	case unicode.In(letter, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case unicode.Is(unicode.So, letter): // emoji
		return 1.25
	case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
		return 1
	case unicode.In(letter, unicode.Tamil, unicode.Malayalam, unicode.Sinhala, unicode.Myanmar):
		return 0.95
	case unicode.Is(unicode.Mc, letter):
		return 0.35
	case unicode.In(letter, unicode.Arabic, unicode.Hebrew):
		return 0.65
	}
	return 0.7
}
