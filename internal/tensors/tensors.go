// Package tensors reads and writes named float32 tensors in the safetensors format, for the store and for exports.
package tensors

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/nlpodyssey/safetensors"

	"autoencoder-playground/internal/ae"
)

// File is tensors and some text about them. It refers to the tensors' own values, so it takes no memory.
type File struct {
	Tensors  []ae.Tensor
	Metadata map[string]string
}

// Add appends some tensors, with a prefix to their names.
func (f *File) Add(prefix string, tensors ...ae.Tensor) {
	f.Tensors = append(f.Tensors, Prefixed(prefix, tensors)...)
}

// Prefixed returns tensors under longer names.
func Prefixed(prefix string, tensors []ae.Tensor) (renamed []ae.Tensor) {
	for _, t := range tensors {
		renamed = append(renamed, ae.Tensor{Name: prefix + t.Name, Parameter: t.Parameter})
	}
	return renamed
}

// Size is the number of bytes in the tensors.
func (f File) Size() (bytes int) {
	for _, t := range f.Tensors {
		bytes += 4 * t.Size()
	}
	return bytes
}

// Write encodes one tensor at a time.
func (f File) Write(w io.Writer) error {
	views := map[string]view{}
	for _, t := range f.Tensors {
		views[t.Name] = view{t}
	}
	return safetensors.SerializeToWriter(views, f.Metadata, w)
}

type view struct{ ae.Tensor }

func (v view) DType() safetensors.DType { return safetensors.F32 }
func (v view) Data() []byte             { return v.Bytes() }
func (v view) DataLen() uint64          { return 4 * uint64(v.Size()) }

func (v view) Shape() (shape []uint64) {
	for _, size := range v.Tensor.Shape() {
		shape = append(shape, uint64(size))
	}
	return shape
}

// MaxHeaderBytes has room for an experiment with its quotes escaped, or for the curves of its runs.
const MaxHeaderBytes = 8 << 20

// Prefix is how many bytes Is needs.
const Prefix = 9

// Is reports whether a file starts as safetensors does: with the length of a JSON object, and its brace.
func Is(file []byte) bool {
	return len(file) >= Prefix && binary.LittleEndian.Uint64(file) <= math.MaxUint32 && file[8] == '{'
}

// Reader is a file that has been opened.
type Reader struct {
	safetensors.SafeTensors
	Metadata map[string]string
}

// Open checks a file's header. The reader refers to the file's bytes.
func Open(file []byte) (r Reader, err error) {
	switch {
	case !Is(file):
		return r, errors.New("this is not a safetensors file")
	case binary.LittleEndian.Uint64(file) > MaxHeaderBytes:
		return r, errors.New("this safetensors file has a longer header than any that the playground saves")
	}
	_, header, err := safetensors.ReadMetadata(file)
	if err == nil {
		r.SafeTensors, err = safetensors.Deserialize(file)
	}
	// The library's sum of the lengths can wrap round.
	for name, info := range header.Tensors() {
		if info.DataOffsets[1] > uint64(len(file)) {
			err = fmt.Errorf("%q lies beyond its end", name)
		}
	}
	if err != nil {
		return r, fmt.Errorf("this safetensors file is cut short or damaged (%.100s)", err.Error())
	}
	r.Metadata = header.Metadata()
	return r, nil
}

// Fill overwrites tensors with the file's of the same names and shapes.
func (r Reader) Fill(tensors ...ae.Tensor) error {
	for _, t := range tensors {
		saved, ok := r.Tensor(t.Name)
		switch {
		case !ok:
			return fmt.Errorf("%s is missing", t.Name)
		case saved.DType() != safetensors.F32:
			return fmt.Errorf("%s must be float32, not %v", t.Name, saved.DType())
		case !slices.Equal(saved.Shape(), view{t}.Shape()):
			return fmt.Errorf("%s must have the shape %v, not %.40s", t.Name, t.Shape(), fmt.Sprint(saved.Shape()))
		}
		t.SetBytes(saved.Data())
	}
	return nil
}
