package export

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/denoise"
	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
)

// NumPy's names for the types of values.
const numpyFloat, numpyByte = "<f4", "|u1"

// array is one member of an .npz file. It is made a row at a time, since a data set may be large.
type array struct {
	name, kind string
	shape      []int
	row        func(i int) []byte
}

func matrixArray(name string, m ae.Matrix) array {
	return array{name, numpyFloat, []int{m.Rows, m.Cols}, func(i int) []byte { return engine.Wrap(m.Slice(i, i+1)).Bytes() }}
}

func labelArray(name string, labels []byte) array {
	return array{name, numpyByte, []int{len(labels)}, func(i int) []byte { return labels[i : i+1] }}
}

// NPY writes images as float32: images × height × width, and × 3 for colour.
func NPY(w io.Writer, images dataset.Images) error {
	return floatArray("", images, shapeOf(images)).write(w)
}

// PictureNPY writes a picture of floats: height × width, and × 3 for colour.
func PictureNPY(w io.Writer, p denoise.Picture) error {
	line := p.Width * p.PixelBytes()
	return array{"", numpyFloat, shapeOf(dataset.Images{Shape: p.Shape})[1:], func(y int) []byte { return p.Pix[y*line:][:line] }}.write(w)
}

func shapeOf(images dataset.Images) []int {
	if images.Colour {
		return []int{images.Count, images.Height, images.Width, images.Channels()}
	}
	return []int{images.Count, images.Height, images.Width}
}

func floatArray(name string, images dataset.Images, shape []int) array {
	pixels := kernel.NewMatrix(1, images.Pixels())
	return array{name, numpyFloat, shape, func(i int) []byte {
		images.Read(pixels.Row(0), i)
		return engine.Wrap(pixels).Bytes()
	}}
}

// imageArray turns pixels back into the bytes that they came from. Only points were never bytes.
func imageArray(name string, images dataset.Images, points bool) array {
	if points {
		return floatArray(name, images, []int{images.Count, images.Pixels()})
	}
	pixels, row := make([]float32, images.Pixels()), make([]byte, images.Pixels())
	return array{name, numpyByte, shapeOf(images), func(i int) []byte {
		images.Read(pixels, i)
		for p, value := range pixels {
			row[p] = byte(255*value + 0.5)
		}
		return row
	}}
}

func writeNPZ(w io.Writer, arrays ...array) error {
	archive := newArchive(w)
	for _, a := range arrays {
		member, err := archive.Create(a.name + ".npy")
		if err != nil {
			return err
		}
		if err := a.write(member); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (a array) write(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<16) // which keeps its first error for Flush
	_, _ = out.Write(a.header())
	for i := range a.shape[0] {
		_, _ = out.Write(a.row(i))
	}
	return out.Flush()
}

// header is that of version 1.0 of the .npy format, padded so that the values start at a multiple of 64.
func (a array) header() []byte {
	const magic = "\x93NUMPY\x01\x00"
	shape := joined(a.shape, ", ")
	if len(a.shape) == 1 {
		shape += ","
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", a.kind, shape)
	text += strings.Repeat(" ", 63-(len(magic)+2+len(text))%64) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(text))), text...)
}
