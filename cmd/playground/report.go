package main

import (
	"fmt"
	"text/tabwriter"

	"autoencoder-playground/internal/experiment"
)

// reportEpoch prints a line for each run that has been trained since its last.
func (t *trainer) reportEpoch() error {
	snapshot := t.Snapshot()
	var runs []experiment.Run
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
func (t *trainer) conclude(snapshot *experiment.Snapshot, withBaselines bool) error {
	for _, run := range snapshot.Runs {
		if trouble := snapshot.Trouble(run); trouble != "" {
			fmt.Fprintf(t.err, "Run %d (%s): %s\n", run.Index, run.Name, trouble)
		}
	}
	var baselines []experiment.BaselineReport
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

func (t *trainer) printTable(snapshot *experiment.Snapshot, baselines []experiment.BaselineReport) error {
	took := fmt.Sprintf("in %.1f s", t.spent.Seconds())
	if t.first > 0 {
		took = fmt.Sprintf("in all (opened at step %d)", t.first)
	}
	fmt.Fprintf(t.out, "%d images %s, tested on %d images with %s.\n\n", snapshot.Images, took, snapshot.Data.Test.Count, snapshot.TestNoise())
	table := tabwriter.NewWriter(t.out, 0, 0, 2, ' ', 0)
	row := func(name string, readings ...experiment.Reading) {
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
		if r.Clipped {
			r.Baseline += ", clipped"
		}
		row(r.Baseline, r.TestError, r.PSNR, r.CleanError)
	}
	return table.Flush()
}
