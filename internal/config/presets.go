package config

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"autoencoder-playground/internal/dataset"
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

// PresetsLike names the built-in data set whose presets suit a data set.
func PresetsLike(source *dataset.Source) string {
	switch {
	case source.Own == nil:
		return source.Name
	case source.Patches:
		return "photos"
	}
	return "fashion"
}

// Starts lists the kinds of preset to offer for a data set. The textbooks' go with the formulas instead.
func Starts(source *dataset.Source) (kinds []string) {
	for _, p := range Presets() {
		if p.Experiment.source.Name == PresetsLike(source) && p.Notation == "" && (len(source.Classes) > 0 || p.Experiment.Top["labels"] == 0) {
			kinds = append(kinds, p.Kind)
		}
	}
	return kinds
}

// Preset returns the preset of a kind for the experiment's data, or else the first for that data.
func (e Experiment) Preset(kind string) (found Preset) {
	for _, preset := range slices.Backward(Presets()) {
		if preset.Experiment.source.Name == PresetsLike(e.source) && found.Kind != kind {
			found = preset
		}
	}
	if e.source.Own != nil {
		found.Experiment = found.Experiment.movedTo(e)
		found.Note = strings.Replace(found.Note, "1,000 labels", "labels", 1) // there may be fewer
	}
	return found
}

// movedTo fits a preset to the images of another experiment. It takes about as many steps, and smaller ones
// where each unit sums more pixels.
func (e Experiment) movedTo(own Experiment) Experiment {
	before := e.initial()[0]
	e.source = own.source
	e = e.with(nil, Values{"dataset": own.source.Name, "size": own.Top["size"], "invert": own.Top["invert"], "transpose": own.Top["transpose"]})
	after := e.initial()[0]
	stretched := func(epochs int) int { return max(1, min(1000, epochs*before.StepsPerEpoch()/after.StepsPerEpoch())) }
	times := (after.Shape().Pixels() + before.Shape().Pixels()/2) / before.Shape().Pixels()
	rate, _ := strconv.ParseFloat(strconv.FormatFloat(before.Rate/math.Sqrt(float64(max(1, times))), 'g', 1, 64), 64) // one digit
	e = e.with(nil, Values{"epochs": stretched(before.Epochs), "rate": rate, "labels": min(before.Labels, after.TrainSize)})
	if len(own.source.Classes) == 0 {
		e.Top["labels"] = 0
	}
	for run, overrides := range e.Runs {
		if epochs, ok := overrides["pretrain"].(int); ok {
			e = e.with(&run, Values{"pretrain": stretched(epochs)})
		}
	}
	return e
}
