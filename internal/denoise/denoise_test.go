package denoise

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/baseline"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/dataset/data"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/train/traintest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func photograph(name string) Picture {
	grey := must(png.Decode(bytes.NewReader(must(fs.ReadFile(data.Files, "photos/"+name+".png"))))).(*image.Gray)
	return Picture{Width: grey.Rect.Dx(), Height: grey.Rect.Dy(), Depth: Bits8, Pix: grey.Pix}
}

// tinted has a photograph's detail in its brightness, and colours that change slowly.
func tinted(grey Picture) Picture {
	var values []float32
	for p, value := range valuesOf(grey) {
		x, y := float32(p%grey.Width)/float32(grey.Width), float32(p/grey.Width)/float32(grey.Height)
		values = append(values, 0.8*value+0.2*x, 0.8*value+0.1, 0.8*value+0.2*y)
	}
	return FromValues(dataset.Shape{Width: grey.Width, Height: grey.Height, Colour: true}, values)
}

func part(p Picture, r image.Rectangle) Picture { return FromValues(p.shapeOf(r), p.Read(r, nil)) }

func valuesOf(p Picture) []float32 { return p.Read(p.Bounds(), nil) }

func noise(name string, level float64) config.Corruption {
	return config.Corruption{Noise: NoiseNamed(name), Level: level}
}

func run(j Job) Result { return must(j.Run(context.Background())) }

// saved is a noisy picture as a file holds it: clipped, and without the clean one.
func saved(p Picture, added config.Corruption) Picture {
	return run(Job{Picture: p, Added: added, Method: Unchanged, Depth: Bits8}).Picture
}

func static(shape dataset.Shape, key ae.Key) Picture {
	values := make([]float32, shape.Pixels())
	for i := range values {
		values[i] = key.With(i).Uniform()
	}
	return FromValues(shape, values)
}

func trained(t testing.TB, text string) Model {
	snapshot := traintest.Train(traintest.Parse(t, nil, text), traintest.All)
	return ModelOf(snapshot.Runs[0], snapshot.Data)
}

func untrained(t testing.TB, a ae.Architecture, key ae.Key) Model {
	settings := traintest.Parse(t, nil, `{"dataset": "scenes", "patch": 8}`).SettingsAt(0)[0]
	a.Shape, a.Hidden, a.Code, a.Output = settings.Shape(), ae.ReLU, ae.ReLU, ae.Linear
	return Model{Model: a.Start(nil, key), Settings: settings}
}

func wantSame(t *testing.T, what string, got, want []float32) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	for i := range got {
		if !(math.Abs(float64(got[i]-want[i])) < 1e-5) {
			t.Fatalf("%s: value %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

func TestTilesGiveWhatTheNetworkGivesInOnePiece(t *testing.T) {
	for seed := range 40 {
		key := ae.Key(seed)
		a := ae.Architecture{Skips: seed%2 == 0}
		for l := range 1 + key.With(1).Below(4) {
			a.Conv, a.Strides = append(a.Conv, 3+key.With(2).With(l).Below(4)), append(a.Strides, 1+key.With(3).With(l).Below(2))
		}
		model, picture := untrained(t, a, key), static(dataset.Shape{Width: 1 + key.With(4).Below(170), Height: 1 + key.With(5).Below(120)}, key)
		x := kernel.NewMatrix(1, picture.Pixels())
		copy(x.Row(0), valuesOf(picture))
		whole := FromValues(picture.Shape, model.Resized(picture.Width, picture.Height).Network().Apply(x).Row(0))
		job := Job{Picture: picture, Method: must(model.Method(picture.Shape)), WindowBytes: 100_000}
		wantSame(t, fmt.Sprint(a.Strides, picture.Shape), valuesOf(run(job).Picture), valuesOf(whole))
		job.Region = image.Rect(key.With(6).Below(picture.Width), key.With(7).Below(picture.Height), picture.Width, picture.Height)
		wantSame(t, fmt.Sprint(a.Strides, job.Region), valuesOf(run(job).Picture), whole.Read(job.Region, nil))
	}
}

func TestPatchesFiltersAndAddedNoiseLeaveNoSeams(t *testing.T) {
	model := trained(t, `{"dataset": "photos", "patch": 9, "train_size": 64, "holdout": 10, "epochs": 1, "layers": [5]}`)
	for _, shape := range []dataset.Shape{{Width: 131, Height: 77}, {Width: 70, Height: 90, Colour: true}, {Width: 3, Height: 100}, {Width: 1, Height: 1}} {
		in := Input{Picture: static(shape, 1), Added: noise("gaussian", 0.1)}
		for _, method := range []Method{must(model.Method(shape)), Filter(baseline.Blurs, in, in.Added), Filter(baseline.Medians, in, in.Added), Unchanged} {
			whole, tiled := run(Job{Input: in, Method: method}), run(Job{Input: in, Method: method, WindowBytes: 90_000})
			wantSame(t, fmt.Sprint(method.Name, shape), valuesOf(tiled.Picture), valuesOf(whole.Picture))
			if !(math.Abs(whole.PSNR-tiled.PSNR) < 1e-3) {
				t.Errorf("%s scores %v whole, and %v in tiles", method.Name, whole.PSNR, tiled.PSNR)
			}
		}
	}
}

func TestShrinkingAveragesAndAlphaStays(t *testing.T) {
	picture := Picture{Width: 3, Height: 1, Depth: Bits8, Alpha: true, Pix: []byte{10, 10, 10, 7, 30, 30, 30, 8, 90, 90, 90, 9}}
	if got := run(Job{Picture: picture, Method: Unchanged}); !bytes.Equal(got.Pix, picture.Pix) || !math.IsNaN(got.PSNR) {
		t.Errorf("unchanged, it is %v and scores %v", got.Pix, got.PSNR)
	}
	if got := run(Job{Picture: picture, Method: Unchanged, Shrink: 2}).Pix; !bytes.Equal(got, []byte{20, 20, 20, 7, 90, 90, 90, 9}) {
		t.Errorf("shrunk, it is %v", got)
	}
	large := static(dataset.Shape{Width: 101, Height: 67, Colour: true}, 1)
	tiled := run(Job{Picture: large, Method: Unchanged, Shrink: 3, WindowBytes: 20_000})
	wantSame(t, "shrunk in tiles", valuesOf(tiled.Picture), shrink(valuesOf(large), large.Shape, 3))
}

func TestAJobTellsItsProgressAndCanBeCancelled(t *testing.T) {
	var told []float64
	job := Job{Picture: photograph("camera"), Method: Unchanged, WindowBytes: 20_000, Progress: func(done float64) { told = append(told, done) }}
	if run(job); len(told) < 100 || !slices.IsSorted(told) || told[len(told)-1] != 1 {
		t.Errorf("it tells %v", told)
	}
	ctx, cancel := context.WithCancel(t.Context())
	tiles := 0
	job.Progress = func(float64) { tiles++; cancel() }
	if _, err := job.Run(ctx); !errors.Is(err, context.Canceled) || tiles > 8 {
		t.Errorf("it ends with %v after %d tiles", err, tiles)
	}
}

func TestColourIsCleanedBetterAsBrightnessAndColoursThanChannelByChannel(t *testing.T) {
	in := Input{Picture: tinted(part(photograph("camera"), image.Rect(150, 60, 350, 260))), Added: noise("gaussian", 0.1)}
	apart, together := Filter(baseline.Blurs, in, config.Clean), Filter(baseline.Blurs, in, in.Added)
	if a, b := run(Job{Input: in, Method: apart}).PSNR, run(Job{Input: in, Method: together}).PSNR; !(b > a+1) {
		t.Errorf("%s reaches %.1f dB, and %s %.1f", apart.Name, a, together.Name, b)
	}
	copier := func(plane []float32) []float32 { return plane }
	wantSame(t, "there and back", opponent.byPlanes(copier, copier, copier)(valuesOf(in.Picture)), valuesOf(in.Picture))
}

func TestNoiseIsEstimated(t *testing.T) {
	for _, picture := range []Picture{photograph("camera"), photograph("astronaut"), photograph("brick"), tinted(photograph("coffee"))} {
		if got := EstimateNoise(picture); got.Level > 0.02 || !got.Additive {
			t.Errorf("a clean photograph of %v has %v", picture.Shape, got)
		}
		for _, added := range []config.Corruption{noise("gaussian", 0.03), noise("gaussian", 0.1), noise("gaussian", 0.2), noise("salt-and-pepper", 0.02), noise("salt-and-pepper", 0.3)} {
			if got := EstimateNoise(saved(picture, added)); got.Noise != added.Noise || math.Abs(got.Level/added.Level-1) > 0.15 || got.Smeared {
				t.Errorf("%v on %v is taken for %v", added, picture.Shape, got)
			}
		}
	}
	for _, shape := range []dataset.Shape{{Width: 1, Height: 1}, {Width: 300, Height: 300}} {
		if got := EstimateNoise(Picture{Shape: shape, Depth: Bits8}.Blank()); got.Level != 0 {
			t.Errorf("a black picture has %v", got)
		}
	}
}

func TestNoiseIsEstimatedInAPatchOfSkyAndOnAPageOfThinStrokes(t *testing.T) {
	page := Picture{Width: 256, Height: 256, Depth: Bits8, Pix: bytes.Repeat([]byte{0xf0}, 256*256)}
	for p := range page.Pix {
		if x, y := p%256, p/256; y%32 < 12 && (x+y)%6 == 0 {
			page.Pix[p] = 0
		}
	}
	if got := EstimateNoise(page); got.Level >= Faintest {
		t.Errorf("a clean page has %v", got)
	}
	for _, picture := range []Picture{page, part(photograph("camera"), image.Rect(10, 10, 74, 74))} {
		for _, added := range []config.Corruption{noise("gaussian", 0.04), noise("gaussian", 0.08), noise("salt-and-pepper", 0.1)} {
			if got := EstimateNoise(saved(picture, added)); got.Noise != added.Noise || math.Abs(got.Level/added.Level-1) > 0.2 {
				t.Errorf("%v on %v is taken for %v", added, picture.Shape, got)
			}
		}
	}
}

func TestClippedNoiseLeavesNoHaze(t *testing.T) {
	shape, added := dataset.Shape{Width: 128, Height: 128}, noise("gaussian", 0.1)
	for _, tone := range []float32{0.02, 0.5, 0.97} {
		clean := FromValues(shape, slices.Repeat([]float32{tone}, shape.Pixels()))
		for _, depth := range []Depth{Bits8, Floats} { // which keeps all of the noise
			in := Input{Picture: run(Job{Picture: clean, Added: added, Method: Unchanged, Depth: depth}).Picture}
			in.Own = EstimateNoise(in.Picture)
			in.Own.Level = added.Level
			mean := 0.0
			for _, value := range valuesOf(run(Job{Input: in, Method: Filter(baseline.Blurs, in, added)}).Picture) {
				mean += float64(value) / float64(shape.Pixels())
			}
			if math.Abs(mean-float64(tone)) > 0.005 {
				t.Errorf("with %d bytes to a value, a tone of %v comes back as %.3f", depth, tone, mean)
			}
		}
	}
}

func TestSmearedNoiseIsNoticed(t *testing.T) {
	picture := photograph("camera")
	values, grain := valuesOf(picture), make([]float32, picture.Pixels())
	kernel.Gaussian(grain, grain, 1, 0.1)
	baseline.Blur(0.7)(grain, grain, picture.Width)
	kernel.Add(values, grain)
	if got := EstimateNoise(FromValues(picture.Shape, values)); !got.Smeared || got.Level < 0.04 || got.Level > 0.1 {
		t.Errorf("it finds %v", got)
	}
}

func TestFiltersGetTheirBestShotWithoutTheCleanPicture(t *testing.T) {
	clean := part(photograph("camera"), image.Rect(100, 50, 356, 306))
	for _, added := range []config.Corruption{noise("gaussian", 0.04), noise("gaussian", 0.15), noise("salt-and-pepper", 0.3)} {
		in := Input{Picture: saved(clean, added)}
		for _, family := range []baseline.Family{baseline.Blurs, baseline.Medians} {
			best, answer := math.Inf(1), make([]float32, clean.Pixels())
			for _, choice := range family.Choices {
				choice.Filter(answer, valuesOf(in.Picture), clean.Width)
				best = min(best, squaredError(answer, valuesOf(clean)))
			}
			method := Filter(family, in, EstimateNoise(in.Picture).Corruption)
			if got := squaredError(valuesOf(run(Job{Input: in, Method: method}).Picture), valuesOf(clean)); got > 1.04*best {
				t.Errorf("on %v, %s has an error of %.1f, and the best %.1f", added, method.Name, got, best)
			}
		}
	}
}

func TestAModelSaysWhyItDoesNotSuit(t *testing.T) {
	const small = `"train_size": 10, "holdout": 10, "epochs": 1`
	for text, want := range map[string]string{
		`"dataset": "spiral"`: "points", `"dataset": "fashion"`: "28×28", `"dataset": "fashion", "labels": 10`: "class",
		`"dataset": "scenes", "noise": "none"`: "not learned to remove", `"dataset": "scenes", "noise": "masking"`: "another kind",
		`"dataset": "scenes", "level": 0.3`: "smooths away", `"dataset": "scenes", "level": 0.05`: "leaves some",
		`"dataset": "scenes", "level": 0.3, "vary": true`: "convolutional",
	} {
		model, shape := trained(t, "{"+text+","+small+"}"), dataset.Shape{Width: 100, Height: 100}
		got := model.Misfit(shape, noise("gaussian", 0.1))
		if _, err := model.Method(shape); err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: %q, want %q in it", text, got, want)
		}
	}
}

func TestInvertedAndTransposedTrainingImagesAreAllowedFor(t *testing.T) {
	var seen []float32
	clean := asPrepared(func(dataset.Shape) cleaner {
		return func(window []float32) []float32 { seen = slices.Clone(window); return window }
	}, dataset.Shape{Width: 3, Height: 2}, dataset.Options{Invert: true, Transpose: true})
	wantSame(t, "the answer", clean([]float32{0, 0.1, 0.2, 0.3, 0.4, 0.5}), []float32{0, 0.1, 0.2, 0.3, 0.4, 0.5})
	wantSame(t, "what the network sees", seen, []float32{1, 0.7, 0.9, 0.6, 0.8, 0.5})
}

func BenchmarkTwelveMegapixels(b *testing.B) {
	model := untrained(b, ae.Architecture{Conv: []int{16, 16, 32, 32, 64, 64}, Strides: []int{1, 1, 2, 1, 2, 1}, Skips: true}, 1)
	picture := Picture{Width: 4000, Height: 3000, Depth: Bits8}.Blank()
	for b.Loop() {
		run(Job{Picture: picture, Added: noise("gaussian", 0.1), Method: must(model.Method(picture.Shape))})
	}
}
