package importer_test

import (
	"bytes"
	"image"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/dataset/data"
)

func alone(data []byte) sixCase { return sixCase{files: folder{"images": data}} }

func TestNumberTypesAndRanges(t *testing.T) {
	floats := func(change func(float64) float64) sixCase {
		return alone(npy("<f8", mapped(six, change), 6, side, side))
	}
	wantSix(t, map[string]sixCase{
		"idx bytes":    alone(gzipped(idx(0x08, six, 6, side, side))),
		"idx signed":   alone(idx(0x09, mapped(six, func(v float64) int8 { return int8(v - 128) }), 6, side, side)),
		"idx short":    alone(idx(0x0b, mapped(six, func(v float64) int16 { return int16(v) }), 6, side, side)),
		"idx int":      alone(idx(0x0c, mapped(six, func(v float64) int32 { return int32(v) }), 6, side, side)),
		"idx float":    alone(idx(0x0d, mapped(six, func(v float64) float32 { return float32(v / 255) }), 6, side, side)),
		"idx double":   alone(idx(0x0e, mapped(six, func(v float64) float64 { return v }), 6, side, side)),
		"big-endian":   alone(npy(">u2", mapped(six, func(v float64) uint16 { return uint16(v * 257) }), 6, side, side)),
		"int64":        alone(npy("<i8", mapped(six, func(v float64) int64 { return int64(v) }), 6, side, side)),
		"float16":      alone(npy("<f2", mapped(six, func(v float64) uint16 { return float16.Fromfloat32(float32(v / 255)).Bits() }), 6, side, side)),
		"-1 to 1":      floats(func(v float64) float64 { return v/127.5 - 1 }),
		"-½ to ½":      floats(func(v float64) float64 { return v/255 - 0.5 }),
		"0 to 16":      floats(func(v float64) float64 { return v / 255 * 16 }),
		"12 bits":      floats(func(v float64) float64 { return math.Round(v / 255 * 4095) }),
		"standardised": floats(func(v float64) float64 { return (v/255 - 0.1307) / 0.3081 }),
	})
}

func TestRangeIsDecidedOnceForAllFiles(t *testing.T) {
	dark := mapped(six, func(v float64) byte { return byte(v / 255) })
	c := folder{"train.npy": u8(six, 6, side, side), "test.npy": u8(dark, 6, side, side)}.read(t)
	wantPixels(t, c.Bytes, slices.Concat(six, dark), 0)

	c = folder{"mask.npy": npy("|b1", dark, 6, side, side)}.read(t)
	wantPixels(t, c.Bytes, mapped(dark, func(v float64) byte { return byte(255 * v) }), 0)
	if !strings.Contains(strings.Join(c.Notes, " "), "1 as white") {
		t.Errorf("the notes are %q", c.Notes)
	}
}

func TestArrayLayouts(t *testing.T) {
	dims := []int{6, side, side}
	fortran := func(data []byte) []byte { return bytes.Replace(data, []byte("False, "), []byte("True, "), 1) }
	padded := func(data []byte) []byte { return bytes.Replace(data, []byte("} "), []byte("}  "), 1) }
	var tripled, labelled []byte
	for i, pixel := range six {
		tripled = append(tripled, pixel, pixel, pixel)
		if i%area == 0 {
			labelled = append(labelled, sixLabels[i/area])
		}
		labelled = append(labelled, pixel)
	}
	wantSix(t, map[string]sixCase{
		"flat":           alone(u8(six, 6, area)),
		"a terse header": alone(bytes.Replace(u8(six, dims...), []byte(",), }"), []byte(")}   "), 1)),
		"channel last":   alone(u8(six, 6, side, side, 1)),
		"channel first":  alone(u8(six, 6, 1, side, side)),
		"Fortran":        alone(padded(fortran(u8(permuted(six, dims, 2, 1, 0), dims...)))),
		"images last":    alone(u8(permuted(six, dims, 1, 2, 0), side, side, 6)),
		"grey as colour": alone(u8(tripled, 6, side, side, 3)),
		"label in a row": {folder{"a.npy": u8(labelled, 6, area+1)}, sixClasses, 0},
	})
}

func TestColourLayouts(t *testing.T) {
	pixels, dims := blobs(6, side, side, 3), []int{6, side, side, 3}
	planar := permuted(pixels, dims, 0, 3, 1, 2)
	var withAlpha []byte
	for rgb := range slices.Chunk(pixels, 3) {
		withAlpha = append(append(withAlpha, rgb...), 255)
	}
	for name, data := range map[string][]byte{
		"last": u8(pixels, dims...), "first": u8(planar, 6, 3, side, side), "alpha": u8(withAlpha, 6, side, side, 4),
		"flat": u8(pixels, 6, 3*area), "flat and planar": u8(planar, 6, 3*area), "images last": u8(permuted(pixels, dims, 1, 2, 3, 0), side, side, 3, 6),
		"table": []byte(rows(planar, 3*area, "P\n", ",", whole)),
	} {
		t.Run(name, func(t *testing.T) { wantPixels(t, folder{"a": data}.read(t).Bytes, pixels, 0) })
	}
}

func TestThreeSmallPlanesAreSaidToBeAmbiguous(t *testing.T) {
	if c := (folder{"a": u8(six[:3*area], 3, side, side)}).read(t); c.Count != 3 || !strings.Contains(strings.Join(c.Notes, " "), "channels last") {
		t.Errorf("there are %d images, with the notes %q", c.Count, c.Notes)
	}
}

func TestOneImageIsToldFromManyRows(t *testing.T) {
	for _, want := range []struct {
		data  []byte
		count int
		shape dataset.Shape
	}{
		{u8(blobs(1, 28, 28, 1), 28, 28), 1, dataset.Shape{Width: 28, Height: 28}},
		{u8(blobs(1, 64, 64, 1), 64, 64), 1, dataset.Shape{Width: 64, Height: 64}},
		{u8(blobs(64, 8, 8, 1), 64, 64), 64, dataset.Shape{Width: 8, Height: 8}},
		{u8(blobs(9, 28, 28, 1), 9*28, 28), 9, dataset.Shape{Width: 28, Height: 28}},
		{u8(blobs(9, 64, 64, 1), 9*64, 64), 9, dataset.Shape{Width: 64, Height: 64}},
		{u8(blobs(320, 8, 8, 1), 320, 64), 320, dataset.Shape{Width: 8, Height: 8}},
		{u8(blobs(1, 200, 256, 1), 200, 256), 1, dataset.Shape{Width: 256, Height: 200}},
		{u8(blobs(1, 90, 120, 3), 90, 120, 3), 1, dataset.Shape{Width: 120, Height: 90, Colour: true}},
		{u8(blobs(20, 20, 12, 1), 20, 20, 12), 20, dataset.Shape{Width: 12, Height: 20}},
		{u8(blobs(5, 96, 96, 1), 5, 96, 96), 5, dataset.Shape{Width: 64, Height: 64}},
	} {
		c := folder{"a.npy": want.data}.read(t)
		if c.Count != want.count || c.Shape != want.shape || c.Photo != (want.shape.Width > 64) {
			t.Errorf("%d of %v, want %d of %v", c.Count, c.Shape, want.count, want.shape)
		}
	}
}

func TestATextureIsOnePhotographThoughItsLinesCouldBeImages(t *testing.T) {
	for _, name := range []string{"brick", "grass", "gravel"} {
		file, _ := os.ReadFile("../dataset/data/photos/" + name + ".png")
		photo, _, err := image.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		for _, width := range []int{100, 144, 192, 256} {
			shape := dataset.Shape{Width: width, Height: width}
			if c := (folder{"a.npy": u8(dataset.Fit(photo, shape), width, width)}).read(t); !c.Photo || c.Shape != shape {
				t.Errorf("%s at %d is read as %d of %v", name, width, c.Count, c.Shape)
			}
		}
	}
}

func TestWhatCannotBeKeptOfSplitsAndNamesIsSaid(t *testing.T) {
	unnamed := folder{"arr_0.npy": u8(six[:cut], 4, side, side), "arr_1.npy": u8(six[cut:], 2, side, side)}
	for want, files := range map[string]folder{
		"x_train and x_test": {"a.npz": unnamed.zipped()},
		"not in UTF-8":       {"X.npy": u8(six, 6, side, side), "y.csv": []byte("B\xe4r\nB\xe4r\nB\xf6r\nB\xf6r\nHase\nHase\n")},
	} {
		if c := files.read(t); c.Count != 6 || !strings.Contains(strings.Join(c.Notes, " "), want) {
			t.Errorf("there are %d images, and the notes %q lack %q", c.Count, c.Notes, want)
		}
	}
}

func TestImagesInColumns(t *testing.T) {
	const count, size = 100, 28 * 28 // so the rows could be images too
	set, _ := dataset.Sources[0].Load(data.Files, dataset.Options{})
	digits, values, pixels := set.Test, make([]float32, size), []byte{}
	for i := range count {
		digits.Read(values, i)
		for _, value := range values {
			pixels = append(pixels, byte(255*value+0.5))
		}
	}
	columns := permuted(pixels, []int{count, size}, 1, 0)
	wantPixels(t, folder{"a.npy": u8(columns, size, count)}.read(t).Bytes, pixels, 0)
	wantRefusal(t, folder{"a.csv": []byte(rows(columns, count, "P\n", ",", whole))}.files(), "a.csv", "each of its columns")
}

func TestLabelsAndSplitsOfArrays(t *testing.T) {
	all, train, test := u8(six, 6, side, side), u8(six[:cut], 4, side, side), u8(six[cut:], 2, side, side)
	trainLabels, testLabels := u8(sixLabels[:4], 4), u8(sixLabels[4:], 2)
	npz := func(f folder) folder { return folder{"test.npz": f.zipped()} }
	mnist := folder{
		"raw/train-images-idx3-ubyte": idx(8, six[:cut], 4, side, side), "raw/train-labels-idx1-ubyte": idx(8, sixLabels[:4], 4),
		"raw/t10k-images-idx3-ubyte": idx(8, six[cut:], 2, side, side), "raw/t10k-labels-idx1-ubyte": idx(8, sixLabels[4:], 2),
	}
	twice, unit := folder{}, mapped(six, func(v float64) float64 { return v / 255 })
	for name, data := range mnist {
		twice[name], twice[name+".gz"] = data, gzipped(data)
	}
	wantSix(t, map[string]sixCase{
		"MNIST":        {mnist, sixClasses, 2},
		"MNIST twice":  {twice, sixClasses, 2},
		"MNIST in tar": {folder{"mnist.tgz": gzipped(mnist.tarred())}, sixClasses, 2},
		"Keras":        {npz(folder{"x_train.npy": train, "y_train.npy": trainLabels, "x_test.npy": test, "y_test.npy": testLabels}), sixClasses, 2},
		"unnamed":      {npz(folder{"arr_0.npy": all, "arr_1.npy": u8(sixLabels, 6)}), sixClasses, 0},
		"npz in zip":   {folder{"a.zip": npz(folder{"images.npy": all, "ids.npy": u8(six[:6], 6), "labels.npy": u8(sixLabels, 6)}).zipped()}, sixClasses, 0},
		"MedMNIST": {npz(folder{
			"train_images.npy": u8(six[:2*area], 2, side, side), "train_labels.npy": u8(sixLabels[:2], 2, 1),
			"val_images.npy": u8(six[2*area:cut], 2, side, side), "val_labels.npy": u8(sixLabels[2:4], 2, 1),
			"test_images.npy": test, "test_labels.npy": u8(sixLabels[4:], 2, 1),
		}), sixClasses, 2},
		"one-hot":      {folder{"X.npy": all, "Y.npy": u8([]byte{0, 1, 1, 0, 1, 0, 0, 1, 0, 1, 1, 0}, 6, 2)}, "1 0 0 1 1 0", 0},
		"text":         {folder{"X.npy": all, "y.npy": npy("<U2", []rune("a\x00bébéa\x00a\x00a\x00"), 6)}, "a bé bé a a a", 0},
		"CSV labels":   {folder{"X.npy": all, "y.csv": []byte("id,label\n" + sixRows("I,L\n"))}, sixClasses, 0},
		"class names":  {folder{"X.npy": all, "y.npy": u8([]byte{1, 0, 0, 2, 1, 2}, 6), "class_names.npy": npy("|S1", []byte("zab"), 3)}, "a z z b a b", 0},
		"headed names": {folder{"X.npy": all, "y.npy": u8([]byte{1, 0, 0, 1, 1, 0}, 6), "classes.csv": []byte("0\ncat\ndog\n")}, "1 0 0 1 1 0", 0},
		"scikit-learn": {folder{"data.npy": npy("<f8", unit, 6, area), "images.npy": npy("<f8", unit, 6, side, side), "target.npy": u8(sixLabels, 6)}, sixClasses, 0},
		"QuickDraw":    {folder{"cat.npy": u8(six[:cut], 4, area), "train.npy": u8(six[cut:], 2, area)}, "cat cat cat cat train train", 0},
		"no labels":    {folder{"x_train.npy": train, "x_test.npy": test}, "", 2},
		"pieces":       {folder{"part1.npy": train, "part2.npy": test}, "", 0},
		"noisy twins": {npz(folder{
			"x_train.npy": train, "x_train_noisy.npy": u8(blobs(4, side, side, 1), 4, side, side), "x_test.npy": test, "x_test_noisy.npy": test,
		}), "", 2},
		"only noisy":   {folder{"noisy.npy": all}, "", 0},
		"with preview": {folder{"a.npy": all, "preview.png": blobPNG(0), "README": []byte("Six blobs.\n")}, "", 0},
	})
}

func TestFaultyArraysAreRefused(t *testing.T) {
	all, withNaN := u8(six, 6, side, side), mapped(six, func(v float64) float64 { return v })
	withNaN[2*area+5] = math.NaN()
	for want, data := range map[string][]byte{
		"cut short":              all[:400],
		"download it again":      gzipped(all[:700]),
		"header is damaged":      all[:20],
		"2000000000×28×28":       idx(8, six, 2e9, 28, 28),
		"image 3 holds “NaN”":    npy("<f8", withNaN, 6, side, side),
		"pickled":                npy("|O", six, 6),
		"<c8":                    npy("<c8", six, 6),
		"its shape is 3×10×10×2": u8(six, 3, side, side, 2),
		"not a square":           u8(six, 5, 120-2),
		"it is empty":            nil,
	} {
		wantRefusal(t, folder{"a.npy": data}.files(), "a.npy: ", want)
	}
	wantRefusal(t, folder{"x.npy": all, "y.npy": u8(sixLabels[:5], 5)}.files(), "y.npy: it has 5 labels, but x.npy has 6")
	scaled := npy("<f8", mapped(six, func(v float64) float64 { return v / 255 }), 6, side, side)
	wantRefusal(t, folder{"train.npy": all, "test.npy": scaled}.files(), "test.npy", "one range")
}
