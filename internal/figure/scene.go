package figure

import (
	"fmt"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// scene is what a figure is drawn from.
type scene struct {
	measure.Scorer
	Query
	shown   []train.Run
	theme   *render.Theme
	strokes [][]dataset.Point
	set     map[int]float32
	picture []float32
}

func (s scene) color(run train.Run) render.Color { return s.theme.Runs[run.Colour-1] }

func (s scene) title(run train.Run) render.Words {
	return render.Words{Text: run.Name, Color: s.color(run), Bold: true}
}

func (s scene) muted(format string, values ...any) render.Words {
	return render.Words{Text: fmt.Sprintf(format, values...), Color: s.theme.Muted}
}

// weights counts a run's weights, which tied layers share, without its biases or a softmax.
func (s scene) weights(run train.Run) render.Words {
	return s.muted("%s weights", grouped(run.Whole.Size().Weights))
}

// heading is words that only a saved figure needs, since the page puts its own around a streamed one.
func (s scene) heading(words render.Words) render.Words {
	if s.Bare {
		return render.Words{}
	}
	return words
}

// whose names the run of a figure that shows one, unless the page has no other.
func (s scene) whose() render.Words {
	if len(s.Runs) > 1 {
		return s.title(s.shown[0])
	}
	return s.heading(s.title(s.shown[0]))
}

// sheet lays out pictures of the first shown run, and names it where the page does not.
func (s scene) sheet(sheet render.Sheet, alt string) render.Figure {
	if !s.Bare {
		sheet.Rows = slices.Insert(sheet.Rows, 0, render.Row{Heading: s.title(s.shown[0])})
	}
	return sheet.Figure(s.View, alt)
}

// methods lists the baselines that are asked for, and else only the mean image.
func (s scene) methods(noise config.Corruption) []measure.Method {
	if s.Query.Baselines {
		return s.Scorer.Baselines(s.shown, noise)
	}
	return []measure.Method{s.MeanImage()}
}

// chosen returns the test image that goes through the network, as a batch of one.
func (s scene) chosen() (clean, noisy ae.Matrix) {
	return s.Evaluator.Images(s.Data.TestSet.Only(s.chosenIndex()), s.TestNoise())
}

func (s scene) chosenIndex() int {
	if s.Image == All {
		return s.Data.Showcase[0]
	}
	return s.Image
}

// message is a figure with nothing to show yet.
func (s scene) message(text string) render.Figure {
	return render.Sheet{Rows: []render.Row{{Heading: s.muted("%s", text)}}}.Figure(s.View, text)
}
