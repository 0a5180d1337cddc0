package figure

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/render"
)

// Limits on a figure's size.
const (
	MaxSide   = 4096      // in CSS pixels
	MaxPixels = 9_000_000 // on the device: a 4K screen
)

// All stands for every run, and for the first image shown.
const All = -1

// Query asks for a figure. With a snapshot, it decides the picture completely.
type Query struct {
	Name string `json:"name"`
	render.View
	Run       int  `json:"run"`
	Image     int  `json:"image"` // a test image
	Layer     int  `json:"layer"` // of the filters, from 1
	Decoder   bool `json:"decoder"`
	Baselines bool `json:"baselines"`
}

// NewQuery asks for a figure at the width of a slide, and as tall as it needs.
func NewQuery(name string) Query {
	return Query{Name: name, View: render.View{Width: 960, Density: 2, Type: 16}, Run: All, Image: All, Layer: 1}
}

// Read changes the query by the members of a JSON object, and refuses those that it does not know.
func (q *Query) Read(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(q)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("a figure's %q cannot be this %s", strings.TrimPrefix(wrong.Field, "View."), wrong.Value)
	} else if err != nil {
		return fmt.Errorf("this is no figure: %.80s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

func (q Query) check(snapshot *experiment.Snapshot) error {
	for _, rule := range []struct {
		name             string
		value, low, high float64
	}{
		{"run", float64(q.Run), All, float64(len(snapshot.Runs) - 1)},
		{"image", float64(q.Image), All, float64(snapshot.Data.Test.Count - 1)},
		{"layer", float64(q.Layer), 1, experiment.MaxLayers},
		{"width", float64(q.Width), 16, MaxSide},
		{"height", float64(q.Height), 0, MaxSide},
		{"density", q.Density, 0.25, 5},
		{"type", float64(q.Type), 8, 48},
	} {
		if !(rule.value >= rule.low && rule.value <= rule.high) {
			return fmt.Errorf("%q must be from %v to %v, not %v", rule.name, max(0, rule.low), rule.high, rule.value)
		}
	}
	if float64(q.Width*cmp.Or(q.Height, q.Width))*q.Density*q.Density > MaxPixels {
		return fmt.Errorf(`"width", "height" and "density" may come to %d pixels at most`, MaxPixels)
	}
	return nil
}
