package figure

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// oddOnes have odd and even sides, both strides, skips and a dense code. Their units are never quite off.
const oddOnes = `{"dataset": "colour", "hidden": "silu", "tied": false, "output": "linear", "conv": [4, 3, 5], "strides": [2, 1, 2], "layers": [],
	"runs": [{"tied": true}, {"skips": true}, {"layers": [6], "strides": [1, 2, 2]}]}`

// anyPlace returns the way of an image through one of some runs, with a place in it chosen at random.
func anyPlace(snapshot *train.Snapshot, random *rand.Rand) forward {
	query := NewQuery("sum")
	query.Run, query.Layer, query.Unit = random.IntN(len(snapshot.Runs)), 1+random.IntN(8), random.IntN(5)
	query.Row, query.Column = random.IntN(1+random.IntN(20)), random.IntN(1+random.IntN(22))
	return scene{Snapshot: snapshot, Query: query, shown: snapshot.Runs[query.Run:][:1]}.forward()
}

func (f forward) index() int {
	maps := f.conv().Out()
	return (f.place.Row*maps.Width+f.place.Column)*maps.Channels + f.place.Unit
}

func TestTheSumThatIsShownGivesTheNetworksOwnNumber(t *testing.T) {
	snapshot, random := trained(t, oddOnes, 3), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		f := anyPlace(snapshot, random)
		alt := mustDraw(t, snapshot, f.Query).Alt
		if got, want := numberAfter(t, alt, ") = "), float64(f.values[f.place.Layer][f.index()]); math.Abs(got-want) > 0.001 {
			t.Fatalf("run %d has %v, but: %s", f.Run, want, alt)
		}
	}
}

func TestASavedSumCarriesItsArithmetic(t *testing.T) {
	figure := mustDraw(t, trained(t, oddOnes, 3), NewQuery("sum"))
	saved, err := figure.SVG()
	if want := fmt.Sprintf(") = %.3f.", numberAfter(t, figure.Alt, ") = ")); err != nil || !strings.Contains(string(saved), want) {
		t.Errorf("%q is not in the file: %v", want, err)
	}
}

func TestPicturesAreLegibleOnAPhone(t *testing.T) {
	snapshot := trained(t, `{"train_size": 64, "holdout": 60, "layers": [8], "runs": [{"name": "convolutional", "conv": [16, 32]}, {}, {}]}`, 1)
	for name, least := range map[string]float64{"shifted": 5 * 40, "hierarchy": 3 * 56} {
		query := NewQuery(name)
		query.View = render.View{Width: 346, Height: 280, Density: 2, Type: 13, Bare: true}
		if height := mustDraw(t, snapshot, query).Height; height < least {
			t.Errorf("%s is only %v pixels high", name, height)
		}
	}
}

func TestPatchesHaveNoPlaceToBeShiftedFrom(t *testing.T) {
	_, reasons := For(trained(t, `{"dataset": "photo", "patch": 5, "train_size": 10, "holdout": 10}`, 0).Runs[0])
	if !strings.Contains(reasons["shifted"], "cut from anywhere") {
		t.Error(reasons)
	}
}

func TestTheOutlineHoldsJustThePixelsThatChangeAPlace(t *testing.T) {
	snapshot, random := trained(t, oddOnes, 3), rand.New(rand.NewPCG(3, 4))
	shape := snapshot.Data.Test.Shape
	for range 25 {
		f, changing := anyPlace(snapshot, random), image.Rectangle{}
		network := slices.Concat(f.blocks[:f.place.Layer]...)
		pass := f.run.Model.Network()[:len(network)].NewPass(1)
		for p := range shape.Width * shape.Height {
			input := rowOf(f.values[0]...)
			input.Row(0)[3*p] += 100
			if pass.Forward(input).Row(0)[f.index()] != f.values[f.place.Layer][f.index()] {
				changing = changing.Union(pixelAt(image.Pt(p%shape.Width, p/shape.Width)))
			}
		}
		if f.seen() != changing {
			t.Fatalf("run %d, %+v: %v is outlined, and %v changes it", f.Run, f.place, f.seen(), changing)
		}
	}
}

func TestAUnitsPiecesAreThoseThatExciteItMost(t *testing.T) {
	snapshot := trained(t, `{"train_size": 640, "holdout": 70, "epochs": 1, "conv": [4, 6], "layers": [5], "hidden": "tanh"}`, 99)
	run := snapshot.Runs[0]
	piece := measure.Scorer{Snapshot: snapshot}.Excitements(run)[1][2].Best[0]
	outputs := snapshot.Outputs(run.Model.EncodeTo(2), snapshot.Data.TestSet, config.Clean)
	want := measure.Piece{Activation: -1}
	for i := range outputs.Rows {
		for place, value := range channel(outputs.Row(i), 2, 6) {
			if x, y := place%7, place/7; x > 0 && y > 0 && value > want.Activation {
				want = measure.Piece{Image: i, Pixels: image.Rect(4*x-3, 4*y-3, 4*x+4, 4*y+4), Activation: value}
			}
		}
	}
	if piece != want {
		t.Errorf("got %+v, want %+v", piece, want)
	}
	if alt := altOf(t, snapshot, "hierarchy", `{}`); !strings.Contains(alt, "1 sees: 3×3 px. Layer 2 sees: 7×7 px. Layer 3 sees: whole image") {
		t.Error(alt)
	}
}

func TestWithSkipsNothingIsSaidOfABottleneck(t *testing.T) {
	snapshot := trained(t, oddOnes, 3)
	names, reasons := For(snapshot.Runs[1])
	for _, name := range []string{"sliders", "walk", "buildup", "decoded", "codegrid"} {
		if !strings.Contains(reasons[name], "no bottleneck") {
			t.Errorf("%s is refused with %q", name, reasons[name])
		}
	}
	if alt := altOf(t, snapshot, "triples", `{"run": 1, "baselines": true}`); slices.Contains(names, "bottleneck") || strings.Contains(alt, "PCA") {
		t.Errorf("the figures are %v, and the baselines: %s", names, alt)
	}
	want := fmt.Sprint("with ", 9*(3*4+4*3+3*5), " weights")
	if alt := altOf(t, snapshot, "triples", `{"run": 0}`); !strings.Contains(alt, want) {
		t.Errorf("%q is not in %q", want, alt)
	}
}
