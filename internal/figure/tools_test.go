package figure

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/train"
)

const digits = `{"train_size": 6400, "holdout": 500, "epochs": 2, "noise": "none", "runs": [{"layers": [2]}, {"layers": [48]}]}`

func altOf(t *testing.T, snapshot *train.Snapshot, name, options string) string {
	t.Helper()
	query := NewQuery(name)
	if err := query.Read([]byte(options)); err != nil {
		t.Fatal(err)
	}
	return mustDraw(t, snapshot, query).Alt
}

// numberAfter reads the number that follows some words.
func numberAfter(t *testing.T, text, words string) (value float64) {
	t.Helper()
	_, rest, _ := strings.Cut(text, words)
	if _, err := fmt.Sscan(strings.TrimRight(strings.Fields(rest + " ?")[0], ".,"), &value); err != nil {
		t.Fatalf("no number follows %q in %q", words, text)
	}
	return value
}

func TestADrawingUnlikeTheDataHasAHighError(t *testing.T) {
	snapshot := trained(t, digits, 999)
	errorOf := func(strokes string) float64 {
		return numberAfter(t, altOf(t, snapshot, "drawing", `{"run": 1, "strokes": "`+strokes+`"}`), "error ")
	}
	one, small := errorOf("[[0.55, 0.1, 0.45, 0.9]]"), errorOf("[[0.125, 0.1, 0.075, 0.5]]")
	lattice := errorOf("[[0,0,1,0,1,1,0,1,0,0],[0.33,0,0.33,1],[0.66,0,0.66,1],[0,0.5,1,0.5]]")
	if math.Abs(one-small) > 0.02*one || lattice < 4*one {
		t.Errorf("the errors are %v for a 1, %v for a small one in a corner, and %v for a lattice", one, small, lattice)
	}
	whole := numberAfter(t, altOf(t, snapshot, "drawing", `{"run": 1, "erase": true}`), "error ")
	if erased := numberAfter(t, altOf(t, snapshot, "drawing", `{"run": 1, "erase": true, "strokes": "[[0.5,0,0.5,1]]"}`), "error "); erased <= whole {
		t.Errorf("erasing takes the error from %v to %v", whole, erased)
	}
}

func TestAPointOfATwoNumberMapDecodesToItsImagesReconstruction(t *testing.T) {
	snapshot := trained(t, digits, 999)
	s, run := scene{Snapshot: snapshot}, snapshot.Runs[0]
	plane := s.codePlane(run)
	got, want := plane.decode(run, plane.points...), snapshot.Outputs(run.Model.Network(), snapshot.Data.TestProbe, config.Clean)
	if miss := kernel.SumSquares(difference(got, want).Padded()); miss > 1e-3 || plane.kept < 0.999 {
		t.Errorf("they differ by %v, and the plane keeps %v of the variance", miss, plane.kept)
	}
	for _, at := range s.codePlane(snapshot.Runs[1]).points {
		if !(at.X > 0 && at.X < 1 && at.Y > 0 && at.Y < 1) {
			t.Fatalf("%v is off the map", at)
		}
	}
}

func TestTheMapIsThePlaneOfMostVariance(t *testing.T) {
	random, codes := rand.New(rand.NewPCG(1, 2)), kernel.NewMatrix(2000, 5)
	for i := range codes.Rows {
		for j, spread := range []float64{1, 2, 1, 4, 0.5} {
			codes.Row(i)[j] = float32(spread * random.NormFloat64())
		}
	}
	if d := leadingDirections(codes); math.Abs(float64(d.Row(0)[3])) < 0.99 || math.Abs(float64(d.Row(1)[1])) < 0.99 {
		t.Errorf("the directions are %v and %v", d.Row(0), d.Row(1))
	}
}

func TestTheMapOfTwoImagesHoldsAllTheirVarianceAndNoMore(t *testing.T) {
	snapshot := trained(t, `{"dataset": "colour", "runs": [{"layers": [8]}, {"layers": [32]}, {"layers": [128]}]}`, 3)
	for _, run := range snapshot.Runs {
		if plane := (scene{Snapshot: snapshot}).codePlane(run); len(plane.points) != 2 || math.Abs(plane.kept-1) > 1e-3 {
			t.Errorf("%s: the plane of %d images keeps %v of the variance", run.Name, len(plane.points), plane.kept)
		}
	}
}

func TestShiftingMovesTheImagesAndTroublesADenseNetwork(t *testing.T) {
	snapshot := trained(t, digits, 999)
	still, moved := altOf(t, snapshot, "shifted", `{}`), altOf(t, snapshot, "shifted", `{"shift": 5}`)
	if numberAfter(t, moved, "code 48: ") < 1.5*numberAfter(t, still, "code 48: ") {
		t.Errorf("%s Then: %s", still, moved)
	}
	colour := trained(t, `{"dataset": "colour"}`, 0)
	before, _ := colour.Evaluator.Images(colour.Data.TestSet, config.Clean)
	after, _ := colour.Evaluator.Images(colour.Data.TestSet.Shifted(3), config.Clean)
	for p, got := range after.Row(1) {
		if from := p - 3*min(3, p/3%20); got != before.Row(1)[from] {
			t.Fatalf("value %d is not from %d", p, from)
		}
	}
}

func TestAnActivationIsWrittenBriefly(t *testing.T) {
	for value, want := range map[float32]string{0: "0", -0.001: "0", 0.29: "0.29", -1.5: "-1.50", 9.999: "10.0", 19.71: "19.7", 123.4: "123"} {
		if got := brief(value); got != want {
			t.Errorf("%v is written %s, want %s", value, got, want)
		}
	}
}

func TestChangingTheCodeChangesTheImage(t *testing.T) {
	snapshot := trained(t, digits, 999)
	if still, moved := altOf(t, snapshot, "sliders", `{}`), altOf(t, snapshot, "sliders", `{"set": "{\"0\": 30}"}`); numberAfter(t, still, "distance of ") != 0 || numberAfter(t, moved, "distance of ") < 1 {
		t.Errorf("%s Then: %s", still, moved)
	}
	if off := altOf(t, snapshot, "unit", `{"run": 1, "unit": 3, "off": true}`); numberAfter(t, off, " to ") <= numberAfter(t, off, "goes from ") {
		t.Error(off)
	}
	first, last := altOf(t, snapshot, "buildup", `{"run": 1}`), altOf(t, snapshot, "buildup", `{"run": 1, "unit": 47}`)
	whole := altOf(t, snapshot, "drawing", `{"run": 1, "erase": true}`)
	if got := numberAfter(t, last, "error of "); got != numberAfter(t, whole, "error ") || got >= numberAfter(t, first, "error of ") {
		t.Errorf("%s Then: %s But: %s", first, last, whole)
	}
}
