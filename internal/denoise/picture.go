package denoise

import (
	"encoding/binary"
	"image"
	"image/png"
	"io"
	"math"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
)

// MaxPixels bounds a picture. Cameras of "24 megapixels" have a little more than that.
const MaxPixels = 25_000_000

// Depth is how many bytes one value of a picture takes.
type Depth int

// The depths. Only floats can leave [0, 1].
const (
	Bits8  Depth = 1
	Bits16 Depth = 2
	Floats Depth = 4
)

// Picture is a whole picture. It is kept as compactly as it came, and only tiles of it are ever worked on as floats.
type Picture struct {
	dataset.Shape
	Depth Depth
	Alpha bool // cleaning leaves it as it is
	// Pix is laid out as in image.Gray or image.NRGBA, or their 16-bit forms. Floats are as NumPy has them, with no alpha.
	Pix []byte
}

// FromValues returns a picture of floats.
func FromValues(shape dataset.Shape, values []float32) Picture {
	p := Picture{Shape: shape, Depth: Floats}.Blank()
	p.Write(p.Bounds(), values)
	return p
}

// Blank returns a black picture of the same form.
func (p Picture) Blank() Picture {
	p.Pix = make([]byte, p.Width*p.Height*p.PixelBytes())
	return p
}

// Bounds is the whole picture.
func (p Picture) Bounds() image.Rectangle { return image.Rect(0, 0, p.Width, p.Height) }

// PixelBytes is how much of Pix each pixel takes.
func (p Picture) PixelBytes() int {
	if p.Depth != Floats && (p.Colour || p.Alpha) {
		return 4 * int(p.Depth)
	}
	return p.Channels() * int(p.Depth)
}

// rows visits each row of a rectangle, as it is stored and as its part of some values.
func (p Picture) rows(r image.Rectangle, values []float32, visit func(stored []byte, values []float32)) {
	line := r.Dx() * p.Channels()
	for y := range r.Dy() {
		visit(p.Pix[((r.Min.Y+y)*p.Width+r.Min.X)*p.PixelBytes():], values[y*line:][:line])
	}
}

// Read returns the values in a rectangle: row by row, with a pixel's colours together. It uses a buffer if that is large enough.
func (p Picture) Read(r image.Rectangle, buffer []float32) []float32 {
	channels, step := p.Channels(), p.PixelBytes()
	values := resized(buffer, r.Dx()*r.Dy()*channels)
	p.rows(r, values, func(stored []byte, values []float32) {
		if step == 1 {
			kernel.FromBytes(values, stored)
			return
		}
		for x := range r.Dx() {
			for c := range channels {
				values[x*channels+c] = p.Depth.get(stored[x*step+c*int(p.Depth):])
			}
		}
	})
	return values
}

// Write is the opposite of Read, and makes the pixels opaque.
func (p Picture) Write(r image.Rectangle, values []float32) {
	channels, step, depth := p.Channels(), p.PixelBytes(), int(p.Depth)
	p.rows(r, values, func(stored []byte, values []float32) {
		if step == 1 {
			for x, value := range values {
				stored[x] = byte(255*clip(value) + 0.5)
			}
			return
		}
		for x := range r.Dx() {
			for c := range step / depth {
				value := float32(1)
				if c < 3 {
					value = values[x*channels+min(c, channels-1)]
				}
				p.Depth.set(stored[x*step+c*depth:], value)
			}
		}
	})
}

// alphaAt returns where a pixel's alpha is stored.
func (p Picture) alphaAt(at image.Point) []byte {
	return p.Pix[(at.Y*p.Width+at.X)*p.PixelBytes()+3*int(p.Depth):]
}

func (d Depth) get(stored []byte) float32 {
	switch d {
	case Bits8:
		return float32(stored[0]) / 0xff
	case Bits16:
		return float32(binary.BigEndian.Uint16(stored)) / 0xffff
	}
	return math.Float32frombits(binary.LittleEndian.Uint32(stored))
}

func (d Depth) set(stored []byte, value float32) {
	switch d {
	case Bits8:
		stored[0] = byte(0xff*clip(value) + 0.5)
	case Bits16:
		binary.BigEndian.PutUint16(stored, uint16(0xffff*clip(value)+0.5))
	default:
		binary.LittleEndian.PutUint32(stored, math.Float32bits(value))
	}
}

// clip brings a value into [0, 1], and NaN to 0.
func clip(value float32) float32 {
	if value >= 1 {
		return 1
	} else if value > 0 {
		return value
	}
	return 0
}

func resized(buffer []float32, size int) []float32 {
	if cap(buffer) < size {
		return make([]float32, size)
	}
	return buffer[:size]
}

// WritePNG encodes a picture of 8 or 16 bits.
func (p Picture) WritePNG(w io.Writer) error {
	var picture image.Image
	switch stride := p.Width * p.PixelBytes(); p.PixelBytes() {
	case 1:
		picture = &image.Gray{Pix: p.Pix, Stride: stride, Rect: p.Bounds()}
	case 2:
		picture = &image.Gray16{Pix: p.Pix, Stride: stride, Rect: p.Bounds()}
	case 4:
		picture = &image.NRGBA{Pix: p.Pix, Stride: stride, Rect: p.Bounds()}
	default:
		picture = &image.NRGBA64{Pix: p.Pix, Stride: stride, Rect: p.Bounds()}
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
}
