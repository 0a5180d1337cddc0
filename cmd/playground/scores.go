package main

import (
	"fmt"
	"io"
	"math"

	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/train"
)

// column is one of a report's scores.
type column struct {
	name, heading string
	of            func(measure.Report) measure.Reading
	rare          bool // the table leaves it out unless a run has it
}

var columns = []column{
	{"test_error", "test error", func(r measure.Report) measure.Reading { return r.TestError }, false},
	{"psnr", "PSNR, dB", func(r measure.Report) measure.Reading { return r.PSNR }, false},
	{"clean_error", "clean error", func(r measure.Report) measure.Reading { return r.CleanError }, false},
	{"train_error", "train error", func(r measure.Report) measure.Reading { return r.TrainError }, false},
	{"mean_activation", "mean activation", func(r measure.Report) measure.Reading { return r.MeanActivation }, false},
	{"label_error", "label error", func(r measure.Report) measure.Reading { return r.LabelError }, false},
	{"test_cost", "test cost", func(r measure.Report) measure.Reading { return r.TestCost }, true},
	{"auc", "AUC", func(r measure.Report) measure.Reading { return r.AUC }, true},
}

// report is a run's report on the first seed and, with "repeats", its scores over them all.
type report struct {
	measure.Report
	Repeats map[string]measure.Spread `json:"repeats,omitempty"`
	scores  map[string]measure.Scores
}

// reports scores some runs of the present snapshot.
func (t *trainer) reports(first measure.Scorer, runs []train.Run) (reports []report) {
	for _, r := range first.Reports(runs, t.spent.Seconds()) {
		reports = append(reports, report{r, map[string]measure.Spread{}, map[string]measure.Scores{}})
	}
	for repeat, seeds := 0, first.Runs[0].Repeats; seeds > 1 && repeat < seeds; repeat++ {
		snapshot := measure.Scorer{Snapshot: t.Repeat(repeat)}
		for _, r := range reports {
			run, onSeed := snapshot.Runs[r.Run], r.Report
			if repeat > 0 {
				onSeed = snapshot.Reports([]train.Run{run}, 0)[0]
			}
			r.add(onSeed, run.DivergedAt > 0)
		}
	}
	return reports
}

func (r report) add(onSeed measure.Report, diverged bool) {
	for _, c := range columns {
		score := float64(c.of(onSeed))
		if diverged {
			score = math.NaN()
		}
		r.scores[c.name] = append(r.scores[c.name], score)
		if spread := r.scores[c.name].Spread(); spread.Seeds > 0 {
			r.Repeats[c.name] = spread
		}
	}
}

func (r report) cell(c column) string {
	switch spread, repeated := r.Repeats[c.name]; {
	case !repeated:
		return cell(c.of(r.Report))
	case spread.Deviation.IsZero():
		return cell(spread.Mean)
	default:
		return fmt.Sprintf("%.4g ± %.2g", spread.Mean, spread.Deviation)
	}
}

// printTies says which runs may differ in their errors by luck alone.
func printTies(out io.Writer, reports []report) {
	for i, a := range reports {
		for _, b := range reports[i+1:] {
			for _, c := range columns {
				apart, p := measure.Apart(a.scores[c.name], b.scores[c.name])
				if (c.name == "test_error" || c.name == "label_error") && !apart && train.Finite(p) {
					fmt.Fprintf(out, "“%s” and “%s” cannot be told apart by their %s (paired t-test, p = %.2g).\n", a.Name, b.Name, c.heading, p)
				}
			}
		}
	}
}
