package dataset

import (
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"sync"

	"autoencoder-playground/internal/memo"
)

const (
	trainingPatches = 50_000
	testPatches     = 10_000
	wholePhoto      = "camera"
)

// Photo is a photograph to denoise patch by patch.
type Photo struct {
	Shape
	Values []float32 // never exactly 0 or 1, so those values mark the pixels that noise replaced
	Gain   float32   // a patch is 0.5 + Gain × (its pixels − their mean)
}

var patchPhotos = sync.OnceValue(func() (photos []*image.Gray) {
	for _, name := range []string{"astronaut", "brick", "chelsea", "coffee", "grass", "gravel", "rocket"} {
		photos = append(photos, readPhoto(name))
	}
	return photos
})

func readPhoto(name string) *image.Gray {
	return must(png.Decode(must(files.Open("data/photos/" + name + ".png")))).(*image.Gray)
}

var cutSizes = memo.New[int, Set](4)

func loadPatches(side int) Set { return cutSizes.Get(side, func() Set { return cutPatches(side) }) }

// cutPatches prepares patches as Stanford's sparse autoencoder exercise does: less their own mean,
// clipped at three standard deviations and mapped to [0.1, 0.9]. Test patches come from a strip of
// each photograph that no training patch touches.
func cutPatches(side int) Set {
	random := rand.New(rand.NewPCG(1, uint64(side)))
	train := cut(random, trainingPatches, side, 0, 0.8)
	test := cut(random, testPatches, side, 0.8, 1)
	squares := 0.0
	eachContrast(train, func(_ int, contrast float32) { squares += float64(contrast * contrast) })
	gain := float32(0.4 / (3 * math.Sqrt(squares/float64(len(train.bytes)))))
	for _, patches := range []Images{train, test} {
		eachContrast(patches, func(i int, contrast float32) {
			patches.bytes[i] = byte(255*max(0.1, min(0.9, 0.5+gain*contrast)) + 0.5)
		})
	}
	return Set{Train: train, Test: test, Photo: halvePhoto(gain)}
}

// cut takes patches from between two fractions of each photograph's width.
func cut(random *rand.Rand, count, side int, left, right float64) Images {
	patches := Images{Shape: square(side), Count: count, bytes: make([]byte, 0, count*side*side)}
	for range count {
		photo := patchPhotos()[random.IntN(len(patchPhotos()))]
		from, to := int(left*float64(photo.Rect.Dx())), int(right*float64(photo.Rect.Dx()))
		x, y := from+random.IntN(to-from-side+1), random.IntN(photo.Rect.Dy()-side+1)
		for row := range side {
			patches.bytes = append(patches.bytes, photo.Pix[photo.PixOffset(x, y+row):][:side]...)
		}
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

// halvePhoto averages each 2×2 pixels of the photograph, so that several copies fit on a page.
func halvePhoto(gain float32) *Photo {
	large := readPhoto(wholePhoto)
	photo := &Photo{Shape: Shape{large.Rect.Dx() / 2, large.Rect.Dy() / 2}, Gain: gain}
	for p := range photo.Pixels() {
		var sum float32
		for corner := range 4 {
			sum += float32(large.GrayAt(p%photo.Width*2+corner%2, p/photo.Width*2+corner/2).Y)
		}
		photo.Values = append(photo.Values, max(1, min(254, sum/4))/255)
	}
	return photo
}
