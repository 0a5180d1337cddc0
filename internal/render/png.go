package render

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"sync"
)

var encoder = png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: &encoderPool{}}

type encoderPool struct{ pool sync.Pool }

func (p *encoderPool) Put(buffer *png.EncoderBuffer) { p.pool.Put(buffer) }
func (p *encoderPool) Get() *png.EncoderBuffer {
	buffer, _ := p.pool.Get().(*png.EncoderBuffer)
	return buffer
}

// PNG encodes the figure.
func (f Figure) PNG() ([]byte, error) {
	var file bytes.Buffer
	err := encoder.Encode(&file, withPalette(f.Image()))
	return file.Bytes(), err
}

// withPalette returns the same picture at one byte a pixel if it has few enough colours, as a sheet with
// one ramp has. That encodes three times as fast. image/draw would search the palette for every pixel.
func withPalette(picture *image.RGBA) image.Image {
	const slotBits = 10
	var colours [1 << slotBits]uint32 // a hash table; 0 is free, since every colour is opaque
	var indexes [1 << slotBits]uint8
	small := image.NewPaletted(picture.Rect, nil)
	for p := range small.Pix {
		c := binary.LittleEndian.Uint32(picture.Pix[4*p:])
		slot := c * 0x9e3779b1 >> (32 - slotBits)
		for colours[slot] != c && colours[slot] != 0 {
			slot = (slot + 1) % (1 << slotBits)
		}
		if colours[slot] == 0 {
			if len(small.Palette) == 256 {
				return picture
			}
			colours[slot], indexes[slot] = c, uint8(len(small.Palette))
			small.Palette = append(small.Palette, color.RGBA{uint8(c), uint8(c >> 8), uint8(c >> 16), uint8(c >> 24)})
		}
		small.Pix[p] = indexes[slot]
	}
	return small
}
