package figure

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

const stillPretraining = "Labels are used once pre-training has ended."

// labelCurves counts epochs from each run's first label, so that pre-trained and random starts line up.
func labelCurves(s scene) render.Figure {
	chart := render.Chart{
		X: render.Axis{Label: "epochs on the labels", Max: float64(s.shown[0].Epochs)},
		Y: render.Axis{Label: "test images wrong", Percent: true, Log: true, Min: 0.05, Max: 1},
	}
	alt := "The share of test images misclassified."
	for _, run := range s.shown {
		points := trace(run.Curve, func(p train.Point) float64 { return p.Test.LabelError })
		for i := range points {
			points[i].X -= float64(run.TotalEpochs() - run.Epochs)
		}
		if run.Model.Classifies() {
			points[len(points)-1].Y = run.Latest.LabelError // from the whole test set, once it has stopped
			label := percent(run.Latest.LabelError) + " " + run.Name
			chart.Series = append(chart.Series, render.Series{Label: label, Color: s.color(run), Points: points})
			chart.Y.Min = min(chart.Y.Min, 0.05/math.Exp2(math.Ceil(math.Log2(0.06/max(0.002, run.Latest.LabelError)))))
			alt += " " + label + "."
		}
	}
	return render.Charts(s.View, alt, chart)
}

// verdictsOn returns a classifier's answer for each image of a sample.
func (s scene) verdictsOn(run train.Run, sample train.Sample) []int {
	outputs := s.Outputs(run.Model.Network(), sample, config.Clean)
	answers := make([]int, outputs.Rows)
	for i := range answers {
		answers[i] = train.Largest(outputs.Row(i))
	}
	return answers
}

func confusion(s scene) render.Figure {
	run, classes, sample := s.shown[0], s.Source().Classes, s.Data.LabelProbe
	if !run.Model.Classifies() {
		return s.message(stillPretraining)
	}
	if run.Exact {
		sample = s.Data.TestSet
	}
	n := len(classes)
	counts, worst := make([]int, n*n), 1 // by true class, then answer
	for i, answer := range s.verdictsOn(run, sample) {
		counts[int(s.Data.Test.Labels[sample.Picks[i]])*n+answer]++
	}
	for i := range counts {
		if i/n != i%n && counts[i] > counts[worst] {
			worst = i
		}
	}
	chart := render.Chart{
		Title: s.whose(),
		X:     render.Axis{Label: fmt.Sprintf("answer, for %s test images", grouped(len(sample.Picks))), Min: -0.5, Max: float64(n) - 0.5},
		Y:     render.Axis{Label: "true class", Min: -0.5, Max: float64(n) - 0.5},
	}
	every, diagonal, strongest := 1, s.theme.Faint, 0.55
	if n > 10 { // only as many are named as there is room for
		every = 1 + n*2*s.Type/min(s.Width/2, cmp.Or(s.Height, s.Width/2))
	}
	if n > 30 { // the cells are too small for numbers, so colour says it all
		diagonal, strongest = s.theme.Muted, 1
	}
	for class := 0; class < n; class += every {
		name := classes[class]
		chart.X.Ticks = append(chart.X.Ticks, render.Tick{Value: float64(class), Label: name})
		chart.Y.Ticks = append(chart.Y.Ticks, render.Tick{Value: float64(n - 1 - class), Label: name})
	}
	for i, count := range counts {
		cell := render.Cell{At: render.XY{X: float64(i % n), Y: float64(n - 1 - i/n)}, Words: render.Words{Color: s.theme.Ink}}
		if count == 0 && i/n != i%n {
			continue
		}
		cell.Fill = diagonal
		if i/n != i%n {
			cell.Fill = s.theme.Paper.Towards(s.theme.Alert, strongest*float64(count)/float64(counts[worst]))
		}
		if count > 0 {
			cell.Words.Text = strconv.Itoa(count)
		}
		chart.Cells = append(chart.Cells, cell)
	}
	alt := fmt.Sprintf("The confusion matrix of %s. Its commonest mistake is %s for %s, %s in %s.",
		run.Name, classes[worst%n], classes[worst/n], plural.Of(counts[worst], "time"), plural.Of(len(sample.Picks), "image"))
	return render.Charts(s.View, alt, chart)
}

func mistakes(s scene) render.Figure {
	const most = 24
	sample := s.Data.TestSet.Only(s.Data.TestSet.Picks[:min(1000, s.Data.Test.Count)]...)
	sheet, alt := render.Sheet{Wanted: 6}, "Test images that are misclassified."
	for _, run := range s.shown {
		if !run.Model.Classifies() {
			continue
		}
		var wrong []int
		answers := s.verdictsOn(run, sample)
		for i, answer := range answers {
			if answer != int(s.Data.Test.Labels[i]) && len(wrong) < most {
				wrong = append(wrong, i)
			}
		}
		clean, _ := s.Evaluator.Images(sample.Only(wrong...), config.Clean)
		row := render.Row{Left: s.title(run), Tiles: s.tiles(clean)}
		for column, i := range wrong {
			row.Tiles[column].Caption = render.Words{Text: s.Source().Classes[answers[i]], Color: s.theme.Alert}
		}
		sheet.Rows, alt = append(sheet.Rows, row), alt+fmt.Sprintf(" %s: %s.", run.Name, s.runScore(run))
	}
	if len(sheet.Rows) == 0 {
		return s.message(stillPretraining)
	}
	return sheet.Figure(s.View, alt)
}
