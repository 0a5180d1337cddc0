package experiment

import (
	"math"
	"testing"

	"autoencoder-playground/internal/dataset"
)

func ownDigits(t *testing.T, count int, settings string) *Snapshot {
	digits, pixels := dataset.Sources[0].Load(dataset.Options{}).Train, make([]float32, 784)
	own := &dataset.Collection{Shape: digits.Shape, Count: count}
	for i := range count {
		digits.Read(pixels, i)
		for _, value := range pixels {
			own.Bytes = append(own.Bytes, byte(255*value))
		}
	}
	find := Finder(func(name string) (*dataset.Source, error) { return own.Source(name, name), nil })
	e, err := find.Parse([]byte(`{"dataset": "own", ` + settings + `}`))
	if err != nil {
		t.Fatal(err)
	}
	return train(e)
}

func TestInkOnPaperIsLearntAsWellAsChalkOnABoard(t *testing.T) {
	chalk := ownDigits(t, 1000, `"layers": [32], "epochs": 60`).Runs[0].Latest
	ink := ownDigits(t, 1000, `"layers": [32], "epochs": 60, "invert": true`).Runs[0].Latest
	if ink.Dead > 0 || math.Abs(ink.Error/chalk.Error-1) > 0.1 {
		t.Errorf("ink gives %+v, and chalk %+v", ink, chalk)
	}
}

func TestTwoTestImagesAreTooFewToCallUnitsDead(t *testing.T) {
	s := ownDigits(t, 12, `"epochs": 400`)
	if run := s.Runs[0]; 4*run.Latest.Dead < run.Layers[0] || s.Trouble(run) != "" {
		t.Errorf("%d units are 0 for both, and the trouble is %q", run.Latest.Dead, s.Trouble(run))
	}
}
