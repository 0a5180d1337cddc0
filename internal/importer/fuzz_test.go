package importer_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/importer"
)

// wantSound accepts a refusal or a consistent collection, but not a panic that was caught.
func wantSound(t *testing.T, files folder) {
	c, err := importer.Read(t.Context(), files.files(), nil, nil)
	if err != nil {
		if strings.Contains(err.Error(), "could not be decoded") || !isPrintable(err.Error()) {
			t.Fatalf("%q", err)
		}
		return
	}
	if c.Count < 1 || c.Pixels() < 1 || len(c.Bytes) != c.Count*c.Pixels() || c.Tests >= c.Count || !c.Photo && max(c.Width, c.Height) > dataset.MaxSide {
		t.Fatalf("%d images of %v in %d bytes, %d to test", c.Count, c.Shape, len(c.Bytes), c.Tests)
	}
	if len(c.Labels) > 0 && (len(c.Labels) != c.Count || int(slices.Max(c.Labels)) >= len(c.Classes)) {
		t.Fatalf("labels %v of %q", c.Labels, c.Classes)
	}
	texts := slices.Concat(c.Classes, c.Notes)
	for _, skip := range c.Skipped {
		texts = append(texts, skip.Name, skip.Reason)
	}
	if !isPrintable(strings.Join(texts, " ")) {
		t.Fatalf("%q", texts)
	}
}

func isPrintable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

func FuzzArray(f *testing.F) {
	for _, seed := range [][]byte{
		idx(8, six[:48], 3, 4, 4), idx(0x0d, six[:128], 2, 16), idx(8, six[:96], 4, 4, 3, 2), idx(8, six[:34], 2, 17),
		u8(six[:96], 2, 3, 4, 4), npy("<f2", six[:64], 2, 16), npy("<U2", six[:48], 6), gzipped(u8(six[:25], 5, 5)),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		wantSound(t, folder{"x": data})
		wantSound(t, folder{"x": u8(six, 6, side, side), "y": data})
	})
}

func FuzzTable(f *testing.F) {
	small := blobs(3, 4, 4, 1)
	for _, seed := range []string{
		rows(small, 16, "L,P\n", ",", whole), rows(small, 16, "I;P;\"a\"\r", ";", whole), "id,label\n" + sixRows("I,L\n"),
		rows(small, 16, "L,P,\n", ",", whole), rows(small, 16, "P,0,1\n", ",", whole) + rows(small, 16, "P,1,0\n", ",", whole),
		rows(small, 16, "P\n", ";1.", whole), ",0,1,2,3\n" + rows(small[:16], 4, "I,P\n", ",", whole),
		"label,pixels,set\n" + rows(small, 16, "L,P,train\n", " ", whole), "Title\n,a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p\n" + rows(small, 16, "I,P\n", ",", whole),
	} {
		f.Add([]byte(seed))
	}
	pictures := placed("0 1")
	f.Fuzz(func(t *testing.T, data []byte) {
		wantSound(t, folder{"x": data})
		wantSound(t, folder{"x": u8(six, 6, side, side), "y.csv": data})
		wantSound(t, pictures.with("labels", data))
	})
}

func FuzzNames(f *testing.F) {
	f.Add("d/train/a/1.png", "d/test/b/02.png", "d/x_val.npy")
	contents := [][]byte{blobPNG(0), u8(six, 6, side, side)}
	f.Fuzz(func(t *testing.T, a, b, c string) {
		for _, data := range contents {
			wantSound(t, folder{a: data, b: data, c: data})
		}
	})
}
