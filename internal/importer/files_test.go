package importer_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/importer"
)

// folder is files by name.
type folder map[string][]byte

type content struct{ io.ReaderAt }

func (content) Close() error { return nil }

func (f folder) files() (files []importer.File) {
	for name, data := range f {
		files = append(files, importer.File{Name: name, Size: int64(len(data)), Open: func() (importer.Content, error) {
			return content{bytes.NewReader(data)}, nil
		}})
	}
	return files
}

func (f folder) read(t testing.TB) *dataset.Collection {
	t.Helper()
	c, err := importer.Read(t.Context(), f.files(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func (f folder) zipped() []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		must(must(archive.Create(name)).Write(f[name]))
	}
	archive.Close()
	return out.Bytes()
}

func (f folder) tarred() []byte {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for name, data := range f {
		must(0, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(data))}))
		must(archive.Write(data))
	}
	archive.Close()
	return out.Bytes()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	packer := gzip.NewWriter(&out)
	must(packer.Write(data))
	packer.Close()
	return out.Bytes()
}

// blobs are images that differ from each other and from their mirror images: a bright spot on black, placed anew in each colour.
func blobs(count, height, width, channels int) []byte {
	pixels := make([]byte, 0, count*height*width*channels)
	for i := range count {
		for p := range height * width * channels {
			x, y, turn := float64(p/channels%width)/float64(width), float64(p/channels/width)/float64(height), 2.4*float64(i)+0.4*float64(p%channels)+1
			distance := math.Hypot(x-0.5-0.2*math.Cos(turn), y-0.5-0.2*math.Sin(turn))
			pixels = append(pixels, byte(max(0, min(255, 400-1200*distance))))
		}
	}
	return pixels
}

// Most tests bring these six images, of which the last two may be a test set.
const side, area, cut = 10, side * side, 4 * area

var (
	six       = blobs(6, side, side, 1)
	sixLabels = []byte{10, 2, 2, 7, 10, 7}
)

const sixClasses = "10 2 2 7 10 7"

func mapped[T any](pixels []byte, change func(float64) T) []T {
	values := make([]T, len(pixels))
	for i, pixel := range pixels {
		values[i] = change(float64(pixel))
	}
	return values
}

// permuted reorders an array's dimensions, as NumPy's transpose does.
func permuted(values []byte, dims []int, order ...int) (result []byte) {
	var walk func(depth, at int)
	walk = func(depth, at int) {
		if depth == len(order) {
			result = append(result, values[at])
			return
		}
		stride := 1
		for _, dim := range dims[order[depth]+1:] {
			stride *= dim
		}
		for i := range dims[order[depth]] {
			walk(depth+1, at+i*stride)
		}
	}
	walk(0, 0)
	return result
}

func npy(descr string, values any, dims ...int) []byte {
	shape := strings.ReplaceAll(strings.Trim(fmt.Sprint(dims), "[]"), " ", ", ")
	data := fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n", fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s,), }", descr, shape))
	if descr[0] == '>' {
		return must(binary.Append(data, binary.BigEndian, values))
	}
	return must(binary.Append(data, binary.LittleEndian, values))
}

func u8(values []byte, dims ...int) []byte { return npy("|u1", values, dims...) }

func idx(code byte, values any, dims ...uint32) []byte {
	return must(binary.Append(must(binary.Append([]byte{0, 0, code, byte(len(dims))}, binary.BigEndian, dims)), binary.BigEndian, values))
}

// rows writes a line for each image. In the pattern, P is its pixels, L its label and I its index.
func rows(pixels []byte, size int, pattern, delimiter string, spell func(float64) string) string {
	var text strings.Builder
	for i := range len(pixels) / size {
		cells := strings.Join(mapped(pixels[i*size:][:size], spell), delimiter)
		text.WriteString(strings.NewReplacer("P", cells, "L", spell(float64(sixLabels[i%6])), "I", strconv.Itoa(i)).Replace(pattern))
	}
	return text.String()
}

func whole(value float64) string { return strconv.Itoa(int(value)) }

func sixRows(pattern string) string { return rows(six, area, pattern, ",", whole) }

func headings(prefix string) string {
	names := make([]string, area)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i)
	}
	return strings.Join(names, ",")
}

func pngOf(picture image.Image) []byte {
	var out bytes.Buffer
	must(0, png.Encode(&out, picture))
	return out.Bytes()
}

func grey(pixels []byte, width int) image.Image {
	return dataset.Shape{Width: width, Height: len(pixels) / width}.Picture(pixels)
}

func blobPNG(i int) []byte { return pngOf(grey(six[i*area:][:area], side)) }

func classesOf(c *dataset.Collection) string {
	names := make([]string, len(c.Labels))
	for i, label := range c.Labels {
		names[i] = c.Classes[label]
	}
	return strings.Join(names, " ")
}

// wantPixels allows a mean difference of so many levels.
func wantPixels(t *testing.T, got, want []byte, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d values, want %d", len(got), len(want))
	}
	sum := 0.0
	for i := range got {
		sum += math.Abs(float64(got[i]) - float64(want[i]))
	}
	if mean := sum / float64(len(got)); mean > tolerance {
		t.Errorf("pixels differ by %.2f on average", mean)
	}
}

// sixCase is files that hold the six images.
type sixCase struct {
	files   folder
	classes string
	tests   int
}

func wantSix(t *testing.T, cases map[string]sixCase) {
	for name, want := range cases {
		t.Run(name, func(t *testing.T) {
			c := want.files.read(t)
			if c.Shape != (dataset.Shape{Width: side, Height: side}) || classesOf(c) != want.classes || c.Tests != want.tests {
				t.Errorf("%v with classes %q and %d tests, want %q and %d; %q", c.Shape, classesOf(c), c.Tests, want.classes, want.tests, c.Notes)
			}
			wantPixels(t, c.Bytes, six, 0)
		})
	}
}

func wantRefusal(t *testing.T, files []importer.File, parts ...string) {
	t.Helper()
	_, err := importer.Read(t.Context(), files, nil, nil)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, part)
		}
	}
}
