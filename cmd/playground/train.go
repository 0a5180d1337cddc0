package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/export"
)

func train(ctx context.Context, args []string, c console) error {
	flags := flag.NewFlagSet("train", flag.ContinueOnError)
	asJSON := flags.Bool("json", false, "print a line of JSON for each run and epoch, as it happens")
	out := flags.String("out", "", "write the figures and the weights into this `folder`")
	baselines := flags.Bool("baselines", false, "also score PCA, the Wiener filter, a blur, a median filter and the mean image")
	files, err := parseFlags(flags, args, c)
	if err != nil {
		return err
	}
	if len(files) != 1 {
		return errors.New("train takes one experiment file, or - for standard input; see playground train --help")
	}
	e, err := readExperiment(files[0], c.in)
	if err != nil {
		return err
	}
	if *out != "" {
		if err := os.MkdirAll(*out, 0o755); err != nil {
			return err
		}
	}

	t := &trainer{Training: experiment.Start(e), console: c, curves: *out != "", reported: make([]int, len(e.Runs))}
	if *asJSON {
		t.lines = json.NewEncoder(c.out)
	}
	if err := t.train(ctx); err != nil {
		return err
	}
	t.Settle()
	t.ScoreStopped()
	snapshot := t.Snapshot()
	if err := t.conclude(snapshot, *baselines); err != nil {
		return err
	}
	if *out != "" {
		if err := export.Folder(*out, snapshot, *baselines); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(snapshot.Runs, func(run experiment.Run) bool { return run.DivergedAt == 0 }) {
		return errors.New("no run reached its end")
	}
	return nil
}

func readExperiment(path string, stdin io.Reader) (experiment.Experiment, error) {
	if path == "-" {
		return experiment.Finder(nil).Read(stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return experiment.Experiment{}, err
	}
	defer file.Close()
	e, err := experiment.Finder(nil).Read(file)
	if err != nil {
		return e, fmt.Errorf("%s: %w", path, err)
	}
	return e, nil
}

// trainer trains an experiment to its end, and tells the console how it goes.
type trainer struct {
	*experiment.Training
	console
	curves   bool
	lines    *json.Encoder // nil for a table at the end
	reported []int         // each run's step at its last line
	spent    time.Duration
}

func (t *trainer) train(ctx context.Context) error {
	_, steps := t.Steps()
	bar := progressbar.NewOptions(steps, progressbar.OptionSetWriter(t.err), progressbar.OptionSetDescription("training"),
		progressbar.OptionThrottle(250*time.Millisecond), progressbar.OptionClearOnFinish())
	defer bar.Finish() //nolint:errcheck // a bar that cannot be drawn stops nothing
	for !t.Done() {
		if ctx.Err() != nil {
			return errors.New("training was interrupted")
		}
		if t.curves {
			t.Observe()
		}
		start := time.Now()
		t.Step()
		t.spent += time.Since(start)
		if taken, all := t.Steps(); taken%16 == 0 {
			if all != steps {
				steps = all
				bar.ChangeMax(all)
			}
			_ = bar.Set(taken)
		}
		if t.lines != nil && (t.AtEpochEnd() || t.Done()) {
			_ = bar.Clear()
			if err := t.reportEpoch(); err != nil {
				return err
			}
		}
	}
	return nil
}
