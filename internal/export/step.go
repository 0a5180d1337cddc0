package export

import (
	"encoding/json"

	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/train"
)

// Answer is a student's part in one step of a lesson.
type Answer struct {
	Step       lesson.Step
	Prediction string // their words, or the number (from 0) of the option chosen
	Note       string
	Seen       *Seen // nil if the step was not run
}

// Answered is a student's part in one lesson.
type Answered struct {
	Title   string
	Answers []Answer
}

// Seen is what a step of a lesson showed, for the report.
type Seen struct {
	Epoch      float64         `json:"epoch"`
	Experiment json.RawMessage `json:"experiment"`
	Pictures   []Picture       `json:"pictures"`
}

// Picture is a figure as the report holds it.
type Picture struct {
	Title string `json:"title"`
	Help  string `json:"help"`
	Alt   string `json:"alt"`
	Width int    `json:"width"`
	PNG   []byte `json:"png"`
}

// Capture draws the figures that a step points at.
func Capture(snapshot *train.Snapshot, view lesson.View) (*Seen, error) {
	seen := &Seen{Epoch: snapshot.Epoch(), Experiment: json.RawMessage(compact(snapshot.Experiment))}
	for _, kind := range figure.Shown(view.Show, snapshot) {
		query := figure.NewQuery(kind.Name)
		query.Width, query.Density, query.Layer, query.Decoder, query.Baselines = 800, 1.5, view.Layer, view.Decoder, view.Baselines
		if run := min(view.Run, len(snapshot.Runs)-1); kind.OfRun && kind.Lacks(snapshot.Runs[run]) == "" {
			query.Run = run
		}
		picture, err := newPlate(snapshot, "", query, "png").picture(snapshot)
		if err != nil {
			return nil, err
		}
		seen.Pictures = append(seen.Pictures, picture)
	}
	return seen, nil
}
