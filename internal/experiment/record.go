package experiment

import (
	"errors"
	"fmt"
	"slices"

	"autoencoder-playground/internal/ae"
)

// Record is a training or a snapshot as plain values. With its experiment, it gives the same again.
// It is stored under the names of its fields, and of theirs.
type Record struct {
	Step, Images int
	TestNoise    string // of the curves' last points
	TestLevel    float64
	Runs         []RunRecord
}

// RunRecord is one run of a record.
type RunRecord struct {
	Step, Phase, DivergedAt int
	Weights                 []byte
	EpochCost, RecentCost   costSum
	Curve                   []Point
	Final                   *Measurement

	Memory ae.Memory // only a snapshot has this, and only a training the rest

	Moments   *ae.Moments
	FirstLoss float64
	Good      []byte
	GoodStep  int
}

// Record returns all that it takes to carry on exactly.
func (t *Training) Record() Record {
	record := Record{Step: t.step, Images: t.images, TestNoise: t.curveNoise.Name, TestLevel: t.curveNoise.Level}
	for _, r := range t.runs {
		saved := RunRecord{
			Step: r.step, Phase: r.phase, DivergedAt: r.divergedAt, Weights: r.model.Bytes(), EpochCost: r.epochCost, RecentCost: r.recentCost,
			Curve: slices.Clip(r.curve), Final: r.final, FirstLoss: r.firstLoss, Good: r.good.Bytes(), GoodStep: r.goodStep,
		}
		if r.trainer != nil && r.divergedAt == 0 {
			saved.Moments = new(r.trainer.Moments())
		}
		record.Runs = append(record.Runs, saved)
	}
	return record
}

// Record returns all that it takes to draw the snapshot again.
func (s *Snapshot) Record() Record {
	record := Record{Step: s.Step, Images: s.Images, TestNoise: s.TestNoise().Name, TestLevel: s.TestNoise().Level}
	for _, run := range s.Runs {
		saved := RunRecord{
			Step: run.Step, Phase: run.phaseIndex, DivergedAt: run.DivergedAt, Weights: run.Whole.Bytes(),
			EpochCost: costSum{ae.Cost{Loss: run.EpochCost}, 1}, Curve: run.Curve, Memory: run.memory,
		}
		if run.Exact {
			saved.Final = &run.Latest
		}
		record.Runs = append(record.Runs, saved)
	}
	return record
}

var errMisfit = errors.New("the weights do not fit the experiment")

// Resume carries on from a training's record. The experiment may have gained live changes since.
func Resume(e Experiment, record Record) (*Training, error) {
	t := Start(e)
	if len(record.Runs) != len(t.runs) || noises.named[record.TestNoise] == nil {
		return nil, errMisfit
	}
	t.step, t.images, t.curveNoise = record.Step, record.Images, corruption(record.TestNoise, record.TestLevel)
	t.Follow(e)
	for i, r := range t.runs {
		if err := r.restore(record.Runs[i]); err != nil {
			return nil, err
		}
		if r.settings.TestCorruption() != t.curveNoise {
			r.final = nil
		}
	}
	return t, nil
}

func (r *run) restore(saved RunRecord) error {
	if saved.Phase < 0 || saved.Phase >= len(r.phases) {
		return errMisfit
	}
	r.step, r.phase, r.divergedAt, r.goodStep, r.firstLoss = saved.Step, saved.Phase, saved.DivergedAt, saved.GoodStep, saved.FirstLoss
	err := r.model.SetBytes(saved.Weights)
	if saved.Good != nil {
		err = errors.Join(err, r.good.SetBytes(saved.Good))
	}
	if saved.Moments != nil {
		r.beginPhase()
		err = errors.Join(err, r.trainer.SetMoments(*saved.Moments))
	}
	r.epochCost, r.recentCost, r.curve, r.final = saved.EpochCost, saved.RecentCost, saved.Curve, saved.Final
	return err
}

// Snapshot is the snapshot that the record was made from.
func (record Record) Snapshot(e Experiment) (*Snapshot, error) {
	t, err := Resume(e, record)
	if err != nil {
		return nil, err
	}
	snapshot := t.Snapshot()
	for i := range snapshot.Runs {
		snapshot.Runs[i].memory = record.Runs[i].Memory
	}
	return snapshot, nil
}

// Reopen makes a training of one run alone, from its weights after so many steps of the experiment, and of the
// run. The settings are those of that time, and the optimizer starts afresh.
func Reopen(e Experiment, index, step, runStep int, setWeights func(ae.Model) error) (*Training, error) {
	if index < 0 || index >= len(e.Runs) || step < 0 || runStep < 0 {
		return nil, fmt.Errorf("the experiment has no run %d at step %d", index, runStep)
	}
	e = e.folded(step)
	e.Runs = e.Runs[index:][:1]
	t := Start(e)
	r := t.runs[0]
	if err := setWeights(r.model); err != nil {
		return nil, err
	}
	r.step = min(runStep, r.steps())
	for taken, all := r.inPhase(); taken > all; taken, all = r.inPhase() {
		r.phase++
	}
	r.good.CopyFrom(r.model)
	t.step, t.images, r.goodStep = r.step, r.settings.images(r.step), r.step
	return t, nil
}
