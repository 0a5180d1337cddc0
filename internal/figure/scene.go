package figure

import (
	"fmt"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/render"
)

// scene is what a figure is drawn from.
type scene struct {
	*experiment.Snapshot
	Query
	shown   []experiment.Run
	theme   *render.Theme
	strokes [][]dataset.Point
	set     map[int]float32
	picture []float32
}

func (s scene) color(run experiment.Run) render.Color { return s.theme.Runs[run.Index] }

func (s scene) title(run experiment.Run) render.Words {
	return render.Words{Text: run.Name, Color: s.color(run), Bold: true}
}

func (s scene) muted(format string, values ...any) render.Words {
	return render.Words{Text: fmt.Sprintf(format, values...), Color: s.theme.Muted}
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

// chosen returns the test image that goes through the network, as a batch of one.
func (s scene) chosen() (clean, noisy ae.Matrix) {
	return s.Examiner.Images(s.Data.TestSet.Only(s.chosenIndex()), s.TestNoise())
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
