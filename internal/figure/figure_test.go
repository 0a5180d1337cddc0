package figure

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
	"autoencoder-playground/internal/train/traintest"
)

// own makes up collections: "colour" has a dozen images with labels, "narrow" a dozen without, and "photo" one.
func own(name, _ string) (*dataset.Source, error) {
	c := map[string]*dataset.Collection{
		"colour": {Shape: dataset.Shape{Width: 20, Height: 18, Colour: true}, Count: 12, Classes: []string{"<a>", "b"}, Labels: bytes.Repeat([]byte{0, 1}, 6)},
		"narrow": {Shape: dataset.Shape{Width: 3, Height: 9}, Count: 12},
		"photo":  {Shape: dataset.Shape{Width: 90, Height: 70, Colour: true}, Count: 1, Photo: true},
	}[name]
	c.Bytes = make([]byte, c.Count*c.Pixels())
	_, err := rand.NewChaCha8([32]byte{}).Read(c.Bytes)
	return c.Source(name, name), err
}

func trained(t testing.TB, text string, steps int) *train.Snapshot {
	return traintest.Train(traintest.Parse(t, own, text), steps)
}

func mustDraw(t *testing.T, snapshot *train.Snapshot, query Query) render.Figure {
	t.Helper()
	drawn, err := Draw(snapshot, query)
	if err != nil {
		t.Fatal(err)
	}
	return drawn
}

func colours(picture *image.RGBA) map[render.Color]bool {
	seen := map[render.Color]bool{}
	for p := 0; p < len(picture.Pix); p += 4 {
		seen[render.Color(picture.Pix[p])<<16|render.Color(picture.Pix[p+1])<<8|render.Color(picture.Pix[p+2])] = true
	}
	return seen
}

func TestThePenaltysFiguresDrawFromBeforeItWasSwitchedOn(t *testing.T) {
	const text = `{"train_size": 640, "holdout": 60, "layers": [9], "hidden": "sigmoid", "changes": [{"step": 5, "set": {"beta": 1}}]}`
	for _, steps := range []int{0, 3} {
		before := trained(t, text, steps)
		names, _ := For(trained(t, text, 6).Runs[0])
		for _, name := range names {
			if drawn := mustDraw(t, before, NewQuery(name)); drawn.Alt == "" || strings.Contains(drawn.Alt, "NaN") {
				t.Errorf("after %d steps, %s says %q", steps, name, drawn.Alt)
			}
		}
	}
}

func TestEveryFigureDrawsEveryKindOfRunAtEveryStage(t *testing.T) {
	const runs = `{"layers": [1]}, {"layers": [9, 5], "hidden": "sigmoid", "beta": 1, "decay": 0.01, "pretrain": 1, "tied": false},
		{"layers": [4], "output": "linear", "optimizer": "sgd", "rate": 1000}, {"layers": [7], "topk": 2, "l1": 0.1}`
	const generative = `"tied": false, "epochs": 2, "runs": [{"layers": [6, 3], "told": true, "vary": true}, {"layers": [2], "variational": 1}`
	const convs = `{"conv": [3], "layers": []}, {"conv": [2, 5, 3], "strides": [1, 2, 2], "layers": [], "skips": true, "tied": false, "output": "linear"},
		{"conv": [4, 2], "layers": [5], "hidden": "sigmoid", "beta": 1, "pretrain": 1, "target": "twin", "vary": true},
		{"conv": [2], "layers": [6, 3], "skips": true, "tied": false, "output": "linear", "l1": 0.1}, {"conv": [2, 3], "layers": [], "topk": 2}`
	drawn := map[string]bool{}
	for _, text := range []string{
		`{"dataset": "colour", "epochs": 2, "runs": [` + convs + `, {"conv": [2], "layers": [], "labels": 5, "pretrain": 1}]}`,
		`{"dataset": "colour", "repeats": 2, ` + generative + `, {"conv": [3, 2], "layers": [], "told": true, "variational": 1},
			{"conv": [2], "layers": [], "told": true, "skips": true, "output": "linear"}]}`,
		`{"dataset": "spiral", "train_size": 100, ` + generative + `]}`,
		`{"dataset": "photo", "patch": 5, "train_size": 100, "holdout": 60, ` + generative + `]}`,
		`{"dataset": "narrow", "epochs": 2, "runs": [` + convs + `]}`,
		`{"dataset": "fashion", "train_size": 100, "holdout": 60, "epochs": 2, "runs": [` + runs + `, {"labels": 20, "layers": [6, 3], "pretrain": 1}]}`,
		`{"dataset": "photos", "patch": 5, "train_size": 100, "holdout": 60, "epochs": 2, "noise": "blocks", "runs": [` + runs + `]}`,
		`{"dataset": "colour", "epochs": 2, "noise": "blocks", "runs": [` + runs + `, {"labels": 5, "layers": [6, 3], "pretrain": 1}]}`,
		`{"dataset": "narrow", "epochs": 2, "transpose": true, "runs": [` + runs + `]}`,
		`{"dataset": "photo", "patch": 5, "train_size": 100, "holdout": 60, "epochs": 2, "runs": [` + runs + `]}`,
		`{"dataset": "spiral", "train_size": 100, "epochs": 2, "noise": "none", "runs": [` + runs + `]}`,
		`{"dataset": "photos", "patch": 4, "train_size": 1, "holdout": 1, "layers": [40], "level": 0}`,
	} {
		for _, steps := range []int{0, 3, 99} {
			snapshot := trained(t, text, steps)
			for i, run := range snapshot.Runs {
				names, _ := For(run)
				for _, name := range names {
					query := NewQuery(name)
					query.View = render.View{Width: 420, Height: 300, Density: 1, Type: 12, Dark: i == 1}
					query.Unit, query.Off, query.Stage, query.Strokes, query.Set = 2, true, (i+steps)%len(stages), "[[0.1, 0.2, 0.8, 0.9]]", `{"0": 2}`
					query.Layer, query.Decoder, query.Baselines = 2, true, !testing.Short() || run.Dataset != "fashion"
					if kind, _ := Named(name); kind.OfRun || i > 0 {
						query.Run = i
					}
					if name == "bottleneck" && !query.Baselines { // PCA of large images is slow under the race detector
						continue
					}
					figure := mustDraw(t, snapshot, query)
					_, err := json.Marshal(figure)
					if blank := len(colours(figure.Image())) < 2; err != nil || blank && snapshot.Data.Train.Count > 1 || figure.Alt == "" || strings.Contains(figure.Alt, "NaN") || figure.Width > 420 {
						t.Errorf("%s of run %d after %d steps of %.30s: blank %v, %v wide, error %v, text %q", name, i, steps, text, blank, figure.Width, err, figure.Alt)
					}
					drawn[name] = true
				}
			}
		}
	}
	if len(drawn) != len(Kinds) {
		t.Errorf("only %v were drawn", drawn)
	}
}

func TestTriplesShowTheRealImagesAndScores(t *testing.T) {
	snapshot := trained(t, `{"dataset": "fashion", "train_size": 640, "epochs": 1, "layers": [16]}`, 99)
	query := NewQuery("triples")
	query.Bare = true
	figure := mustDraw(t, snapshot, query)
	picture, column := figure.Image(), figure.Regions[2]
	left := int(math.Round(column.X / figure.Width * float64(picture.Rect.Dx())))
	clean, noisy := snapshot.Evaluator.Images(snapshot.Data.TestSet.Only(column.Index), snapshot.TestNoise())
	for row, want := range [][]float32{clean.Row(0), noisy.Row(0), snapshot.Runs[0].Model.Network().Apply(noisy).Row(0)} {
		for p, value := range want {
			if got := float32(picture.RGBAAt(left+p%28, 29*row+p/28).R) / 255; math.Abs(float64(got-max(0, min(1, value)))) > 0.005 {
				t.Fatalf("row %d, pixel %d is %v, want %v", row, p, got, value)
			}
		}
	}
	report := (measure.Scorer{Snapshot: snapshot}).Reports(snapshot.Runs, 0)[0]
	if want := fmt.Sprintf("code 16: %.1f · %.1f dB", report.TestError, report.PSNR); !strings.Contains(figure.Alt, want) {
		t.Errorf("the text is %q, want %q in it", figure.Alt, want)
	}
}

func TestARunKeepsItsColourWhenShownAlone(t *testing.T) {
	query := NewQuery("loss")
	query.Run = 1
	seen := colours(mustDraw(t, trained(t, `{"dataset": "spiral", "runs": [{}, {}]}`, 20), query).Image())
	if seen[render.Light.Runs[0]] || !seen[render.Light.Runs[1]] {
		t.Error("run 1 is not drawn in the second colour alone")
	}
}

func TestBadQueriesAreRefusedByName(t *testing.T) {
	snapshot := trained(t, `{"dataset": "spiral"}`, 0)
	for text, want := range map[string]string{
		`{"name": "nothing"}`: "filters", `{"name": "confusion"}`: "does not apply", `{"run": 1}`: `"run"`, `{"run": "x"}`: `"run"`,
		`{"image": 10000}`: `"image"`, `{"layer": 0}`: `"layer"`, `{"width": 4097}`: `"width"`, `{"density": 0}`: `"density"`,
		`{"width": 3000, "height": 3001, "density": 1}`: "pixels at most", `{"colour": 1}`: `"colour"`,
		`{"stage": 6}`: `"stage"`, `{"x": 2}`: `"x"`, `{"strokes": "[1]"}`: `"strokes"`, `{"set": "{\"-1\": 1}"}`: `"set"`,
		`{"strokes": "[]` + strings.Repeat(" ", maxTextBytes-1) + `"}`: `"strokes"`,
	} {
		query := NewQuery("loss")
		err := query.Read([]byte(text))
		if err == nil {
			_, err = Draw(snapshot, query)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s in it", text, err, want)
		}
	}
}

func BenchmarkFrames(b *testing.B) {
	snapshot := trained(b, `{"epochs": 1, "runs": [{"layers": [2]}, {"layers": [8]}, {"layers": [32]}, {"layers": [128]}]}`, 900)
	names, _ := For(snapshot.Runs[0])
	for _, name := range names {
		for _, density := range []float64{1, 2} {
			b.Run(fmt.Sprint(name, "/", density), func(b *testing.B) {
				query := NewQuery(name)
				size := map[string][2]int{"network": {116, 112}, "images": {650, 350}, "errors": {430, 350}, "filters": {270, 130}, "draw": {800, 600}, "map": {270, 270},
					"sliders": {270, 140}, "walk": {1100, 560}, "build": {1100, 600}, "unit": {270, 380}, "step": {270, 500}, "none": {1000, 60}}
				kind, _ := Named(name)
				query.View = render.View{Width: size[kind.Card][0], Height: size[kind.Card][1], Density: density, Type: 12, Bare: true}
				if name == "filters" {
					query.Run = 3
				}
				_, _ = Draw(snapshot, query) // fits PCA
				for b.Loop() {
					figure, _ := Draw(snapshot, query)
					file, _ := figure.PNG()
					b.ReportMetric(float64(len(file)), "bytes")
				}
			})
		}
	}
}
