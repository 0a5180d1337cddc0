package figure

import (
	"fmt"
	"math"
	"strconv"

	"autoencoder-playground/internal/train"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// number writes three significant digits, or all of a whole part that has more.
func number(value float64) string {
	if value == 0 || math.IsNaN(value) || math.Abs(value) >= 1e6 || math.Abs(value) < 1e-6 {
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	return strconv.FormatFloat(value, 'f', max(0, 2-int(math.Floor(math.Log10(math.Abs(value))))), 64)
}

// brief writes an activation in few enough letters to go under a small image.
func brief(value float32) string {
	size := math.Abs(float64(value))
	switch {
	case size < 0.005:
		return "0"
	case size < 9.995:
		return fmt.Sprintf("%.2f", value)
	case size < 99.95:
		return fmt.Sprintf("%.1f", value)
	}
	return number(float64(value))
}

// grouped writes a count as the page does: 4,690.
func grouped(count int) string { return message.NewPrinter(language.English).Sprint(count) }

func percent(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }

// score writes a squared error, and the same in decibels.
func (s scene) score(squaredError float64) string {
	if squaredError == 0 {
		return "0"
	}
	return fmt.Sprintf("%s · %.1f dB", number(squaredError), s.PSNR(squaredError))
}

func (s scene) runScore(run train.Run) string {
	if run.Model.Classifies() {
		return percent(run.Latest.LabelError) + " wrong"
	}
	return s.score(run.Latest.Error)
}
