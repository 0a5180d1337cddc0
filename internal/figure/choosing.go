package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/render"
)

// For names the figures that mean something for a run.
func For(run experiment.Run) (names []string) {
	for _, kind := range Kinds {
		if kind.suits(run) {
			names = append(names, kind.Name)
		}
	}
	return names
}

func (k Kind) suits(run experiment.Run) bool { return k.shows == nil || k.shows(run) }

// Showable names what a lesson can point at in an experiment: the figures in the page's cards, the
// network, and the tools.
func Showable(runs []experiment.Settings) []string {
	names := []string{"network", "formulas"}
	for _, kind := range slices.Concat(tabs, tools) {
		name := kind.Name
		if slices.ContainsFunc(tools, func(tool Kind) bool { return tool.Name == name }) {
			name = kind.Card
		}
		if kind.Help != "" && slices.ContainsFunc(runs, func(s experiment.Settings) bool { return kind.suits(experiment.Run{Settings: s}) }) {
			names = append(names, name)
		}
	}
	return names
}

// Files names the figures worth saving from a snapshot, with one for each run where a figure shows one.
func Files(snapshot *experiment.Snapshot) map[string]Query {
	files := map[string]Query{}
	for _, kind := range Kinds {
		switch query := NewQuery(kind.Name); {
		case !kind.standsAlone(), len(kind.runs(snapshot.Runs)) == 0:
		case kind.OfRun && len(snapshot.Runs) > 1:
			for _, run := range kind.runs(snapshot.Runs) {
				query.Run = run.Index
				files[fmt.Sprint(kind.Name, "-", run.Index)] = query
			}
		default:
			files[kind.Name] = query
		}
	}
	return files
}

// standsAlone is false for the figures that mean little without the page around them, or without its controls.
func (k Kind) standsAlone() bool {
	return k.Name == "codemap" || k.Name == "walk" || slices.ContainsFunc(tabs, func(tab Kind) bool { return tab.Name == k.Name })
}

// Named finds a figure.
func Named(name string) (Kind, error) {
	var names []string
	for _, kind := range Kinds {
		if kind.Name == name {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return Kind{}, fmt.Errorf("there is no figure %.40q; the figures are %s", name, strings.Join(names, ", "))
}

func (k Kind) runs(all []experiment.Run) []experiment.Run {
	return slices.DeleteFunc(slices.Clone(all), func(run experiment.Run) bool { return !k.suits(run) })
}

// laterRuns are those that live changes will make suit it, so that a replay can begin before a penalty is switched on.
func (k Kind) laterRuns(all []experiment.Run, e experiment.Experiment) []experiment.Run {
	last := e.SettingsAt(math.MaxInt32)
	return slices.DeleteFunc(slices.Clone(all), func(run experiment.Run) bool { return !k.suits(experiment.Run{Settings: last[run.Index]}) })
}

// Draw lays out a figure. An error says what is wrong with the query.
func Draw(snapshot *experiment.Snapshot, query Query) (render.Figure, error) {
	kind, err := Named(query.Name)
	if err != nil {
		return render.Figure{}, err
	}
	if err := query.check(snapshot); err != nil {
		return render.Figure{}, err
	}
	runs := snapshot.Runs
	if query.Run != All {
		runs = runs[query.Run:][:1]
	}
	suited := kind.runs(runs)
	if len(suited) == 0 {
		suited = kind.laterRuns(runs, snapshot.Experiment)
	}
	if runs = suited; len(runs) == 0 {
		return render.Figure{}, fmt.Errorf("the figure %q does not apply to this run", kind.Name)
	}
	if kind.OfRun {
		runs = runs[:1]
	}
	s := scene{Snapshot: snapshot, Query: query, shown: runs, theme: query.Theme()}
	if s.strokes, err = parseStrokes(query.Strokes); err != nil {
		return render.Figure{}, err
	}
	if s.set, err = parseSet(query.Set); err != nil {
		return render.Figure{}, err
	}
	if s.picture, err = parsePicture(query.Picture, len(snapshot.Data.Mean)); err != nil {
		return render.Figure{}, err
	}
	if query.Height == 0 && !query.Bare { // a file to keep, and not a part of the page
		return kind.draw(s).Padded(float64(query.Type)), nil
	}
	return kind.draw(s), nil
}
