package importer_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"autoencoder-playground/internal/importer"
)

// claimingPNG is only the start of a picture of some size.
func claimingPNG(width, height uint32) []byte {
	chunk := must(binary.Append([]byte("IHDR"), binary.BigEndian, []uint32{width, height}))
	chunk = append(chunk, 8, 0, 0, 0, 0)
	return slices.Concat([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x0d"), binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk)), []byte("\x00\x00\x00\x00IDAT"))
}

// claiming is a file that says it is larger than it is.
func claiming(size int64, start []byte) []importer.File {
	files := folder{"a": start}.files()
	files[0].Size = size
	return files
}

func TestNothingLargeIsReadWithoutRoom(t *testing.T) {
	full := errors.New("there is no room")
	fortran := bytes.Replace(u8(nil, 6, side, side), []byte("False, 'shape': ("), []byte("True, 'shape': ( "), 1)
	for name, files := range map[string][]importer.File{
		"an array":                    folder{"a": idx(8, make([]byte, 2<<20), 512, 64, 64)}.files(),
		"an array that is held whole": claiming(2<<20, fortran),
		"one picture among others":    folder{"a": blobPNG(0), "b": blobPNG(1), "c": claimingPNG(1000, 1000)}.files(),
		"many small pictures":         slices.Repeat(folder{"a": claimingPNG(64, 64)}.files(), 100),
	} {
		if _, err := importer.Read(t.Context(), files, func(int) error { return full }, nil); !errors.Is(err, full) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	if _, err := importer.Picture(claimingPNG(1000, 1000), func(int) error { return full }); !errors.Is(err, full) {
		t.Errorf("a single picture gives %v", err)
	}
}

func TestLimits(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	must(archive.CreateRaw(&zip.FileHeader{Name: "b", UncompressedSize64: importer.MaxUnpackedBytes + 1}))
	archive.Close()
	nested := blobPNG(0)
	for range importer.MaxNesting {
		nested = gzipped(nested)
	}
	wantPixels(t, folder{"a": nested}.read(t).Bytes, six[:area], 0)
	fortran := bytes.Replace(u8(nil, 6, side, side), []byte("False, 'shape': ("), []byte("True, 'shape': ( "), 1)
	one := func(data []byte) []importer.File { return folder{"a": data}.files() }
	const fullPictures = importer.MaxTotalPixels / importer.MaxPixels

	for want, files := range map[string][]importer.File{
		"limit of 4 GB":           claiming(importer.MaxBytes+1, nil),
		"limit of 8 GB":           one(bomb.Bytes()),
		"limit of 1 GB":           claiming(importer.MaxHeldBytes+1, fortran),
		"limit of 512 MB":         claiming(1<<30, idx(8, six, importer.MaxStoredBytes/(64*64)+1, 64, 64)),
		"files than the limit":    slices.Repeat(one(nil), importer.MaxFiles+1),
		"rows than the limit":     claiming(1<<30, idx(8, six, importer.MaxImages+1, 4, 4)),
		"limit of 1000000":        one([]byte(strings.Repeat("1\n", importer.MaxImages+1))),
		"limit of 128 megapixels": one(claimingPNG(importer.MaxPixels+1, 1)),
		"billion pixels":          append(slices.Repeat(one(claimingPNG(importer.MaxPixels, 1)), fullPictures), one(claimingPNG(1, 1))...),
		"row 1 is longer":         one(bytes.Repeat([]byte("1"), importer.MaxRowBytes+1)),
		"limit of 1048576":        claiming(1<<30, idx(8, six, 2, importer.MaxColumns+1)),
		"packed more than 4":      one(gzipped(nested)),
	} {
		t.Run(want, func(t *testing.T) { wantRefusal(t, files, want) })
	}
}

func TestProgressGrowsAndCancellingStops(t *testing.T) {
	for name, files := range manyImages(600) {
		var seen []float64
		must(importer.Read(t.Context(), files.files(), nil, func(fraction float64) { seen = append(seen, fraction) }))
		if len(seen) < 5 || !slices.IsSorted(seen) || seen[len(seen)-1] != 1 {
			t.Errorf("%s: progress was %v", name, seen)
		}
		ctx, cancel := context.WithCancel(t.Context())
		last := 0.0
		_, err := importer.Read(ctx, files.files(), nil, func(fraction float64) {
			last = fraction
			if fraction > 0.2 {
				cancel()
			}
		})
		cancel()
		if !errors.Is(err, context.Canceled) || last > 0.5 {
			t.Errorf("%s: ended at %.2f with %v", name, last, err)
		}
	}
}

// manyImages has so many images of MNIST's size, in three forms.
func manyImages(count int) map[string]folder {
	const kinds, size = 60, 28 * 28
	pixels := blobs(kinds, 28, 28, 1)
	var archive bytes.Buffer
	pictures := zip.NewWriter(&archive)
	for kind := range kinds {
		picture := pngOf(grey(pixels[kind*size:][:size], 28))
		for i := range count / kinds {
			must(must(pictures.CreateHeader(&zip.FileHeader{Name: fmt.Sprintf("%d/%d.png", kind, i)})).Write(picture))
		}
	}
	pictures.Close()
	return map[string]folder{
		"csv": {"a.csv": bytes.Repeat([]byte(rows(pixels, size, "L,P\n", ",", whole)), count/kinds)},
		"npy": {"a.npy": u8(bytes.Repeat(pixels, count/kinds), count, 28, 28)},
		"zip": {"a.zip": archive.Bytes()},
	}
}

func BenchmarkRead(b *testing.B) {
	for _, count := range []int{6_000, 60_000} {
		forms := manyImages(count)
		for _, form := range []string{"csv", "npy", "zip"} {
			b.Run(fmt.Sprintf("%s/%d", form, count), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if c := forms[form].read(b); c.Count != count {
						b.Fatalf("%d images", c.Count)
					}
				}
			})
		}
	}
}
