package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/kernel"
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

// number writes three significant digits, or all of a whole part that has more.
func number(value float64) string {
	if value == 0 || math.IsNaN(value) || math.Abs(value) >= 1e6 || math.Abs(value) < 1e-6 {
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	return strconv.FormatFloat(value, 'f', max(0, 2-int(math.Floor(math.Log10(math.Abs(value))))), 64)
}

func percent(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }

// score writes a squared error, and the same in decibels.
func (s scene) score(squaredError float64) string {
	if squaredError == 0 {
		return "0"
	}
	return fmt.Sprintf("%s · %.1f dB", number(squaredError), s.PSNR(squaredError))
}

func (s scene) runScore(run experiment.Run) string {
	if run.Model.Classifies {
		return percent(run.Latest.LabelError) + " wrong"
	}
	return s.score(run.Latest.Error)
}

func columnMeans(m ae.Matrix) []float32 {
	means := make([]float32, m.Cols)
	for i := range m.Rows {
		kernel.Add(means, m.Row(i))
	}
	for j := range means {
		means[j] /= float32(m.Rows)
	}
	return means
}

// largestFirst returns the numbers below n in falling order of a value.
func largestFirst(n int, value func(int) float32) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(value(b), value(a)) })
	return order
}
