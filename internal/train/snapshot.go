package train

import (
	"math"
	"slices"
	"sync/atomic"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/memo"
)

// Snapshot is an experiment at one step. It never changes, so any goroutine may draw or score it. All that is said
// of a picture is made from its snapshot, and never from what the controls say by then.
type Snapshot struct {
	Evaluator
	Experiment config.Experiment
	Step       int
	Steps      int // that there will be
	Images     int // so far, each counted once however many runs saw it
	Runs       []Run
	Ghosts     Curves // of the experiment that this one replaced, which ended on the test that this one began with

	serial int64
}

var (
	serials    atomic.Int64
	remembered = memo.NewMixed(64) // for all snapshots, so that a timeline's do not each hold some
)

// Remember computes something about a snapshot once, for all the figures that need it.
func (s *Snapshot) Remember[T any](key any, compute func() T) T {
	return remembered.Get([2]any{s.serial, key}, compute)
}

// Run is one run of a snapshot.
type Run struct {
	config.Settings                 // that made its weights, and the test that scored them
	Next            config.Settings // for its next step

	Name        string
	Index       int
	Model       ae.Model // as far as it has been trained; see Given
	Whole       ae.Model // with all that any phase trains
	Step        int
	LastLearned int // the experiment's step when it last took one
	Phase       config.Phase
	Stopped     bool
	DivergedAt  int     // the step that went wrong, or 0; the rest is then from the last good step
	EpochCost   float64 // the mean so far in this epoch, penalties included
	Curve       []Point
	Latest      Measurement // under the test noise
	Exact       bool        // Latest is from the whole test set, not the probe
	Seeds       []Outcome   // on each seed of "repeats", this one first

	phaseIndex int
	memory     ae.UnitMemory
}

// Given returns the run's model for images under a noise of one level. A told model runs only by way of this or of the
// Evaluator, which both tell it the σ that the images really have.
func (r Run) Given(noise config.Corruption) ae.Model { return r.Model.At(noise.Sigma(0)) }

// Snapshot copies the present state. Its weights are those of the first seed.
func (t *Training) Snapshot() *Snapshot {
	s := t.Repeat(0)
	for i, r := range t.runs {
		run := &s.Runs[i%len(s.Runs)]
		run.Seeds = append(run.Seeds, r.outcome())
	}
	return s
}

// Repeat copies the present state of the runs on one seed, counted from 0, without their Seeds.
func (t *Training) Repeat(repeat int) *Snapshot {
	e := t.experiment
	if repeat > 0 {
		e = e.Reseeded(repeat)
	}
	s := &Snapshot{Evaluator: t.evaluator(repeat), Experiment: e, Images: t.images, serial: serials.Add(1)}
	s.Step, s.Steps = t.Steps()
	for i, name := range t.Names() {
		r := t.onSeed(repeat)[i]
		if r.copied == nil {
			r.copied = new(r.model.Clone())
		}
		run := Run{
			Settings: r.settings.AsTrained(e.TrainedWith(i, r.LastLearned)), Next: r.settings, Name: name, Index: i,
			Model: r.phases[r.Phase].Trained(*r.copied), Whole: *r.copied, Step: r.Step, LastLearned: r.LastLearned, Phase: r.phases[r.Phase],
			Stopped: !r.active(), DivergedAt: r.DivergedAt, EpochCost: math.NaN(), Curve: slices.Clip(r.curve), Latest: r.latest(), Exact: r.Final != nil, phaseIndex: r.Phase,
		}
		if cost := r.EpochCost.mean(); cost != nil {
			run.EpochCost = cost.Total
		}
		if r.trainer != nil {
			run.memory = r.trainer.UnitMemory()
		}
		s.Runs = append(s.Runs, run)
	}
	return s
}

// Epoch is how far the longest run has come.
func (s *Snapshot) Epoch() float64 { return float64(s.Images) / float64(s.Data.Train.Count) }

// Source describes the data set.
func (s *Snapshot) Source() *dataset.Source { return s.Experiment.Source() }

// TestNoise is the noise that every run is shown and scored on.
func (s *Snapshot) TestNoise() config.Corruption { return s.Runs[0].TestCorruption() }

// Scored returns the test images that every run's latest numbers cover.
func (s *Snapshot) Scored() Sample {
	if slices.ContainsFunc(s.Runs, func(r Run) bool { return !r.Exact }) {
		return s.Data.TestProbe
	}
	return s.Data.TestSet
}

// Measure scores some of the snapshot's runs.
func (s *Snapshot) Measure(runs []Run, sample Sample, noise config.Corruption) []Measurement {
	models := make([]ae.Model, len(runs))
	for i, run := range runs {
		models[i] = run.Model
	}
	return s.Evaluator.Measure(models, sample, noise)
}

// MeasureOwn scores a run with its own noise and target.
func (s *Snapshot) MeasureOwn(run Run, sample Sample) Measurement {
	return s.measure([]ae.Model{run.Model}, sample, run.Corruption(), run.Target)[0]
}

// PSNR expresses a squared error per image in decibels.
func (s *Snapshot) PSNR(squaredError float64) float64 {
	return -10 * math.Log10(squaredError/float64(len(s.Data.Mean)))
}
