package migrate

import (
	"errors"
	"math"
	"slices"
	"strings"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/tensors"
	"autoencoder-playground/internal/train"
)

// record is format 1's checkpoint, or a snapshot of its timeline.
type record struct {
	Step, Images int
	TestNoise    string
	TestLevel    float64
	Runs         []runRecord
}

type runRecord struct {
	Step, Phase, DivergedAt, GoodStep int
	FirstLoss                         float64
	EpochCost, RecentCost             costSum
	Curve                             []point
	Final                             *train.Measurement
	Weights, Good                     []byte
	Moments                           *struct {
		Steps int
		Bytes []byte
	}
	Memory struct { // of the first four units of the first layer that learns
		Steps int
		M, V  []float32
	}
}

func (r runRecord) lastPoint() int { return r.Curve[len(r.Curve)-1].Step }

type cost struct{ Loss, Sparsity, Decay float64 }

func (c cost) converted() ae.Cost {
	converted := ae.Cost{Total: c.Loss + c.Sparsity + c.Decay, Loss: c.Loss, Penalties: map[string]float64{}}
	for name, term := range map[string]float64{"sparsity": c.Sparsity, "decay": c.Decay} {
		if term != 0 {
			converted.Penalties[name] = term
		}
	}
	return converted
}

type costSum struct {
	Sum    cost
	Images float64
}

func (c costSum) converted() train.CostSum {
	if sum := c.Sum.converted(); train.Finite(sum.Total) {
		return train.CostSum{Sum: sum, Images: c.Images}
	}
	return train.CostSum{}
}

type point struct {
	Step, Phase int
	Epoch       float64
	Test, Train train.Measurement
	Cost        cost
	Break       bool
}

func (p point) converted() train.Point {
	converted := train.Point{Step: p.Step, Epoch: p.Epoch, Phase: p.Phase, Test: p.Test, Train: p.Train, Break: p.Break}
	if cost := p.Cost.converted(); train.Finite(cost.Total) {
		converted.Cost = &cost
	}
	return converted
}

// curves leaves a run's error on what it trains on unknown, wherever that was not the test.
func (r record) curves(e config.Experiment) train.Curves {
	curves, settings, nan := train.Curves{}, map[int][]config.Settings{}, math.NaN()
	for i, run := range r.Runs[:min(len(r.Runs), len(e.Runs))] {
		for _, p := range run.Curve {
			step, converted := max(0, p.Step-1), p.converted()
			if settings[e.ChangesBy(step)] == nil {
				settings[e.ChangesBy(step)] = e.SettingsAt(step)
			}
			s := settings[e.ChangesBy(step)][i]
			if train.Finite(p.Train.Error) && (p.Break || s.Corruption() != s.TestCorruption() || s.Target == "input" && s.Noise != "none") {
				converted.Fit = &train.Measurement{Error: nan, Spread: nan, LabelError: nan, MeanActivation: nan}
			}
			curves[i+1] = append(curves[i+1], converted)
		}
	}
	return curves
}

var errMisfit = errors.New("the weights do not fit the experiment")

// addRecord converts a checkpoint or, given the ends of its curves, a snapshot.
func (m *migration) addRecord(name string, old record, e config.Experiment, lastPoints train.Curves) error {
	if len(old.Runs) != len(e.Runs) {
		return errMisfit
	}
	converted, file := train.Record{Step: old.Step, Images: old.Images, TestNoise: old.TestNoise, TestLevel: old.TestLevel}, tensors.File{}
	for i, s := range e.SettingsAt(old.Step) {
		r := old.Runs[i]
		if r.Phase < 0 || r.Phase >= len(s.Phases()) {
			return errMisfit
		}
		saved := train.RunRecord{LastPoints: lastPoints[i+1], RunProgress: train.RunProgress{
			Colour: i + 1, Step: r.Step, Phase: r.Phase, LastLearned: max(r.DivergedAt, r.Step-1), DivergedAt: r.DivergedAt, GoodStep: r.GoodStep,
			FirstLoss: r.FirstLoss, EpochCost: r.EpochCost.converted(), RecentCost: r.RecentCost.converted(), Final: r.Final,
		}}
		if r.DivergedAt == 0 && r.Step < s.TotalSteps() { // it may have rested while others went on
			saved.LastLearned = max(0, old.Step-1)
		}
		all, err := r.tensors(s, &saved)
		if err != nil {
			return err
		}
		converted.Runs = append(converted.Runs, saved)
		file.Add(saved.Prefix(), all...)
	}
	file.Metadata = converted.File().Metadata
	m.add(name, file.Size(), file.Write)
	return nil
}

// tensors names a run's numbers.
func (r runRecord) tensors(s config.Settings, saved *train.RunRecord) (all []ae.Tensor, err error) {
	model := s.Architecture().Model()
	task, l := s.Task(s.Phases()[r.Phase], model), layout{Settings: s, names: model.Distinct()}
	l.read(r.Weights, model, "", "")
	if r.Good != nil && r.GoodStep != r.Step {
		l.read(r.Good, model, "good.", "")
	}
	if saved.OptimizerSteps = r.Memory.Steps; r.Moments != nil {
		saved.OptimizerSteps = r.Moments.Steps
		if len(r.Moments.Bytes) > 0 {
			l.read(r.Moments.Bytes, task.Model, "", ".m", ".v")
		}
	}
	if w := task.Encoder[0].Weights(); len(r.Memory.M) > 0 {
		units, inputs := w.Dims()
		saved.TracedUnits = []int{0, 1, 2, 3}[:min(4, units)]
		for name, values := range map[string][]float32{"traced.m": r.Memory.M, "traced.v": r.Memory.V} {
			traced := engine.Wrap(kernel.NewMatrix(len(saved.TracedUnits), inputs))
			if len(values) != traced.Size() {
				return nil, errMisfit
			}
			l.asWritten(l.nameOf(w), traced).Each(func(index int, value *float32) { *value = values[index] })
			l.tensors = append(l.tensors, ae.Tensor{Name: name, Parameter: traced})
		}
	}
	return l.tensors, l.err
}

// layout is how format 1 wrote a run's numbers: each layer's biases and then its weights, with tied weights once.
type layout struct {
	config.Settings
	names, tensors []ae.Tensor
	err            error
}

func (l *layout) nameOf(p ae.Parameter) string {
	return l.names[slices.IndexFunc(l.names, func(t ae.Tensor) bool { return t.Shares(p) })].Name
}

// asWritten turns the weights that had a row for each input: a decoder's own, and those of an untied first layer of
// 48 units or more.
func (l *layout) asWritten(name string, p ae.Parameter) ae.Parameter {
	if !p.IsVector() && (strings.HasPrefix(name, "decoder.") || name == "encoder.0.weight" && !l.Tied && l.Layers[0] >= 48) {
		return p.T()
	}
	return p
}

// read takes apart the numbers of some of the model's blocks. Each parameter comes once for each suffix.
func (l *layout) read(data []byte, part ae.Model, prefix string, suffixes ...string) {
	var written []ae.Parameter
	for _, block := range slices.Concat(part.Encoder, part.Decoder, part.Softmax) {
		if written = append(written, block.Biases()); !slices.ContainsFunc(written, block.Weights().Shares) {
			written = append(written, block.Weights())
		}
	}
	for _, p := range written {
		for _, suffix := range suffixes {
			if len(data) < 4*p.Size() {
				l.err = errMisfit
				return
			}
			values := p.Zeros()
			l.asWritten(l.nameOf(p), values).SetBytes(data)
			l.tensors, data = append(l.tensors, ae.Tensor{Name: prefix + l.nameOf(p) + suffix, Parameter: values}), data[4*p.Size():]
		}
	}
	if len(data) > 0 {
		l.err = errMisfit
	}
}
