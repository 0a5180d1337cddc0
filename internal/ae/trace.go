package ae

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// tracedUnits is how many units a trace follows, of the first layer that learns.
const tracedUnits = 4

// UnitMemory is what the optimizer remembers of a few units. It is small enough to keep with every snapshot, and
// is all that their next update depends on besides the weights and the batch.
type UnitMemory struct {
	Steps int
	Units []int // none, if the optimizer remembers nothing
	M, V  Matrix
}

// UnitMemory copies the memory of the units that have been learning the most.
func (t *Trainer) UnitMemory() UnitMemory {
	first := t.task.Encoder[0]
	mean, square, ok := t.gradient.Memory(first.Biases())
	if !ok || t.Steps == 0 {
		return UnitMemory{Steps: t.Steps}
	}
	units := largestUnits(first.Biases().Size(), func(unit int) float32 {
		if m, v := mean.Vector()[unit], square.Vector()[unit]; m*m > 1e-6*v { // m forgets a dead unit long before v does
			return v
		}
		return 0
	})
	m, v, _ := t.gradient.Memory(first.Weights())
	return UnitMemory{t.Steps, units, m.Rows(units), v.Rows(units)}
}

func largestUnits(n int, size func(unit int) float32) (units []int) {
	for unit := range n {
		at, _ := slices.BinarySearchFunc(units, size(unit), func(other int, own float32) int { return cmp.Or(cmp.Compare(own, size(other)), -1) })
		units = slices.Insert(units, at, unit)[:min(len(units)+1, tracedUnits)]
	}
	return units
}

// Trace is one step of training, laid open.
type Trace struct {
	Input, Target, Code, Output Matrix // with a row for each image
	Seen                        Matrix // the input after Tell, if the model is told
	Posterior                   Matrix // μ and log σ², if the code is sampled
	Sums                        Matrix // of the first layer that learns, biases included
	Activations                 Matrix // of the same
	Biases, Losses              []float32
	Cost                        Cost
	Rate                        float64

	Units                   []int  // a few of that layer's, which have a row each in what follows
	Before, Gradient, After Matrix // their weights
	Mean, Typical           Matrix // Adam's m̂ and √v̂ for those; no rows for SGD
}

// Trace takes one step from a memory, and returns its numbers. Only the traced units come out right, so the
// trainer must be on a copy of the model.
func (t *Trainer) Trace(memory UnitMemory, x, target Matrix, step Step, rate float64) Trace {
	first := t.task.Encoder[0]
	trace := Trace{Input: x, Target: target, Rate: rate, Units: memory.Units, Biases: slices.Clone(first.Biases().Vector())}
	pass, sums := t.task.Network().NewPass(x.Rows), find[Activate](first)
	sumsPass := Network(first[:sums]).NewPass(x.Rows)
	pass.step, sumsPass.step = step, step
	trace.Output, trace.Code, trace.Sums, trace.Activations = pass.Forward(x), pass.Output(t.code), sumsPass.Forward(x), pass.Output(sums+1)
	if trace.Seen = x; t.task.Told() {
		trace.Seen = pass.Output(1)
	}
	if t.task.Variational() {
		posterior, _ := t.task.Posterior()
		trace.Posterior = pass.Output(len(posterior))
	}
	trace.Cost, trace.Losses = t.Cost(x, target, step), t.losses[:x.Rows]
	trace.Cost.Penalties = maps.Clone(trace.Cost.Penalties)

	t.differentiate()
	gradient := t.gradient.Of(first.Weights())
	if trace.Units == nil {
		squares := make([]float32, first.Biases().Size())
		gradient.RowSquares(squares)
		trace.Units = largestUnits(len(squares), func(unit int) float32 { return squares[unit] })
	}
	m, v, remembers := t.gradient.Memory(first.Weights())
	if t.Steps = memory.Steps; remembers {
		m.SetRows(memory.Units, memory.M)
		v.SetRows(memory.Units, memory.V)
	}
	trace.Before, trace.Gradient = first.Weights().Rows(trace.Units), gradient.Rows(trace.Units)
	t.update(rate)
	trace.After = first.Weights().Rows(trace.Units)
	if remembers {
		steps := float64(t.Steps)
		trace.Mean = mapped(m.Rows(trace.Units), func(m float64) float64 { return m / (1 - math.Pow(beta1, steps)) })
		trace.Typical = mapped(v.Rows(trace.Units), func(v float64) float64 { return math.Sqrt(v / (1 - math.Pow(beta2, steps))) })
	}
	return trace
}

func mapped(m Matrix, f func(float64) float64) Matrix {
	for i, value := range m.Padded() {
		m.Padded()[i] = float32(f(float64(value)))
	}
	return m
}
