package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/internal/train"
)

// reportEpoch prints a line for each run that has been trained since its last.
func (t *trainer) reportEpoch() error {
	snapshot := measure.Scorer{Snapshot: t.Snapshot()}
	var runs []train.Run
	for i, run := range snapshot.Runs {
		if run.DivergedAt == 0 && run.Step > t.reported[i] {
			runs, t.reported[i] = append(runs, run), run.Step
		}
	}
	for _, report := range snapshot.Reports(runs, t.spent.Seconds()) {
		if err := t.lines.Encode(report); err != nil {
			return err
		}
	}
	return nil
}

// conclude says what went wrong, if anything, and prints the results that are still to be printed.
func (t *trainer) conclude(snapshot measure.Scorer, withBaselines bool) error {
	for _, run := range snapshot.Runs {
		if trouble := snapshot.Advise(run).String(); trouble != "" {
			fmt.Fprintf(t.err, "Run %d (%s): %s\n", run.Index, run.Name, trouble)
		}
	}
	var baselines []measure.BaselineReport
	if withBaselines {
		baselines = snapshot.BaselineReports()
	}
	if t.lines == nil {
		return t.printTable(snapshot, baselines)
	}
	for _, report := range baselines {
		if err := t.lines.Encode(report); err != nil {
			return err
		}
	}
	return nil
}

func (t *trainer) printTable(snapshot measure.Scorer, baselines []measure.BaselineReport) error {
	took := fmt.Sprintf("in %.1f s", t.spent.Seconds())
	if t.first > 0 {
		took = fmt.Sprintf("in all (opened at step %d)", t.first)
	}
	fmt.Fprintf(t.out, "%s %s, tested on %s with %s.\n\n", plural.Of(snapshot.Images, "image"), took, plural.Of(snapshot.Data.Test.Count, "image"), snapshot.TestNoise())
	table := tabwriter.NewWriter(t.out, 0, 0, 2, ' ', 0)
	row := func(name string, readings ...measure.Reading) {
		fmt.Fprint(table, name)
		for _, reading := range readings {
			if reading.IsZero() {
				fmt.Fprint(table, "\t-")
			} else {
				fmt.Fprintf(table, "\t%.4g", reading)
			}
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintln(table, "run\ttest error\tPSNR, dB\tclean error\ttrain error\tmean activation\tlabel error")
	for i, r := range snapshot.Reports(snapshot.Runs, 0) {
		if snapshot.Runs[i].DivergedAt > 0 {
			r.Name += " (diverged)"
		}
		row(r.Name, r.TestError, r.PSNR, r.CleanError, r.TrainError, r.MeanActivation, r.LabelError)
	}
	for _, r := range baselines {
		if r.Baseline = strings.TrimSpace(r.Baseline + " " + r.Tuning); r.Clipped {
			r.Baseline += ", clipped"
		}
		row(r.Baseline, r.TestError, r.PSNR, r.CleanError)
	}
	return table.Flush()
}
