package ae

import "slices"

// Task is one way to train a model: which of its layers learn, and what they are scored by.
type Task struct {
	Frozen   Network // turns clean images into the learning layers' input
	Learning Network
	Loss     *Loss
	tied     bool
	encoding int // how many of the learning layers belong to the encoder
	code     int // the learning layer that a sparsity penalty applies to, or none
}

const none = -1

// Reconstruct trains the whole autoencoder.
func (m Model) Reconstruct(loss *Loss) Task {
	return Task{Learning: slices.Concat(m.Encoder, m.Decoder), Loss: loss, tied: m.Tied, encoding: len(m.Encoder), code: len(m.Encoder) - 1}
}

// Pretrain trains encoder layer l and its mirror as a small autoencoder of their own, on the codes of the
// layers below, as in Bengio and others, "Greedy layer-wise training of deep networks" (2007).
func (m Model) Pretrain(l int, loss *Loss) Task {
	task := Task{Frozen: m.Encoder[:l], Learning: Network{m.Encoder[l], m.pretrainedMirror(l)}, Loss: loss, tied: m.Tied, encoding: 1}
	if task.Learning[1].F != Sigmoid {
		task.Loss = Squared
	}
	if m.Encoder[l].F != Sigmoid {
		task.code = none
	}
	return task
}

// pretrainedMirror is Mirror, with a linear output where the codes that it must reach are not in [0, 1].
func (m Model) pretrainedMirror(l int) Layer {
	mirror := m.Mirror(l)
	if mirror.F != Sigmoid {
		mirror.F = Linear
	}
	return mirror
}

// Stack returns the autoencoder that pre-training the first depth layers has made.
func (m Model) Stack(depth int) Model {
	stack := Model{Encoder: m.Encoder[:depth], Tied: m.Tied}
	for l := depth - 1; l >= 0; l-- {
		stack.Decoder = append(stack.Decoder, m.pretrainedMirror(l))
	}
	return stack
}

// Classify trains the encoder and the softmax on labels.
func (m Model) Classify() Task {
	return Task{Learning: slices.Concat(m.Encoder, m.Softmax), Loss: labelLoss, encoding: len(m.Encoder), code: none}
}
