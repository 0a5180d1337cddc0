package experiment

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/memo"
)

// Snapshot is an experiment at one step. It never changes, so any goroutine may draw or score it.
type Snapshot struct {
	Examiner
	Experiment Experiment
	Step       int
	Steps      int // that there will be
	Images     int // so far, each counted once however many runs saw it
	Runs       []Run
	Ghosts     [][]Point // the curves of the experiment that this one replaced

	serial int64
}

var (
	serials    atomic.Int64
	remembered = memo.New[[2]any, any](64) // for all snapshots, so that a timeline's do not each hold some
)

// Remember computes something about a snapshot once, for all the figures that need it.
func Remember[T any](s *Snapshot, key any, compute func() T) T {
	return remembered.Get([2]any{s.serial, key}, func() any { return compute() }).(T)
}

// Run is one run of a snapshot.
type Run struct {
	Settings
	Name       string
	Index      int
	Model      Trained
	Whole      Trained // with the layers that pre-training has yet to reach
	Step       int
	Phase      Phase
	Stopped    bool
	DivergedAt int     // the step that went wrong, or 0; the rest is then from the last good step
	EpochCost  float64 // the mean so far in this epoch, penalties included
	Curve      []Point
	Latest     Measurement // under the test noise
	Exact      bool        // Latest is from the whole test set, not the probe

	phaseIndex int
	memory     ae.Memory
}

// Snapshot copies the present state.
func (t *Training) Snapshot() *Snapshot {
	s := &Snapshot{Examiner: t.examiner(), Experiment: t.experiment, Images: t.images, serial: serials.Add(1)}
	s.Step, s.Steps = t.Steps()
	for i, name := range t.Names() {
		r := t.runs[i]
		phase, model := r.phases[r.phase], r.model.Clone()
		run := Run{
			Settings: r.settings, Name: name, Index: i, Model: Trained{phase.trained(model), phase.Classifies}, Whole: Trained{model, phase.Classifies},
			Step: r.step, Phase: phase, Stopped: !r.active(), DivergedAt: r.divergedAt, EpochCost: r.epochCost.mean().Total(),
			Curve: slices.Clip(r.curve), Exact: r.final != nil, phaseIndex: r.phase,
		}
		if r.trainer != nil && r.divergedAt == 0 {
			run.memory = r.trainer.Memory()
		}
		if run.Exact {
			run.Latest = *r.final
		} else if len(r.curve) > 0 {
			run.Latest = r.curve[len(r.curve)-1].Test
		}
		s.Runs = append(s.Runs, run)
	}
	return s
}

// Epoch is how far the longest run has come.
func (s *Snapshot) Epoch() float64 { return float64(s.Images) / float64(s.Data.Train.Count) }

// Source describes the data set.
func (s *Snapshot) Source() *dataset.Source { return s.Runs[0].Source() }

// TestNoise is the noise that every run is shown and scored on.
func (s *Snapshot) TestNoise() Corruption { return s.Runs[0].TestCorruption() }

// Scored returns the test images that every run's latest numbers cover.
func (s *Snapshot) Scored() Sample {
	if slices.ContainsFunc(s.Runs, func(r Run) bool { return !r.Exact }) {
		return s.Data.TestProbe
	}
	return s.Data.TestSet
}

// Measure scores some of the snapshot's runs.
func (s *Snapshot) Measure(runs []Run, sample Sample, noise Corruption) []Measurement {
	models := make([]Trained, len(runs))
	for i, run := range runs {
		models[i] = run.Model
	}
	return s.measure(models, sample, noise)
}

// PSNR expresses a squared error per image in decibels.
func (s *Snapshot) PSNR(squaredError float64) float64 {
	return -10 * math.Log10(squaredError/float64(len(s.Data.Mean)))
}

// Trouble says what has gone wrong with a run and what to try, or nothing.
func (s *Snapshot) Trouble(run Run) string {
	if run.DivergedAt > 0 {
		return fmt.Sprintf("Diverged at step %d: each step overshot further, until the loss blew up. These are its last good weights, from step %d. Start again with a lower learning rate.", run.DivergedAt, run.Step)
	}
	sincePhaseBegan := run.Step - run.Phase.Start*run.stepsPerEpoch()
	if sincePhaseBegan < 300 && !run.Stopped {
		return ""
	}
	units, guess := run.Model.Encoder[len(run.Model.Encoder)-1].Units(), s.Error(s.MeanImage(), s.Data.TestProbe, Clean)
	// Points and labels need few of their units, and a few images use few.
	needsAll := !s.Source().Points && !run.Model.Classifies && s.Data.Test.Count >= 30
	// A strong penalty holds the code back at first.
	hadTime := sincePhaseBegan >= min(3000, run.Phase.Epochs*run.stepsPerEpoch()/3)
	switch latest := run.Latest; {
	case 4*latest.Dead >= units && needsAll:
		return fmt.Sprintf("%d of its %d code units died: a unit that is 0 for every image no longer learns. Try a lower learning rate, or SiLU.", latest.Dead, units)
	case latest.Spread < 0.02*guess && hadTime:
		return "Every output is nearly the mean image, so the code carries nothing. Try more epochs, another learning rate, or less noise, decay or sparsity."
	case latest.Error > 1.5*guess && run.Corruption() == s.TestNoise() && run.Target == "clean":
		return "It does worse than always answering with the mean image. Try a lower learning rate."
	}
	return ""
}

// Reading is a measured number. Where it is not finite it has no meaning, and JSON leaves it out.
type Reading float64

// IsZero tells the omitzero option what to leave out.
func (f Reading) IsZero() bool { return math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) }

// MarshalJSON keeps the digits that float32 arithmetic supports.
func (f Reading) MarshalJSON() ([]byte, error) { return json.Marshal(float32(f)) }
