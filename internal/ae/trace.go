package ae

import (
	"slices"

	"autoencoder-playground/internal/kernel"
)

// tracedUnits is how many units a trace follows, of the first layer that learns. They lie in one block.
const tracedUnits = 4

// Memory is what the optimizer remembers of the traced units. It is small enough to keep with every
// snapshot, and is all that their next update depends on besides the weights and the batch.
type Memory struct {
	steps int
	m, v  []float32
}

// traced returns the block with the first layer's first weights, which follows that layer's bias.
func (t *Trainer) traced() (b *block, weights Matrix) {
	b = &t.blocks[1]
	return b, b.values.Slice(0, min(tracedUnits, b.values.Rows))
}

// Memory returns a copy of the optimizer's memory of the traced units.
func (t *Trainer) Memory() Memory {
	b, weights := t.traced()
	n := min(len(b.m), len(weights.Padded()))
	return Memory{t.steps, slices.Clone(b.m[:n]), slices.Clone(b.v[:n])}
}

// Trace is one step of training, laid open.
type Trace struct {
	Input, Target, Code, Output Matrix  // with a row for each image
	Sum, Bias, Activation       float32 // of the first unit, for the first image
	Losses                      []float32
	Cost                        Cost
	Rate                        float64
	Before, Gradient, After     Matrix // the traced units' weights
}

// Trace takes one step from a memory, and returns its numbers. Only the traced units come out right, so
// the trainer must be on a copy of the model.
func (t *Trainer) Trace(memory Memory, x, target Matrix, penalties Penalties, rate float64) Trace {
	b, weights := t.traced()
	t.steps = memory.steps
	copy(b.m, memory.m)
	copy(b.v, memory.v)
	trace := Trace{Input: x, Target: target, Rate: rate, Before: weights.Clone(), After: weights, Cost: t.Cost(x, target, penalties)}
	encoder := slices.IndexFunc(t.task.Learning, func(l Layer) bool { return l.Decodes || l.F == softmax })
	trace.Code, trace.Output, trace.Losses = t.pass.y[encoder-1], t.pass.y[len(t.delta)-1], t.losses[:x.Rows]
	trace.Bias, trace.Activation = t.task.Learning[0].B.Row(0)[0], t.pass.y[0].Row(0)[0]
	trace.Sum = t.pass.a[0].Row(0)[0] - trace.Bias

	t.Descend(rate)
	trace.Gradient = kernel.NewMatrix(weights.Rows, weights.Cols)
	t.sumGradient(trace.Gradient, b)
	for i, sum := range trace.Gradient.Padded() {
		trace.Gradient.Padded()[i] = t.update.Scale*sum + t.update.Decay*trace.Before.Padded()[i]
	}
	return trace
}
