package importer

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/x448/float16"
)

// row is a run of an array's values. It is reused for the next.
type row struct {
	number int       // from 1; in a table, its line
	values []float64 // NaN for text
	cells  []string  // as written, if the file holds text
}

// array is an IDX or NumPy file: a header, and then elements of one type.
type array struct {
	file    *entry
	start   int // of the elements
	dims    []int
	fortran bool // the first index changes fastest
	element
}

// element is a type as NumPy names it: 'b', 'u', 'i' or 'f' for numbers, and 'S' or 'U' for text.
type element struct {
	class byte
	size  int
	order binary.ByteOrder
}

func readArray(file *entry, header func(*bufio.Reader) (*array, error)) (*array, error) {
	reader, err := file.open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	a, err := header(bufio.NewReader(reader))
	if err != nil {
		return nil, err
	}
	a.file = file
	if len(a.dims) == 0 || slices.Min(a.dims) <= 0 {
		return nil, notImages("it is empty, or a single value")
	}
	bytes := float64(a.size)
	for _, dim := range a.dims {
		bytes *= float64(dim)
	}
	if !file.gzipped && bytes > float64(file.size-int64(a.start)) {
		return nil, fmt.Errorf("it is cut short: its header declares %s values, but it has only %d bytes", dimensions(a.dims), file.size)
	}
	if bytes > MaxUnpackedBytes {
		return nil, errUnpacked
	}
	// A dimension of 1 changes nothing in the order of the values. The first stays, since it counts the images.
	a.dims = append(a.dims[:1], slices.DeleteFunc(a.dims[1:], func(dim int) bool { return dim == 1 })...)
	return a, nil
}

func dimensions(dims []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(dims), "[]"), " ", "×")
}

func product(dims []int) int {
	n := 1
	for _, dim := range dims {
		n *= dim
	}
	return n
}

// strides are how many elements apart in the file the neighbours along each dimension are.
func (a *array) strides() []int {
	strides := make([]int, len(a.dims))
	for i := range strides {
		strides[i] = product(a.dims[i+1:])
		if a.fortran {
			strides[i] = product(a.dims[:i])
		}
	}
	return strides
}

// rows visits the values, so many at a time, with the last index changing fastest.
// With lastFirst, the last dimension is taken as the first.
func (a *array) rows(width int, lastFirst bool, visit func(row) error) error {
	file, err := a.file.open()
	if err != nil {
		return err
	}
	defer file.Close()
	count := product(a.dims)
	buffered := bufio.NewReaderSize(file, min(1<<16, a.start+count*a.size))
	if _, err := buffered.Discard(a.start); err != nil {
		return err
	}
	fill := func(raw []byte) error { _, err := io.ReadFull(buffered, raw); return err }
	if a.fortran || lastFirst {
		if fill, err = a.gatherer(lastFirst); err != nil {
			return err
		}
	}
	raw, r := make([]byte, width*a.size), row{values: make([]float64, width)}
	for r.number = 1; r.number <= count/width; r.number++ {
		if err := fill(raw); err != nil {
			return err
		}
		a.decode(&r, raw)
		if err := visit(r); err != nil {
			return err
		}
	}
	if a.fortran || lastFirst {
		return nil
	}
	if _, err = buffered.Peek(1); errors.Is(err, io.EOF) { // a checksum is tested at the end
		return nil
	}
	return err
}

// gatherer reads elements in another order than the file's, for which it must hold them all.
func (a *array) gatherer(lastFirst bool) (func(raw []byte) error, error) {
	data, err := a.file.readAll(MaxHeldBytes)
	if err != nil {
		return nil, err
	}
	if len(data) < a.start+product(a.dims)*a.size {
		return nil, errCutShort
	}
	dims, strides := a.dims, a.strides()
	if lastFirst {
		dims, strides = rotated(dims), rotated(strides)
	}
	index, at := make([]int, len(dims)), 0
	return func(raw []byte) error {
		for ; len(raw) > 0; raw = raw[a.size:] {
			copy(raw[:a.size], data[a.start+at*a.size:])
			for d := len(dims) - 1; d >= 0; d-- {
				index[d], at = index[d]+1, at+strides[d]
				if index[d] < dims[d] {
					break
				}
				index[d], at = 0, at-dims[d]*strides[d]
			}
		}
		return nil
	}, nil
}

func rotated(dims []int) []int { return slices.Concat(dims[len(dims)-1:], dims[:len(dims)-1]) }

func (e element) isText() bool { return e.class == 'S' || e.class == 'U' }

func (e element) decode(r *row, raw []byte) {
	r.cells = r.cells[:0]
	for i := range r.values {
		switch {
		case e.size == 1 && e.class == 'u':
			r.values[i] = float64(raw[i])
		case e.isText():
			r.cells = append(r.cells, e.text(raw[i*e.size:][:e.size]))
			r.values[i] = number(r.cells[i])
		default:
			r.values[i] = e.number(raw[i*e.size:])
		}
	}
}

func (e element) number(raw []byte) float64 {
	bits := uint64(raw[0])
	switch e.size {
	case 2:
		bits = uint64(e.order.Uint16(raw))
	case 4:
		bits = uint64(e.order.Uint32(raw))
	case 8:
		bits = e.order.Uint64(raw)
	}
	switch {
	case e.class == 'i':
		unused := 64 - 8*e.size
		return float64(int64(bits<<unused) >> unused)
	case e.class != 'f':
		return float64(bits)
	case e.size == 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case e.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func (e element) text(raw []byte) string {
	if e.class == 'S' {
		return strings.TrimRight(string(raw), "\x00")
	}
	letters := make([]rune, len(raw)/4)
	for i := range letters {
		letters[i] = rune(e.order.Uint32(raw[4*i:]))
	}
	return strings.TrimRight(string(letters), "\x00")
}
