package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// furthestShift leaves most of the image in view.
func (s scene) furthestShift() int { return max(1, min(6, s.Data.Test.Width/4)) }

// errorsShifted returns each shown run's error on the test probe, moved to the right.
func (s scene) errorsShifted(pixels int) []train.Measurement {
	return s.Remember([3]any{"shifted", pixels, s.Run}, func() []train.Measurement {
		return s.Measure(s.shown, s.Data.TestProbe.Shifted(pixels), s.TestNoise())
	})
}

// shifted shows test images that are not where training had them, and what each run makes of them.
func shifted(s scene) render.Figure {
	pixels := min(s.Shift, s.furthestShift())
	clean, noisy := s.Evaluator.Images(s.Data.TestSet.Only(s.Data.Showcase...).Shifted(pixels), s.TestNoise())
	sheet := render.Sheet{Wanted: max(2, min(5, s.Width/(8*s.Type))), Widest: "0.000 · 00.0 dB"}
	sheet.Rows = []render.Row{{Left: s.muted("moved %d px", pixels), Right: s.muted("error · PSNR"), Tiles: s.tiles(clean)}}
	if !slices.Equal(clean.Padded(), noisy.Padded()) {
		sheet.Rows = append(sheet.Rows, render.Row{Left: s.muted("%s", s.noisyLabel()), Tiles: s.tiles(noisy)})
	}
	alt := fmt.Sprintf("Test images moved %d px to the right, under %s, and their reconstructions.", pixels, s.TestNoise())
	for i, measured := range s.errorsShifted(pixels) {
		run, score := s.shown[i], s.score(measured.Error)
		sheet.Rows = append(sheet.Rows, render.Row{Left: s.title(run), Note: s.weights(run), Right: s.muted("%s", score), Tiles: s.tiles(run.Given(s.TestNoise()).Network().Apply(noisy))})
		alt += fmt.Sprintf(" %s: %s.", run.Name, score)
	}
	figure := sheet.Figure(s.View, alt)
	figure.Data = s.furthestShift()
	return figure
}

// shifts plots quality against how far the test images are moved.
func shifts(s scene) render.Figure {
	furthest := s.furthestShift()
	chart := render.Chart{
		X: render.Axis{Label: "pixels moved to the right", Max: float64(furthest)}, Y: render.Axis{Label: "PSNR in dB"},
		Marks: []render.Mark{{X: float64(min(s.Shift, furthest))}},
	}
	for _, run := range s.shown {
		chart.Series = append(chart.Series, render.Series{Label: run.Name, Color: s.color(run)})
	}
	low, high := 60.0, 0.0
	for pixels := range furthest + 1 {
		chart.X.Ticks = append(chart.X.Ticks, render.Tick{Value: float64(pixels), Label: strconv.Itoa(pixels)})
		for i, measured := range s.errorsShifted(pixels) {
			psnr := min(99, s.PSNR(measured.Error))
			chart.Series[i].Points = append(chart.Series[i].Points, render.XY{X: float64(pixels), Y: psnr})
			low, high = min(low, psnr), max(high, psnr)
		}
	}
	chart.Y.Min, chart.Y.Max = 5*math.Floor(low/5), 5*math.Floor(high/5)+5
	alt := []string{fmt.Sprintf("PSNR as the test images move from 0 to %d px to the right.", furthest)}
	for _, series := range chart.Series {
		alt = append(alt, fmt.Sprintf("%s: from %.1f dB to %.1f dB.", series.Label, series.Points[0].Y, series.Points[furthest].Y))
	}
	return render.Charts(s.View, strings.Join(alt, " "), chart)
}
