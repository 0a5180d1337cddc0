// Package traintest trains experiments for other packages' tests.
package traintest

import (
	"testing"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset/data"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/train"
)

// Loader has the built-in data.
var Loader = train.NewLoader(data.Files)

// Parse reads an experiment, which may be on the data of a finder.
func Parse(t testing.TB, find config.Finder, text string) config.Experiment {
	t.Helper()
	e, err := find.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// Start prepares an experiment.
func Start(e config.Experiment) *train.Training {
	data, err := Loader.Load(e)
	if err != nil {
		panic(err)
	}
	return train.Start(e, data)
}

// All is more steps than any test takes.
const All = 1 << 30

// Train takes up to so many steps, with the curves.
func Train(e config.Experiment, steps int) *train.Snapshot {
	training := Start(e)
	for ; steps > 0 && !training.Done(); steps-- {
		training.Observe()
		training.Step()
	}
	training.Settle()
	training.ScoreStopped()
	return training.Snapshot()
}

// Weights is all of a model's numbers, to compare.
func Weights(m ae.Model) (bytes string) {
	for _, t := range m.Tensors() {
		bytes += string(t.Bytes())
	}
	return bytes
}

// SkipIfSlow is for a test that trains at full size.
func SkipIfSlow(t *testing.T) {
	if testing.Short() || kernel.Name() == "portable" {
		t.Skip("it trains at full size")
	}
}
