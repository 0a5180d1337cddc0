package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// For names the figures that mean something for a run, and says why each of the other tools does not.
func For(run train.Run) (names []string, unavailable map[string]string) {
	unavailable = map[string]string{}
	for _, kind := range Kinds {
		if reason := kind.Lacks(run); reason == "" {
			names = append(names, kind.Name)
		} else if kind.isTool() {
			unavailable[kind.Name] = reason
		}
	}
	return names, unavailable
}

func (k Kind) suits(run train.Run) bool { return k.Lacks(run) == "" }

// suitsSettings is for a run that is yet to be trained with them.
func (k Kind) suitsSettings(s config.Settings) bool {
	return k.suits(train.Run{Settings: s, Whole: s.Architecture().Model()})
}

// Showable names what a lesson can point at in an experiment: the figures in the page's cards, the
// network, and the tools.
func Showable(runs []config.Settings) []string {
	names := []string{"network", "formulas"}
	for _, kind := range slices.Concat(tabs, tools) {
		if kind.Help != "" && slices.ContainsFunc(runs, kind.suitsSettings) {
			names = append(names, kind.shownAs())
		}
	}
	return names
}

// Shown lists the figures that a lesson points at by some names. It falls back on the reconstructions where those are
// of the page's own making, or of a drawing.
func Shown(names []string, snapshot *train.Snapshot) (kinds []Kind) {
	for _, kind := range slices.Concat(tabs, tools) {
		if slices.Contains(names, kind.shownAs()) && kind.Help != "" && kind.Name != "drawing" && len(kind.runs(snapshot.Runs)) > 0 {
			kinds = append(kinds, kind)
		}
	}
	if kinds == nil {
		return tabs[:1]
	}
	return kinds
}

// shownAs is a tool's name for its figures, and a tab's own.
func (k Kind) shownAs() string {
	if k.isTool() {
		return k.Card
	}
	return k.Name
}

func (k Kind) isTool() bool {
	return slices.ContainsFunc(tools, func(tool Kind) bool { return tool.Name == k.Name })
}

// Files names the figures worth saving from a snapshot, with one for each run where a figure shows one.
func Files(snapshot *train.Snapshot) map[string]Query {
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
	return k.Name == "codemap" || k.Name == "walk" || k.Name == "maps" || slices.ContainsFunc(tabs, func(tab Kind) bool { return tab.Name == k.Name })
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

func (k Kind) runs(all []train.Run) []train.Run {
	return slices.DeleteFunc(slices.Clone(all), func(run train.Run) bool { return !k.suits(run) })
}

// laterRuns are those that live changes will make suit it, so that a replay can begin before a penalty is switched on.
func (k Kind) laterRuns(all []train.Run, e config.Experiment) []train.Run {
	last := e.SettingsAt(math.MaxInt32)
	return slices.DeleteFunc(slices.Clone(all), func(run train.Run) bool { return !k.suitsSettings(last[run.Index]) })
}

// Draw lays out a figure. An error says what is wrong with the query.
func Draw(snapshot *train.Snapshot, query Query) (render.Figure, error) {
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
		reason := kind.Lacks(snapshot.Runs[max(0, query.Run)])
		return render.Figure{}, fmt.Errorf("the figure %q does not apply to this run. %s", kind.Name, strings.TrimSuffix(reason, "."))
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
	drawn := kind.draw(s)
	if query.Height == 0 && !query.Bare { // a file to keep, and not a part of the page
		drawn = drawn.Padded(float64(query.Type))
	}
	drawn.StandIns = standIns(snapshot.Source().Classes)
	for _, run := range snapshot.Runs {
		drawn.StandIns[run.Name] = fmt.Sprint("run ", run.Index)
	}
	return drawn, nil
}

// standIns numbers classes, as the exports do, for where their names cannot be drawn.
func standIns(classes []string) map[string]string {
	numbered := map[string]string{}
	for class, name := range classes {
		numbered[name] = fmt.Sprint("class ", class)
	}
	return numbered
}
