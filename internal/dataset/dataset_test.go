package dataset

import (
	"errors"
	"io/fs"
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"autoencoder-playground/internal/dataset/data"
)

func TestSourcesMatchWhatTheyLoad(t *testing.T) {
	for _, source := range Sources {
		for _, patch := range []Options{{Patch: 4}, {Patch: 13}} {
			set := load(source, patch)
			if set.Train.Count != source.Count || set.Train.Shape != source.Shape(patch) || set.Test.Shape != set.Train.Shape {
				t.Errorf("%s loads %d images of %v", source.Name, set.Train.Count, set.Train.Shape)
			}
			if labelled := len(set.Train.Labels) == source.Count; labelled != (len(source.Classes) > 0) {
				t.Errorf("%s has %d labels and %d classes", source.Name, len(set.Train.Labels), len(source.Classes))
			}
			pixels := make([]float32, set.Test.Pixels())
			for i := range set.Test.Count {
				set.Test.Read(pixels, i)
				if slices.Min(pixels) < 0 || slices.Max(pixels) > 1 {
					t.Fatalf("%s: test image %d leaves [0, 1]", source.Name, i)
				}
			}
		}
	}
}

func average(values []float32) (mean float64) {
	for _, value := range values {
		mean += float64(value) / float64(len(values))
	}
	return mean
}

func TestMNISTHasItsKnownMeanAndLabels(t *testing.T) {
	set := load(Sources[0], Options{})
	if mean := average(set.Train.Mean()); math.Abs(mean-0.1307) > 1e-4 {
		t.Errorf("the mean pixel is %v", mean)
	}
	if got := set.Test.Slice(2, 6).Labels; !slices.Equal(got, []byte{1, 0, 4, 1}) {
		t.Errorf("test labels 2 to 5 are %v", got)
	}
}

func TestPatchesAreCentredAndClipped(t *testing.T) {
	train := load(Sources[2], Options{Patch: 8}).Train
	if low, high := slices.Min(train.bytes), slices.Max(train.bytes); low != 26 || high != 230 {
		t.Errorf("patches span %d to %d of 255, want 0.1 to 0.9", low, high)
	}
	if mean := average(train.Mean()); math.Abs(mean-0.5) > 0.005 {
		t.Errorf("the mean pixel is %v", mean)
	}
}

func BenchmarkLoadMNIST(b *testing.B) {
	for b.Loop() {
		load(Sources[0], Options{})
	}
}

// MNIST's digits were scaled into a box of 20 pixels, and centred by their mass.
func TestADrawingIsScaledAndCentredAsMNISTIs(t *testing.T) {
	image := digitPen.Draw([][]Point{{{0.6, 0.6}, {0.9, 0.6}, {0.75, 0.95}}}, Shape{Width: 28, Height: 28})
	var mass, x, y float64
	inked := map[int]bool{}
	for p, value := range image {
		mass, x, y = mass+float64(value), x+float64(value)*float64(p%28), y+float64(value)*float64(p/28)
		if value > 0.5 {
			inked[p/28] = true
		}
	}
	if math.Hypot(x/mass-13.5, y/mass-13.5) > 0.1 || len(inked) < 19 || len(inked) > 21 {
		t.Errorf("its centre is (%v, %v), and it is %d pixels tall", x/mass, y/mass, len(inked))
	}
}

func load(source *Source, options Options) Set {
	set, err := source.Load(data.Files, options)
	if err != nil {
		panic(err)
	}
	return set
}

func TestMissingFilesAreAnError(t *testing.T) {
	for _, source := range Sources[:4] {
		if _, err := source.Load(fstest.MapFS{}, Options{Patch: 8}); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s gives %v", source.Name, err)
		}
	}
}
