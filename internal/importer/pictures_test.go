package importer_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/importer"
)

// placed puts the six images at these paths.
func placed(paths string) folder {
	f := folder{}
	for i, path := range strings.Fields(paths) {
		f[path] = blobPNG(i)
	}
	return f
}

func (f folder) with(name string, data []byte) folder {
	f[name] = data
	return f
}

const heic = "\x00\x00\x00\x18ftypheic\x00\x00\x00\x00"

func TestFoldersGiveClassesAndSplits(t *testing.T) {
	mac := placed("all/a/1.PNG all/a/2.jpg all/a/10 all/b/1.png all/b/2.png all/b/3.png").
		with("__MACOSX/all/a/._1.PNG", blobPNG(0)).with("all/.DS_Store", []byte{0}).with("all/README.md", []byte("# Blobs\nSix."))
	wantSix(t, map[string]sixCase{
		"loose":        {placed("1.png 2.png 3.png 10.png 11.png 100.png"), "", 0},
		"Mac zip":      {folder{"a.zip": mac.zipped()}, "a a a b b b", 0},
		"tar":          {folder{"a.tar": mac.tarred()}, "a a a b b b", 0},
		"split":        {placed("d/train/a/1 d/train/a/2 d/train/train/1 d/train/train/2 d/test/a/1 d/test/a/2"), "a a train train a a", 2},
		"validation":   {placed("train/a/1 train/a/2 train/b/1 train/b/2 val/a/1 val/b/1"), "a a b b a b", 2},
		"split twice":  {placed("s_train/s_train/a/1 s_train/s_train/a/2 s_train/s_train/b/1 s_train/s_train/b/2 s_test/s_test/a/1 s_test/s_test/b/1"), "a a b b a b", 2},
		"split inside": {placed("a/train/1 a/train/2 b/train/1 b/train/2 a/test/1 b/test/1"), "a a b b a b", 2},
		"split only":   {placed("train/1 train/2 train/3 train/4 test/1 test/2"), "", 2},
		"vehicles":     {placed("car/i/1 car/i/2 car/i/3 train/i/1 train/i/2 train/i/3"), "car car car train train train", 0},
		"with a cover": {placed("a/1 a/2 a/3 b/1 b/2 b/3").with("cover.png", blobPNG(0)), "a a a b b b", 0},
		"to predict":   {placed("train/a/1 train/a/2 train/b/1 train/b/2 test/a/1 test/b/1").with("predict/1", blobPNG(0)), "a a b b a b", 2},
		"by name":      {placed("cat.1.png cat.2.png cat.3.png dog_1.png dog_2.png dog_3.png"), "cat cat cat dog dog dog", 0},
		"two cameras":  {placed("DSC1.png DSC2.png DSC3.png IMG_1.png IMG_2.png IMG_3.png"), "", 0},
		"listed twice": {placed("train/0.png train/1.png train/2.png train/3.png test/0.png test/1.png").
			with("train.csv", []byte("id,label\n0,10\n1,2\n2,2\n3,7\n")).with("more.csv", []byte("test/0.png,10\ntest/1.png,7\n")), sixClasses, 2},
		"listed": {placed("i/0.png i/1.png i/2.png i/3.png i/4.png i/5.png").with("list.csv", []byte("file,label\n"+sixRows("I.png,L\n"))), sixClasses, 0},
	})
}

func TestPictureFormats(t *testing.T) {
	want := blobs(1, 24, 32, 1)
	picture, bounds := grey(want, 32), image.Rect(0, 0, 32, 24)
	deep := func(gain float64) []byte {
		levels := mapped(want, func(v float64) []byte { return []byte{byte(int(v*gain) >> 8), byte(int(v * gain))} })
		return pngOf(&image.Gray16{Pix: slices.Concat(levels...), Stride: 64, Rect: bounds})
	}
	rgba := func(pixel func(v byte) []byte) []byte {
		return pngOf(&image.NRGBA{Pix: slices.Concat(mapped(want, func(v float64) []byte { return pixel(byte(v)) })...), Stride: 128, Rect: bounds})
	}
	var palette color.Palette
	for level := range 256 {
		palette = append(palette, color.Gray{Y: byte(level)})
	}
	var asJPEG, asGIF, asBMP, asTIFF bytes.Buffer
	must(0, jpeg.Encode(&asJPEG, picture, &jpeg.Options{Quality: 100}))
	must(0, gif.Encode(&asGIF, &image.Paletted{Pix: want, Stride: 32, Rect: bounds, Palette: palette}, nil))
	must(0, bmp.Encode(&asBMP, picture))
	must(0, tiff.Encode(&asTIFF, picture, nil))
	for name, data := range map[string][]byte{
		"JPEG": asJPEG.Bytes(), "GIF": asGIF.Bytes(), "BMP": asBMP.Bytes(), "TIFF": asTIFF.Bytes(), "16 bits": deep(257), "12 bits": deep(16),
		"grey as RGB": rgba(func(v byte) []byte { return []byte{v, v, v, 255} }),
		"white ink":   rgba(func(v byte) []byte { return []byte{255, 255, 255, v} }),
		"black ink":   rgba(func(v byte) []byte { return []byte{0, 0, 0, 255 - v} }),
	} {
		t.Run(name, func(t *testing.T) { wantPixels(t, folder{"a.png": data}.read(t).Bytes, want, 0.3) })
	}
}

func fixture(name string) folder {
	return folder{name: must(os.ReadFile(filepath.Join("testdata", name)))}
}

func TestWebPAndCMYK(t *testing.T) {
	for name, tolerance := range map[string]float64{"lossless.webp": 0, "lossy.webp": 1.5, "cmyk.jpg": 1} {
		t.Run(name, func(t *testing.T) {
			c := fixture(name).read(t)
			at := func(x, y int) []byte { return c.Bytes[3*(y*c.Width+x):][:3] }
			wantPixels(t, slices.Concat(at(8, 8), at(24, 8), at(8, 24), at(24, 24)), []byte{0, 0, 0, 200, 40, 40, 40, 200, 40, 255, 255, 255}, tolerance)
		})
	}
}

func TestRarePicturesAreNamed(t *testing.T) {
	for name, want := range map[string]string{"cmyk.tif": "TIFF in CMYK", "float.tif": "TIFF of floating-point", "animated.webp": "animated WebP"} {
		wantRefusal(t, fixture(name).files(), name, want, "PNG")
	}
}

func turnedJPEG(plain []byte, orientation byte) []byte {
	exif := "\xff\xd8\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(orientation) + "\x00\x00\x00\x00\x00\x00"
	return append([]byte(exif), plain[2:]...)
}

func TestEXIFOrientations(t *testing.T) {
	// Where the stored picture's top left and top right corners belong.
	for orientation, corners := range map[byte][2]image.Point{
		1: {{0, 0}, {31, 0}}, 2: {{31, 0}, {0, 0}}, 3: {{31, 15}, {0, 15}}, 4: {{0, 15}, {31, 15}},
		5: {{0, 0}, {0, 31}}, 6: {{15, 0}, {15, 31}}, 7: {{15, 31}, {15, 0}}, 8: {{0, 31}, {0, 0}},
	} {
		stored := make([]byte, 32*16)
		stored[0], stored[31] = 250, 120
		var plain bytes.Buffer
		must(0, jpeg.Encode(&plain, grey(stored, 32), &jpeg.Options{Quality: 100}))
		picture := must(importer.Picture(turnedJPEG(plain.Bytes(), orientation), nil))
		at := func(p image.Point) byte { return color.GrayModel.Convert(picture.At(p.X, p.Y)).(color.Gray).Y }
		wantPixels(t, []byte{at(corners[0]), at(corners[1])}, []byte{250, 120}, 3)
	}
}

func TestSizes(t *testing.T) {
	photo := dataset.Shape{Width: 1200, Height: 600, Colour: true}
	pixels := blobs(1, photo.Height, photo.Width, 3)
	large := pngOf(photo.Picture(pixels))
	c := folder{"a.png": large, "b.png": large[:200]}.read(t)
	if !c.Photo || c.Shape != photo.Within(dataset.PhotoSide) {
		t.Errorf("a photograph is %v", c.Shape)
	}
	wantPixels(t, c.Bytes, dataset.Fit(photo.Picture(pixels), c.Shape), 1)

	c = folder{"a.png": large, "b.png": large, "c.png": blobPNG(0)}.read(t)
	if c.Photo || !c.Shrunk || c.Shape != (dataset.Shape{Width: 64, Height: 64, Colour: true}) {
		t.Errorf("large pictures are %v", c.Shape)
	}
	wantPixels(t, c.Bytes[:c.Pixels()], dataset.Fit(photo.Picture(pixels), c.Shape), 1)

	c = placed("1 2 3 4 5 6").with("7", pngOf(grey(blobs(1, 80, 80, 1), 80))).read(t)
	if c.Shrunk || !strings.Contains(c.Notes[0], "10×10") {
		t.Errorf("mixed sizes give %v and %q", c.Shape, c.Notes)
	}
	wantPixels(t, c.Bytes[:6*area], six, 0)
}

func TestWhatIsSkippedIsExplained(t *testing.T) {
	c := placed("1 2").with("cut\n.png", blobPNG(2)[:60]).with("phone.jpg", []byte(heic)).read(t)
	got := fmt.Sprint(c.Skipped)
	if c.Count != 2 || c.SkippedCount != 2 || !strings.Contains(got, "cut\ufffd.png it is") || !strings.Contains(got, "HEIC") {
		t.Errorf("%d images, and skipped %s", c.Count, got)
	}
	wantRefusal(t, folder{"a.zip": folder{"1.txt": {1}, "2.heic": []byte(heic)}.zipped()}.files(), "a.zip/2.heic", "JPEG")
	wantRefusal(t, folder{"a.zip": placed("1 2").zipped()[:100]}.files(), "a.zip", "cut short")
	wantRefusal(t, folder{"a.xlsx": folder{"xl/workbook.xml": nil}.zipped()}.files(), "a.xlsx", "CSV")
	if _, err := importer.Picture([]byte(heic), nil); err == nil || !strings.Contains(err.Error(), "HEIC") {
		t.Errorf("Picture says %v", err)
	}
}

func TestFilesFollowsLinksOnceAndKeepsItsPathToItself(t *testing.T) {
	root := filepath.Join(t.TempDir(), "blobs")
	must(0, os.MkdirAll(filepath.Join(root, "a"), 0o755))
	must(0, os.WriteFile(filepath.Join(root, "a", "1.png"), blobPNG(0), 0o644))
	if os.Symlink(root, filepath.Join(root, "a", "loop")) != nil || os.Symlink("nowhere", filepath.Join(root, "broken")) != nil {
		t.Skip("links cannot be made here")
	}
	c := must(importer.Read(t.Context(), must(importer.Files(root)), nil, nil))
	if c.Count != 1 || len(c.Skipped) != 1 || c.Skipped[0].Name != "blobs/broken" || strings.Contains(c.Skipped[0].Reason, root) {
		t.Errorf("%d images, and skipped %v", c.Count, c.Skipped)
	}
	if _, err := importer.Files(filepath.Join(root, "none")); err == nil || !strings.HasPrefix(err.Error(), "none: ") || strings.Contains(err.Error(), root) {
		t.Errorf("a missing file gives %v", err)
	}
}
