// Package figure decides what each figure shows of a snapshot, and has package render draw it.
package figure

import (
	"fmt"
	"slices"
	"strings"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/render"
)

// Kind describes one figure. The page makes its tabs from these, so a new figure needs only an entry here.
type Kind struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Help  string `json:"help"`
	Card  string `json:"card"`   // where on the page it goes
	OfRun bool   `json:"of_run"` // it shows one run: the first, unless another is chosen
	Slow  bool   `json:"-"`      // it is redrawn only a few times a second during training
	// shows picks the runs that the figure means something for. Nil stands for all.
	shows func(experiment.Run) bool
	draw  func(scene) render.Figure
}

// Kinds lists every figure.
var Kinds = []Kind{
	{Name: "clean", Title: "Clean", Card: "network", OfRun: true, draw: cleanImage},
	{Name: "noisy", Title: "Noisy", Card: "network", OfRun: true, draw: noisyImage},
	{Name: "code", Title: "Code", Card: "network", OfRun: true, draw: code},
	{Name: "answer", Title: "Reconstruction", Card: "network", OfRun: true, draw: answer},
	{
		Name: "triples", Title: "Reconstructions", Card: "images", draw: triples,
		Help: "Test images that no network trained on. At the right is each row's squared error per image, then the same in decibels (PSNR): 3 dB more is half the error.",
	},
	{
		Name: "photo", Title: "Whole photo", Card: "images", Slow: true, shows: onPatches, draw: photo,
		Help: "A photograph that no patch was cut from. Overlapping patches go through the network one by one, less their mean, and the answers are averaged.",
	},
	{
		Name: "loss", Title: "Error", Card: "errors", Slow: true, draw: errorCurves,
		Help: "Squared error on fixed samples of test and training images, under the test noise. A gap between the two is overfitting.",
	},
	{
		Name: "bottleneck", Title: "By code size", Card: "errors", Slow: true, shows: endsReconstructing, draw: bottleneck,
		Help: "Each run's latest test error, beside that of PCA: the best linear way to keep as many numbers of a clean image.",
	},
	{
		Name: "robustness", Title: "By noise level", Card: "errors", Slow: true, shows: endsReconstructing, draw: robustness,
		Help: "How each method copes with more or less noise than it was trained for. Higher is better.",
	},
	{
		Name: "filters", Title: "Filters", Card: "filters", draw: filters,
		Help: "Each tile is one unit's weights, scaled alone: it is excited by ink on the red, and held back by ink on the blue.",
	},
	{
		Name: "activity", Title: "Unit means", Card: "inside", Slow: true, shows: isSparse, draw: activity,
		Help: "Each code unit's mean activation on test images, in order. The penalty pulls every one towards ρ.",
	},
	{
		Name: "activations", Title: "Activations", Card: "inside", Slow: true, shows: isSparse, draw: activations,
		Help: "Single activations of single units. Their mean is about ρ, yet most are near 0 and a few are high.",
	},
	{
		Name: "parts", Title: "Parts", Card: "inside", OfRun: true, shows: isSparseImage, draw: parts,
		Help: "The chosen image as the decoder filters of its most active units. Under each is the unit's activation; below, the picture from those so far, with the other units at their means.",
	},
	{
		Name: "cost", Title: "Cost", Card: "inside", OfRun: true, Slow: true, shows: isPenalised, draw: cost,
		Help: "What training lowers, split into the reconstruction loss and the two penalties.",
	},
	{
		Name: "kl", Title: "KL", Card: "inside", Slow: true, shows: isSparse, draw: klCurve,
		Help: "What one unit costs for its mean activation. It is 0 at ρ, and the dots are the units.",
	},
	{
		Name: "labels", Title: "Label error", Card: "inside", Slow: true, shows: hasLabels, draw: labelCurves,
		Help: "Test images misclassified, from the moment that each run starts on the labels.",
	},
	{
		Name: "confusion", Title: "Confusion", Card: "inside", OfRun: true, Slow: true, shows: hasLabels, draw: confusion,
		Help: "How many test images of each class were given each answer. Everything off the diagonal is a mistake.",
	},
	{
		Name: "mistakes", Title: "Mistakes", Card: "inside", Slow: true, shows: hasLabels, draw: mistakes,
		Help: "The first test images that each run gets wrong, with its answer.",
	},
	{
		Name: "features", Title: "Features", Card: "inside", OfRun: true, Slow: true, shows: isDeepOnImages, draw: features,
		Help: "A few units of each layer, with the test images that excite them most. Above layer 1 a filter is an approximation: the weights multiplied out, ignoring the activations.",
	},
}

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
	names := []string{"network", "formulas", "draw", "map", "sliders", "walk", "build", "unit", "step"}
	for _, kind := range Kinds {
		if kind.Card != "network" && slices.ContainsFunc(runs, func(s experiment.Settings) bool { return kind.suits(experiment.Run{Settings: s}) }) {
			names = append(names, kind.Name)
		}
	}
	return names
}

// Files names the figures worth saving from a snapshot, with one for each run where a figure shows one.
func Files(snapshot *experiment.Snapshot) map[string]Query {
	files := map[string]Query{}
	for _, kind := range Kinds {
		switch query := NewQuery(kind.Name); {
		case kind.Card == "network" || len(kind.runs(snapshot.Runs)) == 0:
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
	if runs = kind.runs(runs); len(runs) == 0 {
		return render.Figure{}, fmt.Errorf("the figure %q does not apply to this run", kind.Name)
	}
	if kind.OfRun {
		runs = runs[:1]
	}
	return kind.draw(scene{snapshot, query, runs, query.Theme()}), nil
}

func onPatches(run experiment.Run) bool          { return run.Dataset == "photos" }
func endsReconstructing(run experiment.Run) bool { return run.Labels == 0 }
func hasLabels(run experiment.Run) bool          { return run.Labels > 0 }
func isPenalised(run experiment.Run) bool        { return run.Beta > 0 || run.Decay > 0 }
func isDeepOnImages(run experiment.Run) bool     { return len(run.Layers) > 1 && !run.Source().Points }

// isSparse includes a sigmoid code that has only decay, as the control for one with the penalty.
func isSparse(run experiment.Run) bool { return run.Code == "sigmoid" && isPenalised(run) }

func isSparseImage(run experiment.Run) bool {
	return isSparse(run) && run.Labels == 0 && !run.Source().Points
}
