// Package lesson reads guided lessons from Markdown, and checks their claims by training them.
// docs/lessons.md describes the format.
package lesson

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"autoencoder-playground/internal/config"
)

// Limits on one lesson.
const (
	MaxBytes = 256 << 10
	MaxSteps = 30
)

// HTML is rendered Markdown. Any HTML in the source has been escaped.
type HTML string

// Lesson is a few steps, each with an experiment to run and something to look at.
type Lesson struct {
	Name  string `json:"name"` // its file's, without the ending
	Title string `json:"title"`
	Intro HTML   `json:"intro"`
	Steps []Step `json:"steps"`

	Source []byte `json:"-"` // its Markdown
}

// Step is one round of predicting, running, looking and reading why.
type Step struct {
	Title    string   `json:"title"`
	Text     HTML     `json:"text"`
	Question HTML     `json:"question"`
	Options  []Option `json:"options"` // none, if the prediction is in the student's own words
	Why      HTML     `json:"why"`
	View     View     `json:"view"`

	// Experiment is shared with the step before, if this one has none of its own.
	Experiment *config.Experiment `json:"-"`
	Claims     []Claim            `json:"-"`
}

// Option is one answer to a step's question.
type Option struct {
	Text  HTML `json:"text"`
	Right bool `json:"right"`
}

// View is what the page shows for a step.
type View struct {
	Show      []string `json:"show"` // figures to highlight, or a tool to open
	Run       int      `json:"run"`
	Layer     int      `json:"layer"`
	Decoder   bool     `json:"decoder"`
	Baselines bool     `json:"baselines"`
}

// Library is the lessons that a server offers, in order.
type Library []*Lesson

// Load reads every Markdown file at the top of a folder, in the order of their names. The folder's name is
// for errors.
func Load(folder fs.FS, name string) (library Library, err error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, fmt.Errorf("cannot read the lessons in %s: %w", name, err)
	}
	for _, entry := range entries {
		if file := entry.Name(); strings.EqualFold(path.Ext(file), ".md") && !strings.HasPrefix(file, ".") && !strings.EqualFold(file, "readme.md") {
			text, err := fs.ReadFile(folder, file)
			if err != nil {
				return nil, err
			}
			lesson, err := Parse(path.Join(name, file), text)
			if err != nil {
				return nil, err
			}
			library = append(library, lesson)
		}
	}
	if len(library) == 0 {
		return nil, fmt.Errorf("%s holds no lessons, whose names end in .md", name)
	}
	return library, nil
}

// Named finds a lesson, or returns nil. Of two with one name, the first wins.
func (l Library) Named(name string) *Lesson {
	if i := slices.IndexFunc(l, func(lesson *Lesson) bool { return lesson.Name == name }); i >= 0 {
		return l[i]
	}
	return nil
}
