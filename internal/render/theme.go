package render

import (
	"fmt"
	"image/color"
)

// Color is 0xRRGGBB.
type Color uint32

// RGBA makes it a color.Color.
func (c Color) RGBA() (r, g, b, a uint32) { return c.opaque().RGBA() }

func (c Color) opaque() color.RGBA { return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255} }

// MarshalText writes it as CSS does.
func (c Color) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "#%06x", uint32(c)), nil }

// Towards returns the colour a fraction of the way to another.
func (c Color) Towards(other Color, fraction float64) (mixed Color) {
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(c>>shift&0xff), float64(other>>shift&0xff)
		mixed |= Color(from+(to-from)*fraction+0.5) << shift
	}
	return mixed
}

// Theme is the colours of the figures.
type Theme struct {
	Paper Color `json:"paper"`
	Ink   Color `json:"ink"`
	Muted Color `json:"muted"`
	Faint Color `json:"faint"`
	Alert Color `json:"alert"`
	// Runs follows Okabe and Ito's hues for colour-blind readers, with enough contrast to be read as text.
	Runs    []Color `json:"runs"`
	Classes []Color `json:"-"`
}

// The two themes.
var (
	Light = &Theme{
		Paper: 0xffffff, Ink: 0x14263b, Muted: 0x5a6778, Faint: 0xe6ebf1, Alert: 0xc2182b,
		Runs:    []Color{0xc44f00, 0x00805d, 0xa8468f, 0x0072b2, 0x8f6a00, 0x5b3fc4, 0x6e3a1c, 0x2f3640},
		Classes: []Color{0x0072b2, 0xc44f00, 0x00805d, 0xc2182b, 0x5b3fc4, 0x6e3a1c, 0xc23b94, 0x4a5563, 0x7d7500, 0x00838f},
	}
	Dark = &Theme{
		Paper: 0x182231, Ink: 0xe8eef6, Muted: 0x9fadbf, Faint: 0x2a3748, Alert: 0xff8591,
		Runs:    []Color{0xff8f4d, 0x35cfa0, 0xe893d1, 0x5db8f5, 0xe8cf45, 0xab9bff, 0xd2ab8f, 0xdde3ea},
		Classes: []Color{0x5db8f5, 0xff8f4d, 0x35cfa0, 0xff6b7a, 0xab9bff, 0xd2ab8f, 0xf59ad8, 0xc3ccd8, 0xe8cf45, 0x5fe0ea},
	}
)

// Theme returns the view's colours.
func (v View) Theme() *Theme {
	if v.Dark {
		return Dark
	}
	return Light
}
