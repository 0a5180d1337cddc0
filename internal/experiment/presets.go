package experiment

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
)

// Preset is an experiment that is known to show one kind of autoencoder well on one data set.
type Preset struct {
	Kind       string     `json:"kind"`
	Note       string     `json:"note"`
	Notation   string     `json:"notation,omitempty"` // for a textbook's model, the letters that the page then uses
	Experiment Experiment `json:"experiment"`
}

//go:embed presets.json
var presetsFile []byte

// Presets lists the presets. The first of a data set is the one that it opens with.
var Presets = sync.OnceValue(func() (presets []Preset) {
	if err := json.Unmarshal(presetsFile, &presets); err != nil {
		panic(fmt.Errorf("presets.json: %w", err))
	}
	return presets
})

// UnmarshalJSON is Parse.
func (e *Experiment) UnmarshalJSON(text []byte) (err error) {
	*e, err = Parse(text)
	return err
}

// presetFor returns a data set's preset of a kind, or else its first.
func presetFor(dataset, kind string) (found Preset) {
	for _, preset := range slices.Backward(Presets()) {
		if preset.Experiment.Top["dataset"] == dataset && found.Kind != kind {
			found = preset
		}
	}
	return found
}
