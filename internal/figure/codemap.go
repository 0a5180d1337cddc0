package figure

import (
	"fmt"
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// codePlane is a flat view of a run's code space, in which the test images' codes span 0 to 1 both ways.
type codePlane struct {
	origin ae.Matrix // the code at (0, 0)
	axes   ae.Matrix // the steps from there to (1, 0) and (0, 1)
	points []render.XY
	kept   float64 // the share of the codes' variance that lies in the plane
}

func (s scene) codePlane(run train.Run) codePlane {
	return s.Remember([2]any{"plane", run.Index}, func() codePlane {
		codes := s.cleanCodes(run).Clone()
		plane := codePlane{origin: kernel.NewMatrix(1, codes.Cols), points: make([]render.XY, codes.Rows)}
		copy(plane.origin.Row(0), columnMeans(codes))
		for i := range codes.Rows {
			kernel.Difference(codes.Row(i), codes.Row(i), plane.origin.Row(0))
		}
		plane.axes = leadingDirections(codes)
		along := kernel.NewMatrix(2, codes.Rows)
		kernel.MulTransposed(along, plane.axes, codes)
		plane.kept = float64(kernel.SumSquares(along.Padded()) / max(1e-20, kernel.SumSquares(codes.Padded())))
		for axis := range 2 {
			low, high := slices.Min(along.Row(axis)), slices.Max(along.Row(axis))
			margin := max(1e-6, 0.04*(high-low))
			low, high = low-margin, high+margin
			for j, direction := range plane.axes.Row(axis) {
				plane.origin.Row(0)[j] += low * direction
				plane.axes.Row(axis)[j] = (high - low) * direction
			}
			for i, value := range along.Row(axis) {
				along.Row(axis)[i] = (value - low) / (high - low)
			}
		}
		for i := range plane.points {
			plane.points[i] = render.XY{X: float64(along.Row(0)[i]), Y: float64(along.Row(1)[i])}
		}
		return plane
	})
}

// leadingDirections returns the first two principal components of centred codes, by subspace iteration,
// or the units themselves if there are no more than two. It always starts from the same mixes of the
// images, so the map does not flip from one frame to the next.
func leadingDirections(codes ae.Matrix) ae.Matrix {
	const iterations = 40
	directions, along := kernel.NewMatrix(2, codes.Cols), kernel.NewMatrix(2, codes.Rows)
	if codes.Cols <= 2 {
		for unit := range codes.Cols {
			directions.Row(unit)[unit] = 1
		}
		return directions
	}
	for i := range 2 * codes.Rows {
		along.Row(i % 2)[i/2] = ae.Key(0).With(i).Uniform() - 0.5
	}
	for range iterations {
		kernel.Mul(directions, along, codes)
		first, second := directions.Row(0), directions.Row(1)
		normalise(first)
		whole, overlap := kernel.SumSquares(second), float32(0)
		for j := range first {
			overlap += first[j] * second[j]
		}
		for j := range first {
			second[j] -= overlap * first[j]
		}
		if kernel.SumSquares(second) < 1e-8*whole { // the codes lie on a line, and only rounding is left
			clear(second)
		}
		normalise(second)
		kernel.MulTransposed(along, directions, codes)
	}
	return directions
}

func normalise(v []float32) {
	length := max(1e-20, float32(math.Sqrt(float64(kernel.SumSquares(v)))))
	for j := range v {
		v[j] /= length
	}
}

// decode returns a run's outputs for points of its plane.
func (p codePlane) decode(run train.Run, points ...render.XY) ae.Matrix {
	places, codes := kernel.NewMatrix(len(points), 2), kernel.NewMatrix(len(points), p.axes.Cols)
	for i, at := range points {
		places.Row(i)[0], places.Row(i)[1] = float32(at.X), float32(at.Y)
	}
	kernel.Mul(codes, places, p.axes)
	for i := range points {
		kernel.Add(codes.Row(i), p.origin.Row(0))
	}
	return run.Model.Decode().Apply(codes)
}

// codeMap shows the test images where their codes lie, with each class's name at its middle.
func codeMap(s scene) render.Figure {
	run, classes := s.shown[0], s.Source().Classes
	plane, groups := s.codePlane(run), make([]render.Series, max(1, len(classes)))
	for class := range groups {
		groups[class] = render.Series{Color: s.theme.Classes[class%len(s.theme.Classes)], Style: render.Specks}
	}
	if len(classes) == 0 {
		groups[0].Color = s.color(run)
	}
	for i, at := range plane.points {
		class := 0
		if len(classes) > 0 {
			class = int(s.Data.Test.Labels[s.Data.TestProbe.Picks[i]])
		}
		groups[class].Points = append(groups[class].Points, at)
	}
	what := "The code's own numbers"
	if plane.axes.Cols > 2 {
		what = fmt.Sprintf("Principal plane: %.0f%% of the variance", 100*plane.kept)
	}
	chart := render.Chart{
		Title: s.muted("%s", what), Series: groups, Square: true, Pointable: true,
		X: render.Axis{Max: 1, Hidden: true}, Y: render.Axis{Max: 1, Hidden: true},
	}
	if !s.Bare {
		chart.Title = s.title(run)
		chart.Title.Text += ". " + what
	}
	alt := fmt.Sprintf("%s in the code space of %s. %s.", plural.Of(len(plane.points), "test image"), run.Name, what)
	for class, name := range classes {
		var middle render.XY
		for _, at := range groups[class].Points {
			middle.X, middle.Y = middle.X+at.X/float64(len(groups[class].Points)), middle.Y+at.Y/float64(len(groups[class].Points))
		}
		if len(groups[class].Points) > 0 {
			chart.Tags = append(chart.Tags, render.Cell{At: middle, Fill: groups[class].Color, Words: render.Words{Text: name, Color: s.theme.Paper, Bold: true}})
			alt += fmt.Sprintf(" %s is around (%.1f, %.1f).", name, middle.X, middle.Y)
		}
	}
	return render.Charts(s.View, alt, chart)
}

// decoded shows the point of the code map that is pointed at.
func decoded(s scene) render.Figure {
	run := s.shown[0]
	if !run.Model.Decodes() {
		return s.message(noDecoder)
	}
	output := s.codePlane(run).decode(run, render.XY{X: s.X, Y: s.Y})
	alt := fmt.Sprintf("The point (%.2f, %.2f) of the code map, decoded.", s.X, s.Y)
	if s.Source().Points {
		return s.single(output.Row(0), alt)
	}
	return s.sheet(render.Sheet{Rows: []render.Row{{Tiles: s.tiles(output)}}, Wanted: 1}, alt)
}

// codeGrid decodes evenly spaced points of the code map.
func codeGrid(s scene) render.Figure {
	run := s.shown[0]
	if !run.Model.Decodes() {
		return s.message(noDecoder)
	}
	room := s.Width
	if s.Height > 0 {
		room = min(room, s.Height)
	}
	side := max(28, s.Data.Test.Width, s.Data.Test.Height)
	n := max(3, min(12, room/(side+side/40+1)))
	var points []render.XY
	for i := range n * n {
		points = append(points, render.XY{X: (float64(i%n) + 0.5) / float64(n), Y: 1 - (float64(i/n)+0.5)/float64(n)})
	}
	sheet := render.Sheet{Wanted: n, Whole: true}
	for tiles := range slices.Chunk(s.tiles(s.codePlane(run).decode(run, points...)), n) {
		sheet.Rows = append(sheet.Rows, render.Row{Tiles: tiles})
	}
	return s.sheet(sheet, fmt.Sprintf("A grid of %d by %d points of the code map of %s, decoded.", n, n, run.Name))
}
