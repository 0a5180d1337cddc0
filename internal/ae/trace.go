package ae

import "autoencoder-playground/internal/kernel"

// tracedUnits is how many units a trace follows, of the first layer that learns.
const tracedUnits = 4

// Memory is what the optimizer remembers of the traced units. It is small enough to keep with every
// snapshot, and is all that their next update depends on besides the weights and the batch.
type Memory struct {
	Steps int
	M, V  []float32
}

// firstWeights is the parameter that is traced. It follows the first layer's bias.
const firstWeights = 1

func (t *Trainer) traced() parameter { return t.parameters[firstWeights] }

// eachTraced visits the traced units' part of a matrix that is held as their weights are, in the order that it is stored.
func (t *Trainer) eachTraced(m Matrix, visit func(value *float32)) {
	layer := t.task.Learning[0]
	rows, cols := min(tracedUnits, m.Rows), m.Cols
	if layer.ByInput {
		rows, cols = m.Rows, min(tracedUnits, m.Cols)
	}
	for n := range rows * cols {
		if layer.turnedTied {
			visit(&m.Row(n % rows)[n/rows])
		} else {
			visit(&m.Row(n / cols)[n%cols])
		}
	}
}

// Memory returns a copy of the optimizer's memory of the traced units.
func (t *Trainer) Memory() Memory {
	memory := Memory{Steps: t.steps}
	t.eachTraced(t.traced().m, func(m *float32) { memory.M = append(memory.M, *m) })
	t.eachTraced(t.traced().v, func(v *float32) { memory.V = append(memory.V, *v) })
	return memory
}

// Trace is one step of training, laid open.
type Trace struct {
	Input, Target, Code, Output Matrix  // with a row for each image
	Sum, Bias, Activation       float32 // of the first unit, for the first image
	Losses                      []float32
	Cost                        Cost
	Rate                        float64
	Before, Gradient, After     Matrix // the traced units' weights, one unit in each row
}

// Trace takes one step from a memory, and returns its numbers. Only the traced units come out right, so
// the trainer must be on a copy of the model.
func (t *Trainer) Trace(memory Memory, x, target Matrix, penalties Penalties, rate float64) Trace {
	layer, weights := t.task.Learning[0], t.traced()
	t.steps = memory.Steps
	if t.steps > 0 {
		t.eachTraced(weights.m, func(m *float32) { *m, memory.M = memory.M[0], memory.M[1:] })
		t.eachTraced(weights.v, func(v *float32) { *v, memory.V = memory.V[0], memory.V[1:] })
	}
	units := func(m Matrix) Matrix { return layer.byUnit(m).Slice(0, min(tracedUnits, layer.Units())).Clone() }
	trace := Trace{Input: x, Target: target, Rate: rate, Before: units(layer.W), Cost: t.Cost(x, target, penalties)}
	trace.Code, trace.Output, trace.Losses = t.pass.y[t.task.encoding-1], t.task.Learning.Apply(x), t.losses[:x.Rows]
	trace.Bias, trace.Activation = layer.B.Row(0)[0], t.pass.y[0].Row(0)[0]
	trace.Sum = t.pass.a[0].Row(0)[0] - trace.Bias

	t.Descend(rate)
	sums := kernel.NewMatrix(layer.W.Rows, layer.W.Cols)
	t.sumGradient(sums, &block{parameter: weights})
	trace.Gradient, trace.After = units(sums), units(layer.W)
	for i, sum := range trace.Gradient.Padded() {
		trace.Gradient.Padded()[i] = t.update.Scale*sum + t.update.Decay*trace.Before.Padded()[i]
	}
	return trace
}
