// Package traintest trains experiments for other packages' tests.
package traintest

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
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

// RandomRun returns the settings of a small convolutional run, as members of a JSON object. They go together on any
// images with classes.
func RandomRun(random *rand.Rand) string {
	pick := func(choices ...any) any { return choices[random.IntN(len(choices))] }
	list := func(length, most int) []int {
		numbers := []int{}
		for range length {
			numbers = append(numbers, 1+random.IntN(most))
		}
		return numbers
	}
	for {
		depth := 1 + random.IntN(3)
		run := config.Values{
			"conv": list(depth, 19), "strides": list(depth, 2), "layers": list(random.IntN(3), 9), "tied": pick(true, false),
			"hidden": ae.Activations[random.IntN(len(ae.Activations))].Name, "noise": ae.Noises[random.IntN(len(ae.Noises))].Name,
			"output": pick("sigmoid", "linear"), "loss": pick("squared", "cross-entropy"), "target": pick("clean", "input", "twin"),
			"vary": pick(false, true), "optimizer": pick("adam", "adam", "sgd"), "decay": pick(0, 0.01),
		}
		maps.Copy(run, pick(
			config.Values{}, config.Values{"skips": true, "tied": false, "output": "linear", "loss": "squared"},
			config.Values{"skips": true, "tied": false, "output": "linear", "loss": "squared", "layers": []int{}},
			config.Values{"pretrain": 1, "labels": pick(0, 4)}, config.Values{"labels": 4}, config.Values{"topk": 3, "pretrain": pick(0, 1)},
			config.Values{"l1": 0.1, "pretrain": pick(0, 1)}, config.Values{"beta": 0.1, "code": "sigmoid"},
		).(config.Values))
		text, _ := json.Marshal(run)
		if _, err := config.Parse(text); err == nil {
			return strings.Trim(string(text), "{}")
		}
	}
}

// RandomImages returns a finder of a dozen images of noise in two classes, of a small size that is often odd.
func RandomImages(random *rand.Rand) config.Finder {
	shape := dataset.Shape{Width: 1 + random.IntN(13), Height: 2 + random.IntN(12), Colour: random.IntN(2) == 0}
	c := &dataset.Collection{Shape: shape, Count: 12, Tests: 4, Classes: []string{"a", "b"}, Labels: bytes.Repeat([]byte{0, 1}, 6)}
	for range c.Count * c.Pixels() {
		c.Bytes = append(c.Bytes, byte(random.IntN(256)))
	}
	source := c.Source("random", "random")
	return func(string, string) (*dataset.Source, error) { return source, nil }
}
