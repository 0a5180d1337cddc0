package render

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"sync"
)

// PNG encodes the figure.
func (f Figure) PNG() ([]byte, error) { return encodePNG(f.Image(), 1), nil }

// PNG's numbers for the kinds of colour, and for the filters of a row.
const (
	trueColour, indexedColour     = 2, 3
	noFilter, lessLeft, lessAbove = 0, 1, 2
)

var compressors = sync.Pool{New: func() any {
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails only on an unknown level
	return compressor
}}

// encodePNG writes an opaque picture, with each pixel as a square of zoom by zoom. image/png takes several times as
// long, since it tries five filters on every row, and most rows of a figure only repeat the one above.
func encodePNG(picture *image.RGBA, zoom int) []byte {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	palette, indexes := findPalette(picture)
	colour, depth := byte(trueColour), 3
	if palette != nil {
		colour, depth = indexedColour, 1
	}
	var data bytes.Buffer // which takes every write
	compressor := compressors.Get().(*zlib.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&data)
	row, again := make([]byte, 1+width*zoom*depth), make([]byte, 1+width*zoom*depth)
	again[0] = lessAbove
	var above []byte
	for y := range height {
		pixels, repeats := picture.Pix[y*picture.Stride:][:4*width], zoom
		if !bytes.Equal(pixels, above) {
			if palette != nil {
				indexedRow(row, indexes[y*width:][:width], zoom)
			} else {
				colourRow(row, pixels, zoom)
			}
			_, _ = compressor.Write(row)
			above, repeats = pixels, zoom-1
		}
		for range repeats {
			_, _ = compressor.Write(again)
		}
	}
	_ = compressor.Close()

	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width*zoom)), uint32(height*zoom))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(size, 8, colour, 0, 0, 0))
	if palette != nil {
		file = appendChunk(file, "PLTE", palette)
	}
	return appendChunk(appendChunk(file, "IDAT", data.Bytes()), "IEND", nil)
}

func indexedRow(row, indexes []byte, zoom int) {
	row[0] = noFilter
	for dot := range zoom {
		for x, index := range indexes {
			row[1+x*zoom+dot] = index
		}
	}
}

// colourRow writes each pixel less the one on its left, so the rest of its square stays zero.
func colourRow(row, pixels []byte, zoom int) {
	row[0] = lessLeft
	var r, g, b byte
	for x := range len(pixels) / 4 {
		pixel, out := (*[3]byte)(pixels[4*x:]), (*[3]byte)(row[1+3*x*zoom:])
		out[0], out[1], out[2] = pixel[0]-r, pixel[1]-g, pixel[2]-b
		r, g, b = pixel[0], pixel[1], pixel[2]
	}
}

func appendChunk(file []byte, name string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, name...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

// findPalette returns a picture's colours and a byte for each pixel, or nil if there are too many. A sheet with one
// ramp has few enough. image/draw would search the palette for every pixel.
func findPalette(picture *image.RGBA) (palette, indexes []byte) {
	const slotBits = 10
	var colours [1 << slotBits]uint32 // a hash table; 0 is free, since every colour is opaque
	var indexOf [1 << slotBits]uint8
	indexes = make([]byte, len(picture.Pix)/4)
	for p := range indexes {
		c := binary.LittleEndian.Uint32(picture.Pix[4*p:])
		slot := c * 0x9e3779b1 >> (32 - slotBits)
		for colours[slot] != c && colours[slot] != 0 {
			slot = (slot + 1) % (1 << slotBits)
		}
		if colours[slot] == 0 {
			if len(palette) == 3*256 {
				return nil, nil
			}
			colours[slot], indexOf[slot] = c, uint8(len(palette)/3)
			palette = append(palette, picture.Pix[4*p:][:3]...)
		}
		indexes[p] = indexOf[slot]
	}
	return palette, indexes
}
