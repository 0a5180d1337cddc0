package figure

import (
	"fmt"
	"image"
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// Mosaic lays out some of a layer's feature maps in one picture, a pixel apart.
type Mosaic struct {
	Width   int `json:"width"` // of one map
	Height  int `json:"height"`
	Maps    int `json:"maps"`  // that the layer has
	First   int `json:"first"` // of those shown
	Count   int `json:"count"`
	Columns int `json:"columns"`
}

// newMosaic holds as many maps as fit in a square of pixels, and among them a given one.
func newMosaic(maps ae.Maps, side, including int) Mosaic {
	across, down := max(1, (side+1)/(maps.Width+1)), max(1, (side+1)/(maps.Height+1))
	m := Mosaic{Width: maps.Width, Height: maps.Height, Maps: maps.Channels, Count: min(maps.Channels, across*down)}
	square := int(math.Ceil(math.Sqrt(float64(m.Count*(m.Height+1)) / float64(m.Width+1))))
	m.First = including / m.Count * m.Count
	m.Count = min(m.Count, m.Maps-m.First)
	m.Columns = min(square, across, m.Count)
	return m
}

// within returns where some places of one map are in the picture.
func (m Mosaic) within(unit int, places image.Rectangle) image.Rectangle {
	unit -= m.First
	return places.Add(image.Pt(unit%m.Columns*(m.Width+1), unit/m.Columns*(m.Height+1)))
}

// arrange returns the picture of a layer's values, without its colours.
func (m Mosaic) arrange(values []float32) render.Picture {
	picture := blank(m.Columns*(m.Width+1)-1, (m.Count+m.Columns-1)/m.Columns*(m.Height+1)-1, 1)
	for unit := m.First; unit < m.First+m.Count; unit++ {
		corner := m.within(unit, image.Rectangle{}).Min
		for place := range m.Width * m.Height {
			picture.Values[(corner.Y+place/m.Width)*picture.Width+corner.X+place%m.Width] = values[place*m.Maps+unit]
		}
	}
	return picture
}

// mosaicTile shows maps in the colours of a grid of units. Each is scaled alone, or most would be too faint to read.
func (s scene) mosaicTile(m Mosaic, values []float32, run train.Run) render.Tile {
	scaled, limits := slices.Clone(values), make([]float32, m.Maps)
	for j, value := range values {
		limits[j%m.Maps] = max(limits[j%m.Maps], value, -value)
	}
	for j := 0; j < len(scaled) && len(scaled) > m.Maps; j++ { // a map of one place would always be full
		scaled[j] /= max(1e-30, limits[j%m.Maps])
	}
	return render.Tile{Picture: s.asUnits(m.arrange(scaled), scaled, run)}
}

// blank is a picture that the paper shows through.
func blank(width, height, channels int) render.Picture {
	return render.Plain(slices.Repeat([]float32{float32(math.NaN())}, width*height*channels), width, height)
}

// paste copies a part of a picture to the middle of a box in another, enlarged by the whole number that fits.
func paste(onto render.Picture, box image.Rectangle, from render.Picture, part image.Rectangle) {
	channels, zoom := len(from.Values)/(from.Width*from.Height), min(box.Dx()/part.Dx(), box.Dy()/part.Dy())
	corner := box.Min.Add(box.Size().Sub(part.Size().Mul(zoom)).Div(2))
	for y := range part.Dy() * zoom {
		for x := range part.Dx() * zoom {
			pixel := from.Values[((part.Min.Y+y/zoom)*from.Width+part.Min.X+x/zoom)*channels:][:channels]
			copy(onto.Values[((corner.Y+y)*onto.Width+corner.X+x)*channels:], pixel)
		}
	}
}

// cropped returns a part of a picture, on the same scale.
func cropped(picture render.Picture, part image.Rectangle) render.Picture {
	crop := picture
	crop.Width, crop.Height = part.Dx(), part.Dy()
	crop.Values = make([]float32, crop.Width*crop.Height*len(picture.Values)/(picture.Width*picture.Height))
	paste(crop, part.Sub(part.Min), picture, part)
	return crop
}

// pixelAt is one place, as a rectangle.
func pixelAt(at image.Point) image.Rectangle { return image.Rect(at.X, at.Y, at.X+1, at.Y+1) }

// dimensions writes the shape of maps, or only the count of a dense layer's units.
func dimensions(maps ae.Maps) string {
	if maps.Width*maps.Height == 1 {
		return grouped(maps.Channels)
	}
	return fmt.Sprintf("%d×%d×%d", maps.Width, maps.Height, maps.Channels)
}

// outputShape is that of block l among all of a network's. A dense block gives maps if a convolution reads them.
func outputShape(blocks []ae.Block, l int) ae.Maps {
	if l+1 < len(blocks) {
		if next, ok := blocks[l+1].Conv(); ok {
			return next.In()
		}
	}
	return blocks[l].Maps()
}
