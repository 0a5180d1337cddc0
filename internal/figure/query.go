package figure

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// Limits on a figure's size.
const (
	MaxSide   = 4096      // in CSS pixels
	MaxPixels = 9_000_000 // on the device: a 4K screen
)

const (
	// All stands for every run, and for the first image shown.
	All = -1
	// Now stands for the latest step.
	Now = -1
	// Strongest stands for the place in a feature map with the largest value.
	Strongest = -1

	maxTextBytes = 30_000
)

// Query asks for a figure. With a snapshot, it decides the picture completely.
type Query struct {
	Name string `json:"name"`
	render.View
	Run       int  `json:"run"`
	Image     int  `json:"image"` // a test image
	Layer     int  `json:"layer"` // of the filters, from 1
	Decoder   bool `json:"decoder"`
	Baselines bool `json:"baselines"`
	Step      int  `json:"step"` // a time on the session's timeline

	// For the tools.
	Unit    int     `json:"unit"`
	Off     bool    `json:"off"` // the unit is switched off
	To      int     `json:"to"`  // the test image that a walk ends at
	X       float64 `json:"x"`   // a place in a plane, from 0 to 1
	Y       float64 `json:"y"`
	Row     int     `json:"row"` // a place in a feature map
	Column  int     `json:"column"`
	Stage   int     `json:"stage"`   // of a step in slow motion
	Shift   int     `json:"shift"`   // how far the test images are moved, in pixels
	Erase   bool    `json:"erase"`   // the strokes rub out the image
	Strokes string  `json:"strokes"` // JSON: for each stroke [x, y, x, y, …], from 0 to 1
	Set     string  `json:"set"`     // JSON: code values by unit
	Picture string  `json:"picture"` // base64: an image's bytes, instead of a drawing
}

// NewQuery asks for a figure at the width of a slide, and as tall as it needs.
func NewQuery(name string) Query {
	return Query{Name: name, Width: 960, Density: 2, Type: 16, Run: All, Image: All, Layer: 1, Step: Now, To: All, X: 0.5, Y: 0.5, Row: Strongest, Column: Strongest}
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

// Bytes is about the memory that drawing takes.
func (q Query) Bytes() int { return int(5 * min(MaxPixels, q.dots())) }

func (q Query) dots() float64 {
	return float64(q.Width) * float64(cmp.Or(q.Height, q.Width)) * q.Density * q.Density
}

// bounds is the values that an option may take.
type bounds struct {
	name             string
	value, low, high float64
}

func checkAll(options []bounds) error {
	for _, o := range options {
		if !(o.value >= o.low && o.value <= o.high) {
			return fmt.Errorf("%q must be from %v to %v, not %v", o.name, max(0, o.low), o.high, o.value)
		}
	}
	return nil
}

func (q Query) check(snapshot *train.Snapshot) error {
	return cmp.Or(checkAll([]bounds{
		{"run", float64(q.Run), All, float64(len(snapshot.Runs) - 1)},
		{"image", float64(q.Image), All, float64(snapshot.Data.Test.Count - 1)},
		{"layer", float64(q.Layer), 1, 4 * config.MaxLayers}, // convolutions, dense layers, and the mirrors of both
		{"row", float64(q.Row), Strongest, dataset.MaxSide},
		{"column", float64(q.Column), Strongest, dataset.MaxSide},
		{"to", float64(q.To), All, float64(snapshot.Data.Test.Count - 1)},
		{"step", float64(q.Step), Now, 1e15},
		{"unit", float64(q.Unit), 0, 1e6},
		{"stage", float64(q.Stage), 0, float64(len(stages) - 1)},
		{"shift", float64(q.Shift), 0, dataset.MaxSide},
		{"x", q.X, 0, 1},
		{"y", q.Y, 0, 1},
	}), q.checkView())
}

func (q Query) checkView() error {
	if err := checkAll([]bounds{
		{"width", float64(q.Width), 16, MaxSide},
		{"height", float64(q.Height), 0, MaxSide},
		{"density", q.Density, 0.25, 5},
		{"type", float64(q.Type), 8, 48},
	}); err != nil {
		return err
	}
	if q.dots() > MaxPixels {
		return fmt.Errorf(`"width", "height" and "density" may come to %d pixels at most`, MaxPixels)
	}
	return nil
}

func parseStrokes(text string) (strokes [][]dataset.Point, err error) {
	var lists [][]float64
	if len(text) > maxTextBytes || json.Unmarshal([]byte(cmp.Or(text, "[]")), &lists) != nil {
		return nil, fmt.Errorf(`"strokes" must be lists of numbers, in %d bytes of JSON at most`, maxTextBytes)
	}
	for _, list := range lists {
		var stroke []dataset.Point
		for i := 1; i < len(list); i += 2 {
			stroke = append(stroke, dataset.Point{X: max(0, min(1, list[i-1])), Y: max(0, min(1, list[i]))})
		}
		strokes = append(strokes, stroke)
	}
	return strokes, nil
}

func parseSet(text string) (set map[int]float32, err error) {
	err = json.Unmarshal([]byte(cmp.Or(text, "{}")), &set)
	for unit, value := range set {
		if unit < 0 || value < -1e9 || value > 1e9 {
			err = errors.ErrUnsupported
		}
	}
	if len(text) > maxTextBytes || err != nil {
		return nil, fmt.Errorf(`"set" must give numbers by unit, as in {"3": 1.5}, in %d bytes of JSON at most`, maxTextBytes)
	}
	return set, nil
}

func parsePicture(text string, pixels int) ([]float32, error) {
	if text == "" {
		return nil, nil
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(data) != pixels {
		return nil, fmt.Errorf(`"picture" must be the %d bytes of an image, in base64`, pixels)
	}
	values := make([]float32, pixels)
	kernel.FromBytes(values, data)
	return values, nil
}
