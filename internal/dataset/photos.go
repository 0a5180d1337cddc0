package dataset

import (
	"bytes"
	"image"
	"image/png"
	"io/fs"
	"math"
)

const (
	trainingPatches = 50_000
	testPatches     = 10_000
	plainTests      = 2_000 // fewer, since patches as they are go through costly networks
	wholeSide       = 256   // of the photograph that is denoised, so that several copies fit on a page
)

// MaxNormalised is the largest side of normalised patches, each of which is held in memory.
const MaxNormalised = 32

// Photo is a photograph to denoise patch by patch.
type Photo struct {
	Shape
	Values []float32 // never exactly 0 or 1, so those values mark the pixels that noise replaced
	Plain  bool      // its patches are as they are, and the gain is 1
	Gain   float32   // otherwise a patch is 0.5 + Gain × (its pixels − their mean)
}

// readPhotos returns the photographs to cut patches from, and one more to be denoised whole.
func readPhotos(files fs.FS) (photos []Images, whole Images, err error) {
	for _, name := range []string{"astronaut", "brick", "chelsea", "coffee", "grass", "gravel", "rocket", "camera"} {
		file, err := fs.ReadFile(files, "photos/"+name+".png")
		if err != nil {
			return nil, whole, err
		}
		picture, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			return nil, whole, err
		}
		photo := picture.(*image.Gray)
		photos = append(photos, Images{Width: photo.Rect.Dx(), Height: photo.Rect.Dy(), Count: 1, bytes: photo.Pix})
	}
	return photos[:len(photos)-1], photos[len(photos)-1], nil
}

func loadPhotos(files fs.FS, o Options) (Set, error) {
	photos, whole, err := readPhotos(files)
	if err != nil {
		return Set{}, err
	}
	return normalisedPatches(photos, whole, o.Patch, byStrip), nil
}

func loadScenes(files fs.FS, o Options) (Set, error) {
	photos, whole, err := readPhotos(files)
	if err != nil {
		return Set{}, err
	}
	return plainPatches(photos, whole, o.Patch, byCells(10)), nil
}

// largestPatch leaves a photograph five cells a side, and fits its whole at the size that is denoised, either way round.
func largestPatch(photo Shape) int {
	whole := photo.Within(wholeSide)
	return max(1, min(min(photo.Width, photo.Height)/5, whole.Width, whole.Height))
}

// plainPatches leaves the pixels as they are, and turns and mirrors each patch at random.
func plainPatches(photos []Images, whole Images, side int, by split) Set {
	train, test := cutter{photos, side, by, true}.cut(plainTests)
	photo := newPhoto(whole, 1)
	photo.Plain = true
	return Set{Train: train, Test: test, Photo: photo, Pen: patchPen}
}

// normalisedPatches prepares patches as Stanford's sparse autoencoder exercise does: less their own mean,
// clipped at three standard deviations and mapped to [0.1, 0.9].
func normalisedPatches(photos []Images, whole Images, side int, by split) Set {
	train, test := cutter{photos, side, by, false}.cut(testPatches)
	squares := 0.0
	eachContrast(train, func(_ int, contrast float32) { squares += float64(contrast * contrast) })
	gain := float32(0.4 / max(0.01, 3*math.Sqrt(squares/float64(train.Count*train.Pixels()))))
	return Set{Train: train.normalised(gain), Test: test.normalised(gain), Photo: newPhoto(whole, gain), Pen: patchPen}
}

// eachContrast visits every pixel, less the mean of its patch.
func eachContrast(patches Images, visit func(index int, contrast float32)) {
	pixels := make([]float32, patches.Pixels())
	for i := range patches.Count {
		patches.Read(pixels, i)
		var sum float32
		for _, value := range pixels {
			sum += value
		}
		mean := sum / float32(len(pixels))
		for p, value := range pixels {
			visit(i*len(pixels)+p, value-mean)
		}
	}
}

func (m Images) normalised(gain float32) Images {
	made := Images{Shape: m.Shape, Count: m.Count, bytes: make([]byte, m.Count*m.Pixels())}
	eachContrast(m, func(i int, contrast float32) { made.bytes[i] = byte(255*max(0.1, min(0.9, 0.5+gain*contrast)) + 0.5) })
	return made
}

func newPhoto(large Images, gain float32) *Photo {
	photo := &Photo{Shape: large.Within(wholeSide), Gain: gain}
	for _, value := range Fit(large.Picture(large.bytes), photo.Shape) {
		photo.Values = append(photo.Values, float32(max(1, min(254, value)))/255)
	}
	return photo
}

// PatchOf returns the patch at the middle of another picture, prepared as the photograph's patches are.
func (p *Photo) PatchOf(picture image.Image, patch Shape, o Options) []byte {
	side := max(patch.Width, min(picture.Bounds().Dx(), picture.Bounds().Dy(), wholeSide))
	whole, margin := o.Fit(picture, Shape{side, side, patch.Colour}), (side-patch.Width)/2
	middle := Images{Shape: patch, Count: 1}
	for y := range patch.Height {
		middle.bytes = append(middle.bytes, whole[((margin+y)*side+margin)*patch.Channels():][:patch.Width*patch.Channels()]...)
	}
	if p.Plain {
		return middle.bytes
	}
	return middle.normalised(p.Gain).bytes
}
