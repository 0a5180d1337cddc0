package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/tensors"
)

// Record is the metadata of a saved training or snapshot. With the tensors and the experiment, it gives the same again.
type Record struct {
	Step      int         `json:"step"`
	Images    int         `json:"images"`
	TestNoise string      `json:"test_noise"` // of the curves' last points
	TestLevel float64     `json:"test_level"`
	Runs      []RunRecord `json:"runs"`
}

// RunRecord is one run of a record.
type RunRecord struct {
	RunProgress
	OptimizerSteps int     `json:"optimizer_steps"`
	TracedUnits    []int   `json:"traced_units,omitempty"` // only a snapshot has these,
	LastPoints     []Point `json:"last_points,omitempty"`  // and these; the rest of its curve is the training's
}

// Prefix starts the names of the run's tensors. Those of its last good weights go on with "good.".
func (r RunProgress) Prefix() string {
	if r.Repeat > 0 {
		return fmt.Sprint("run-", r.Colour, ".repeat-", r.Repeat, ".")
	}
	return fmt.Sprint("run-", r.Colour, ".")
}

// File returns a file with no tensors yet.
func (r Record) File() tensors.File {
	text, _ := json.Marshal(r) // its numbers are all finite
	return tensors.File{Metadata: map[string]string{"record": string(text)}}
}

// Checkpoint returns all but the curves of what it takes to carry on exactly. It is good until the next step.
func (t *Training) Checkpoint() tensors.File {
	record, file := Record{Step: t.step, Images: t.images, TestNoise: t.curveNoise.Name, TestLevel: t.curveNoise.Level}, tensors.File{}
	for _, r := range t.runs {
		saved := RunRecord{RunProgress: r.RunProgress}
		if r.trainer != nil {
			saved.OptimizerSteps = r.trainer.Steps
		}
		record.Runs, file.Tensors = append(record.Runs, saved), append(file.Tensors, r.state()...)
	}
	file.Metadata = record.File().Metadata
	return file
}

// state lists a run's weights, the optimizer's memory of them, and the last good ones if those differ.
func (r *run) state() []ae.Tensor {
	all := slices.Clip(r.tensors)
	if r.trainer != nil {
		all = append(all, r.trainer.Memory(r.tensors)...)
	}
	if r.GoodStep != r.Step {
		all = append(all, tensors.Prefixed("good.", r.good)...)
	}
	return tensors.Prefixed(r.Prefix(), all)
}

// Resume carries on from a checkpoint. The experiment may have gained live changes since.
func Resume(e config.Experiment, data *Data, checkpoint []byte, curves Curves) (*Training, error) {
	return read(e, data, checkpoint, func(r *run, saved RunRecord, file tensors.Reader) error {
		r.curve = curves[r.curveKey()]
		if saved.OptimizerSteps > 0 {
			r.beginPhase()
			r.trainer.Steps = saved.OptimizerSteps
		}
		if r.GoodStep != r.Step {
			r.good = r.model.Clone().Distinct()
		}
		return file.Fill(r.state()...)
	})
}

var errMisfit = errors.New("the weights do not fit the experiment")

func read(e config.Experiment, data *Data, saved []byte, fill func(*run, RunRecord, tensors.Reader) error) (*Training, error) {
	var record Record
	file, err := tensors.Open(saved)
	if err == nil {
		err = json.Unmarshal([]byte(file.Metadata["record"]), &record)
	}
	if err != nil {
		return nil, fmt.Errorf("its record is damaged: %w", err)
	}
	t := blank(e, data)
	t.step, t.images = record.Step, record.Images
	t.curveNoise = config.Settings{Noise: record.TestNoise, Level: record.TestLevel}.Corruption()
	t.Follow(e)
	for i, r := range t.runs {
		at := slices.IndexFunc(record.Runs, func(saved RunRecord) bool { return saved.curveKey() == r.curveKey() })
		if at < 0 || record.Runs[at].Phase < 0 || record.Runs[at].Phase >= len(r.phases) || t.curveNoise.Noise == nil {
			return nil, errMisfit
		}
		r.RunProgress, r.trained = record.Runs[at].RunProgress, onEverySeed(e.SettingsAt(record.Runs[at].LastLearned))[i]
		if r.settings.TestCorruption() != t.curveNoise {
			r.Final = nil
		}
		if err := fill(r, record.Runs[at], file); err != nil {
			return nil, fmt.Errorf("%w: %w", errMisfit, err)
		}
	}
	return t, nil
}

// blank is a training whose weights are yet to be filled in.
func blank(e config.Experiment, data *Data) *Training {
	return newTraining(e, data, func(s config.Settings) ae.Model { return s.Architecture().Allocate(data.Mean) })
}

// File returns all that it takes to draw the snapshot again, given the curves of any later time. Further seeds have no weights there.
func (s *Snapshot) File() tensors.File {
	record, file := Record{Step: s.Step, Images: s.Images, TestNoise: s.TestNoise().Name, TestLevel: s.TestNoise().Level}, tensors.File{}
	for _, run := range s.Runs {
		saved := run.Seeds[0].record()
		saved.OptimizerSteps, saved.TracedUnits = run.memory.Steps, run.memory.Units
		if Finite(run.EpochCost) {
			saved.EpochCost = CostSum{ae.Cost{Total: run.EpochCost}, 1}
		}
		record.Runs = append(record.Runs, saved)
		for _, further := range run.Seeds[1:] {
			record.Runs = append(record.Runs, further.record())
		}
		file.Add(saved.Prefix(), slices.Concat(run.Whole.Distinct(), traced(run.memory))...)
	}
	file.Metadata = record.File().Metadata
	return file
}

func (o Outcome) record() RunRecord {
	return RunRecord{RunProgress: o.progress, LastPoints: o.Curve[len(before(o.Curve, o.Curve[len(o.Curve)-1].Step)):]}
}

func traced(memory ae.UnitMemory) []ae.Tensor {
	if memory.Units == nil {
		return nil
	}
	return []ae.Tensor{{Name: "traced.m", Parameter: engine.Wrap(memory.M)}, {Name: "traced.v", Parameter: engine.Wrap(memory.V)}}
}

// Earlier returns a snapshot of the same training from its File.
func (s *Snapshot) Earlier(saved []byte) (*Snapshot, error) {
	var memories []ae.UnitMemory
	t, err := read(s.Experiment, s.Data, saved, func(r *run, saved RunRecord, file tensors.Reader) error {
		if len(saved.LastPoints) == 0 {
			return errMisfit
		}
		now := s.Runs[slices.IndexFunc(s.Runs, func(run Run) bool { return run.Colour == r.Colour })].Seeds[r.Repeat]
		if r.curve = slices.Concat(before(now.Curve, saved.LastPoints[0].Step), saved.LastPoints); r.Repeat > 0 {
			return nil
		}
		memory := ae.UnitMemory{Steps: saved.OptimizerSteps, Units: saved.TracedUnits}
		_, inputs := r.settings.Task(r.phases[r.Phase], r.model).Encoder[0].Weights().Dims()
		memory.M, memory.V = kernel.NewMatrix(len(memory.Units), inputs), kernel.NewMatrix(len(memory.Units), inputs)
		memories = append(memories, memory)
		return file.Fill(tensors.Prefixed(r.Prefix(), slices.Concat(r.tensors, traced(memory)))...)
	})
	if err != nil {
		return nil, err
	}
	for _, r := range t.runs { // a change at the same step may have come after it was scored
		r.settings.TestNoise, r.settings.TestLevel = t.curveNoise.Name, t.curveNoise.Level
	}
	earlier := t.lastSnapshot(s.Ghosts)
	for i := range earlier.Runs {
		earlier.Runs[i].memory = memories[i]
	}
	return earlier, nil
}

// Beginning returns the snapshot of step 0, which needs no file.
func (s *Snapshot) Beginning() *Snapshot {
	t := Start(s.Experiment, s.Data)
	t.Settle()
	return t.lastSnapshot(s.Ghosts)
}

// lastSnapshot need not copy the weights, since the training goes no further.
func (t *Training) lastSnapshot(ghosts Curves) *Snapshot {
	for _, r := range t.runs {
		r.copied = &r.model
	}
	snapshot := t.Snapshot()
	snapshot.Ghosts = ghosts
	return snapshot
}

// Reopen makes a training of an experiment's only run, from its weights after so many steps. The optimizer starts afresh.
func Reopen(e config.Experiment, data *Data, step int, setWeights func(ae.Model) error) (*Training, error) {
	t := blank(e, data)
	r := t.runs[0]
	if err := setWeights(r.model); err != nil {
		return nil, err
	}
	r.Step = min(step, r.settings.TotalSteps())
	r.Phase = r.settings.PhaseOf(r.Step)
	t.step, t.images, r.GoodStep, r.LastLearned = r.Step, r.settings.Images(r.Step), r.Step, max(0, r.Step-1)
	t.Follow(e)
	return t, nil
}
