package dataset

import (
	"bytes"
	"image"
	"image/png"
	"io/fs"
	"math"
	"math/rand/v2"
)

const (
	trainingPatches = 50_000
	testPatches     = 10_000
	trainingShare   = 0.8 // of each photograph's width
	wholeSide       = 256 // of the photograph that is denoised, so that several copies fit on a page
)

// Photo is a photograph to denoise patch by patch.
type Photo struct {
	Shape
	Values []float32 // never exactly 0 or 1, so those values mark the pixels that noise replaced
	Gain   float32   // a patch is 0.5 + Gain × (its pixels − their mean)
}

// loadPatches cuts patches from all the photographs but the last, which is kept to be denoised whole.
func loadPatches(files fs.FS, o Options) (Set, error) {
	var photos []Images
	for _, name := range []string{"astronaut", "brick", "chelsea", "coffee", "grass", "gravel", "rocket", "camera"} {
		file, err := fs.ReadFile(files, "photos/"+name+".png")
		if err != nil {
			return Set{}, err
		}
		picture, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			return Set{}, err
		}
		photo := picture.(*image.Gray)
		photos = append(photos, Images{Shape: Shape{Width: photo.Rect.Dx(), Height: photo.Rect.Dy()}, Count: 1, bytes: photo.Pix})
	}
	return cutPatches(photos[:len(photos)-1], photos[len(photos)-1], o.Patch), nil
}

// largestPatch fits the test strip of a photograph, and its whole at the size that is denoised, either way round.
func largestPatch(photo Shape) int {
	whole := photo.Within(wholeSide)
	return max(1, min(min(photo.Width, photo.Height)/5, whole.Width, whole.Height))
}

// cutPatches prepares patches as Stanford's sparse autoencoder exercise does: less their own mean,
// clipped at three standard deviations and mapped to [0.1, 0.9]. Test patches come from a strip of
// each photograph that no training patch touches.
func cutPatches(photos []Images, whole Images, side int) Set {
	random := rand.New(rand.NewPCG(1, uint64(side)))
	train := cut(random, photos, trainingPatches, side, 0, trainingShare)
	test := cut(random, photos, testPatches, side, trainingShare, 1)
	squares := 0.0
	eachContrast(train, func(_ int, contrast float32) { squares += float64(contrast * contrast) })
	gain := float32(0.4 / max(0.01, 3*math.Sqrt(squares/float64(len(train.bytes)))))
	train.normalise(gain)
	test.normalise(gain)
	return Set{Train: train, Test: test, Photo: newPhoto(whole, gain), Pen: patchPen}
}

// cut takes patches from between two fractions of each photograph's width.
func cut(random *rand.Rand, photos []Images, count, side int, left, right float64) Images {
	patches := Images{Shape: Shape{side, side, photos[0].Colour}, Count: count}
	patches.bytes = make([]byte, 0, count*patches.Pixels())
	for range count {
		photo := photos[random.IntN(len(photos))]
		from, to := int(left*float64(photo.Width)), int(right*float64(photo.Width))
		x, y := from+random.IntN(max(1, to-from-side+1)), random.IntN(photo.Height-side+1)
		patches.bytes = photo.appendPatch(patches.bytes, x, y, side)
	}
	return patches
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
	whole := Images{Shape: Shape{side, side, patch.Colour}, Count: 1}
	whole.bytes = o.Fit(picture, whole.Shape)
	middle := Images{Shape: patch, Count: 1, bytes: whole.appendPatch(nil, (side-patch.Width)/2, (side-patch.Width)/2, patch.Width)}
	middle.normalise(p.Gain)
	return middle.bytes
}

func (m Images) appendPatch(patches []byte, x, y, side int) []byte {
	for row := range side {
		patches = append(patches, m.bytes[((y+row)*m.Width+x)*m.Channels():][:side*m.Channels()]...)
	}
	return patches
}

func (m Images) normalise(gain float32) {
	eachContrast(m, func(i int, contrast float32) { m.bytes[i] = byte(255*max(0.1, min(0.9, 0.5+gain*contrast)) + 0.5) })
}
