package figure

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// trace follows one number along a curve. The line breaks between phases and where the test noise changed.
func trace(curve []train.Point, value func(train.Point) float64) (points []render.XY) {
	for i, point := range curve {
		if point.Break || i > 0 && point.Phase != curve[i-1].Phase {
			points = append(points, render.Gap)
		}
		points = append(points, render.XY{X: point.Epoch, Y: value(point)})
	}
	return points
}

func testError(p train.Point) float64 { return p.Test.Error }

// trainingTrace goes on through a change of the test, and breaks only between phases.
func trainingTrace(curve []train.Point) []render.XY {
	unbroken := slices.DeleteFunc(slices.Clone(curve), func(p train.Point) bool { return p.Break })
	return trace(unbroken, func(p train.Point) float64 { return p.Own().Error })
}

// ghosts are the curves from before a restart, as far as they were scored on the present test.
func (s scene) ghosts() (series []render.Series) {
	if s.TestNoise() != s.Experiment.SettingsAt(0)[0].TestCorruption() {
		return nil
	}
	for _, colour := range slices.Sorted(maps.Keys(s.Ghosts)) {
		curve, first := s.Ghosts[colour], 0
		for i, point := range curve {
			if point.Break {
				first = i
			}
		}
		if len(curve)-first > 1 {
			series = append(series, render.Series{Color: s.ghostColor(), Style: render.Thin, Points: trace(curve[first:], testError)})
		}
	}
	return series
}

func (s scene) level(label string, y, until float64) render.Series {
	return render.Series{Label: label, Color: s.theme.Muted, Style: render.Dotted, Points: []render.XY{{Y: y}, {X: until, Y: y}}}
}

// methodSeries draws a baseline in grey, and PCA in the colour of the run whose code size it has.
func (s scene) methodSeries(method measure.Method) render.Series {
	series := render.Series{Label: method.Label(), Color: s.theme.Muted, Style: render.Thin}
	if i := slices.IndexFunc(s.shown, func(run train.Run) bool { return !run.Skips && s.PCAFor(run).Name == method.Name }); i >= 0 {
		series.Color, series.Style = s.color(s.shown[i]), render.Dotted
	} else if method.Name == s.MeanImage().Name {
		series.Style = render.Dotted
	}
	return series
}

func (s scene) epochAxis() render.Axis {
	axis := render.Axis{Label: "epoch"}
	for _, run := range s.shown {
		axis.Max = max(axis.Max, float64(run.TotalEpochs()), run.Epoch(run.Step))
	}
	return axis
}

// startsFromInput reports whether every shown run has skips, and so begins by copying an input that is better than
// the mean image.
func (s scene) startsFromInput() bool {
	if slices.ContainsFunc(s.shown, func(run train.Run) bool { return !run.Skips }) {
		return false
	}
	noisy := s.Error(s.NoisyInput(), s.Data.TestProbe, s.TestNoise())
	return noisy > 0 && noisy < s.Error(s.MeanImage(), s.Data.TestProbe, config.Clean)
}

// errorAxis reaches a little above the error that training starts from, and further only for a run that is there now,
// so that it holds still during training.
func (s scene) errorAxis() render.Axis {
	guess := s.Error(s.MeanImage(), s.Data.TestProbe, config.Clean)
	if s.startsFromInput() {
		guess = s.Error(s.NoisyInput(), s.Data.TestProbe, s.TestNoise())
	}
	axis := render.Axis{Label: "squared error per image", Max: 1.12 * guess}
	for _, run := range s.shown {
		if run.Latest.Error > axis.Max && (run.Step > 100 || run.Stopped) {
			axis.Max = guess * math.Exp2(math.Ceil(math.Log2(1.1*run.Latest.Error/guess)))
		}
	}
	if s.Source().Points { // a run ends a hundred times below the mean
		axis.Label, axis.Log, axis.Min, axis.Max = "squared error per point", true, guess/200, 1.5*axis.Max
		for _, run := range s.shown {
			axis.Min = min(axis.Min, math.Pow(10, math.Floor(math.Log10(run.Latest.Error))))
		}
	}
	return axis
}

func errorCurves(s scene) render.Figure {
	if !slices.ContainsFunc(s.shown, func(run train.Run) bool { return run.Reconstructs() }) {
		return labelCurves(s)
	}
	chart := render.Chart{X: s.epochAxis(), Y: s.errorAxis(), Marks: s.marks(), Key: s.testAndTrainingKey()}
	if chart.Series = s.ghosts(); len(chart.Series) > 0 {
		chart.Key = append(chart.Key, render.Series{Label: "before the restart", Color: s.ghostColor(), Style: render.Thin})
	}
	methods := s.methods(s.TestNoise())
	if s.Source().Points && s.TestNoise() != config.Clean {
		methods = append(methods, s.NoisyInput())
	} else if s.startsFromInput() {
		methods[len(methods)-1] = s.NoisyInput() // the mean image is off the chart
	}
	alt := []string{fmt.Sprintf("Squared error against epochs, under %s.", s.TestNoise())}
	if len(chart.Series) > 0 {
		alt = append(alt, "The curves from before the restart are in grey.")
	}
	if i := slices.IndexFunc(chart.Marks, func(mark render.Mark) bool { return mark.Color != 0 }); i >= 0 {
		alt = append(alt, fmt.Sprintf("A run blew up at epoch %.2f.", chart.Marks[i].X))
	}
	for _, method := range methods {
		value := s.Error(method, s.Data.TestProbe, s.TestNoise())
		series := s.methodSeries(method)
		series.Points = []render.XY{{Y: value}, {X: chart.X.Max, Y: value}}
		chart.Series = append(chart.Series, series)
		alt = append(alt, fmt.Sprintf("%s: %s.", method.Label(), number(value)))
	}
	for _, run := range s.shown {
		test := render.Series{Label: run.Name, Color: s.color(run), Points: trace(run.Curve, testError)}
		chart.Series = append(chart.Series, render.Series{Color: test.Color, Style: render.Dashed, Points: trainingTrace(run.Curve)}, test)
		if last := run.Curve[len(run.Curve)-1]; run.Model.Decodes() {
			chart.Series = append(chart.Series, render.Series{Color: test.Color, Style: render.Dots, Points: test.Points[len(test.Points)-1:]})
			alt = append(alt, fmt.Sprintf("%s: %s on test and %s on what it trains on.", run.Name, number(last.Test.Error), number(last.Own().Error)))
			if run.Target != "clean" && last.Own().Error > chart.Y.Max && !chart.Y.Log { // a noisy target's noise counts as error
				tag := s.note(0.7*chart.X.Max, chart.Y.Max*(0.78-0.1*float64(len(chart.Tags)%7)), "↑ training: "+number(last.Own().Error))
				tag.Words.Color = test.Color
				chart.Tags = append(chart.Tags, tag)
			}
		}
	}
	return render.Charts(s.View, strings.Join(alt, " "), chart)
}

func (s scene) ghostColor() render.Color { return s.theme.Faint.Towards(s.theme.Muted, 0.4) }

func (s scene) testAndTrainingKey() []render.Series {
	training := render.Series{Label: "training", Color: s.theme.Muted, Style: render.Dashed}
	if slices.ContainsFunc(s.shown, func(run train.Run) bool { return run.Curve[len(run.Curve)-1].Fit != nil }) {
		training.Label = "training, on its own task"
	}
	return []render.Series{{Label: "test", Color: s.theme.Muted}, training}
}

// marks shows where the phases begin, where live edits were made, and where runs blew up.
func (s scene) marks() (marks []render.Mark) {
	for _, run := range s.shown {
		if step := s.Advise(run).BlewUpAt; step > 0 {
			marks = append(marks, render.Mark{X: run.Epoch(step), Label: "blew up", Color: s.theme.Alert})
		}
		for _, phase := range run.Phases() {
			mark := render.Mark{X: float64(phase.Start), Label: phase.Name}
			if phase.Layer > 0 {
				mark.Label = fmt.Sprint("layer ", phase.Layer)
			}
			if run.Pretrain > 0 && !slices.Contains(marks, mark) {
				marks = append(marks, mark)
			}
		}
	}
	for _, change := range s.Experiment.Changes {
		set := maps.Clone(change.Set)
		maps.DeleteFunc(set, func(name string, value any) bool {
			return name == "name" || name == "epochs" || value == change.Set[strings.TrimPrefix(name, "test_")] && strings.HasPrefix(name, "test_")
		})
		if len(set) > 0 && change.Step <= s.Snapshot.Step && (change.Run == nil || s.Run == All || *change.Run == s.Run) {
			marks = append(marks, render.Mark{X: s.shown[0].Epoch(change.Step), Label: config.Describe(set)})
		}
	}
	return marks
}
