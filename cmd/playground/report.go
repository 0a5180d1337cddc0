package main

import (
	"fmt"
	"slices"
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
	for _, report := range t.reports(snapshot, runs) {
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
	for _, run := range snapshot.Runs {
		for repeat, outcome := range run.Seeds {
			if repeat > 0 && outcome.DivergedAt > 0 {
				fmt.Fprintf(t.err, "Run %d (%s): Diverged at step %d on seed %d, which its means leave out.\n", run.Index, run.Name, outcome.DivergedAt, run.Seed+repeat)
			}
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
	reports, table := t.reports(snapshot, snapshot.Runs), tabwriter.NewWriter(t.out, 0, 0, 2, ' ', 0)
	shown := slices.DeleteFunc(slices.Clone(columns), func(c column) bool {
		return c.rare && !slices.ContainsFunc(reports, func(r report) bool { return !c.of(r.Report).IsZero() })
	})
	fmt.Fprint(table, "run")
	for _, c := range shown {
		fmt.Fprint(table, "\t", c.heading)
	}
	for i, r := range reports {
		if fmt.Fprint(table, "\n", r.Name); snapshot.Runs[i].DivergedAt > 0 {
			fmt.Fprint(table, " (diverged)")
		}
		for _, c := range shown {
			fmt.Fprint(table, "\t", r.cell(c))
		}
	}
	for _, r := range baselines {
		if r.Baseline = strings.TrimSpace(r.Baseline + " " + r.Tuning); r.Clipped {
			r.Baseline += ", clipped"
		}
		fmt.Fprintf(table, "\n%s\t%s\t%s\t%s", r.Baseline, cell(r.TestError), cell(r.PSNR), cell(r.CleanError))
	}
	fmt.Fprintln(table)
	err := table.Flush()
	if seeds := snapshot.Runs[0].Repeats; seeds > 1 {
		fmt.Fprintf(t.out, "\nEach run's score is the mean ± the standard deviation over %d seeds.\n", seeds)
		printTies(t.out, reports)
	}
	return err
}

func cell(reading measure.Reading) string {
	if reading.IsZero() {
		return "-"
	}
	return fmt.Sprintf("%.4g", reading)
}
