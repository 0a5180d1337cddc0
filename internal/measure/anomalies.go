package measure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/train"
)

// Anomalies is how well a run's errors on clean images tell the classes that it never saw from those that it did.
type Anomalies struct {
	Errors []float64 // ‖x̂ − x‖² of each image, in the order of the sample's picks
	Unseen []bool    // of each

	// The ROC curve, from (0, 0) to (1, 1): the shares of the seen and of the unseen images whose error is at least
	// each threshold. Without images of both kinds there is none, and the area under it is NaN.
	Thresholds, FalseAlarms, Caught []float64
	AUC                             float64
}

// Anomalies scores a run that decodes on one of the data's own samples.
func (s Scorer) Anomalies(run train.Run, sample train.Sample) Anomalies {
	return s.Remember([3]any{"anomalies", run.Index, &sample.Picks[0]}, func() Anomalies {
		a, seen := Anomalies{Errors: s.Errors(run.Model, sample, config.Clean), AUC: math.NaN()}, run.Seen()
		for _, i := range sample.Picks {
			a.Unseen = append(a.Unseen, run.Classes != nil && !seen[sample.Images.Labels[i]])
		}
		if slices.Contains(a.Unseen, true) && slices.Contains(a.Unseen, false) && !slices.ContainsFunc(a.Errors, math.IsNaN) {
			errors, unseen := slices.Clone(a.Errors), slices.Clone(a.Unseen)
			stat.SortWeightedLabeled(errors, unseen, nil)
			a.Caught, a.FalseAlarms, a.Thresholds = stat.ROC(nil, errors, unseen, nil)
			a.AUC = integrate.Trapezoidal(a.FalseAlarms, a.Caught)
		}
		return a
	})
}
