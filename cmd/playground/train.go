package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/tensors"
	"autoencoder-playground/internal/train"
)

func trainFile(ctx context.Context, args []string, c console) error {
	flags := flag.NewFlagSet("train", flag.ContinueOnError)
	asJSON := flags.Bool("json", false, "print a line of JSON for each run and epoch, as it happens")
	out := flags.String("out", "", "write the report, figures, numbers, weights and PyTorch script into this `folder`")
	baselines := flags.Bool("baselines", false, "also score PCA, the Wiener filter, a blur, a median filter and the mean image")
	images := flags.String("dataset", "", "the `path` of your own images, if they are no longer where the file says")
	files, err := parseFlags(flags, args, c)
	if err != nil {
		return err
	}
	if len(files) != 1 {
		return errors.New("train takes one experiment file or file of weights, or - for standard input; see playground train --help")
	}
	training, err := openTraining(files[0], c.in, findImages(ctx, files[0], *images, c))
	if err != nil {
		return err
	}
	if *out != "" {
		if err := os.MkdirAll(*out, 0o755); err != nil {
			return err
		}
	}

	t := &trainer{Training: training, console: c, exports: *out != "", reported: make([]int, len(training.Experiment().Runs))}
	if *asJSON {
		t.lines = json.NewEncoder(c.out)
	}
	if err := t.train(ctx); err != nil {
		return err
	}
	t.Settle()
	t.ScoreStopped()
	snapshot := t.Snapshot()
	if err := t.conclude(measure.Scorer{Snapshot: snapshot}, *baselines); err != nil {
		return err
	}
	if *out != "" {
		subject := export.Subject{Snapshot: snapshot, Timeline: slices.Values(t.timeline), Baselines: *baselines}
		if err := export.Folder(*out, subject); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(snapshot.Runs, func(run train.Run) bool { return run.DivergedAt == 0 }) {
		return errors.New("no run reached its end")
	}
	return nil
}

// openTraining starts the experiment in a file, or carries on from the weights in it.
func openTraining(path string, stdin io.Reader, find config.Finder) (*train.Training, error) {
	if path == "-" {
		return readTraining(stdin, false, find)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	training, err := readTraining(file, filepath.Ext(path) == ".safetensors", find)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return training, nil
}

func readTraining(in io.Reader, namedAsWeights bool, find config.Finder) (*train.Training, error) {
	file := bufio.NewReader(in)
	if start, _ := file.Peek(tensors.Prefix); namedAsWeights || tensors.Is(start) {
		return readWeights(file, find)
	}
	e, err := find.Read(file)
	if err != nil {
		return nil, err
	}
	data, err := loader.Load(e)
	if err != nil {
		return nil, err
	}
	return train.Start(e, data), nil
}

func readWeights(in io.Reader, find config.Finder) (*train.Training, error) {
	file, err := io.ReadAll(io.LimitReader(in, export.MaxWeightsBytes+1))
	if err != nil {
		return nil, err
	}
	weights, err := export.ReadWeights(file, find)
	if err != nil {
		return nil, err
	}
	data, err := loader.Load(weights.Experiment)
	if err != nil {
		return nil, err
	}
	return weights.Open(data)
}

// The animation is made of so many snapshots at most, with so much of weights in all.
const mostFrames, framesBytes = 36, 128 << 20

// trainer trains an experiment to its end, and tells the console how it goes.
type trainer struct {
	*train.Training
	console
	exports  bool
	timeline []*train.Snapshot // for the animation
	lines    *json.Encoder     // nil for a table at the end
	reported []int             // each run's step at its last line
	first    int               // the step that it started from
	spent    time.Duration
}

func (t *trainer) train(ctx context.Context) error {
	var all int
	t.first, all = t.Steps()
	frames := min(mostFrames, framesBytes/t.Experiment().WeightBytes())
	progress := newProgress(t.err, all)
	defer progress.clear()
	t.Settle() // which tells a run that blows up from one that started badly
	for !t.Done() {
		if ctx.Err() != nil {
			return errors.New("training was interrupted")
		}
		if t.exports {
			t.Observe()
			t.keepFrame(frames)
		}
		start := time.Now()
		t.Step()
		t.spent += time.Since(start)
		progress.show(t.Steps())
		if t.lines != nil && t.AtEpochEnd() {
			progress.clear()
			if err := t.reportEpoch(); err != nil {
				return err
			}
		}
	}
	if t.lines == nil {
		return nil
	}
	progress.clear()
	return t.reportEpoch() // of a run that ended within an epoch, or was opened finished
}

// keepFrame spaces the frames evenly in the cube root of the step, since the most changes at the start.
func (t *trainer) keepFrame(frames int) {
	taken, all := t.Steps()
	due := float64(frames)*math.Cbrt(float64(taken-t.first)/float64(all-t.first)) >= float64(len(t.timeline))
	if due && len(t.timeline) < frames && (taken == t.first || t.AtMilestone()) {
		t.timeline = append(t.timeline, t.Snapshot())
	}
}
