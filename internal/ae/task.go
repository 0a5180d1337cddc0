package ae

import "slices"

// Task is one way to train a model: which of its blocks learn, and what they are scored by.
type Task struct {
	Model          // the blocks that learn
	Frozen Network // turns clean images into their input
	Loss   *Loss
}

// Autoencoder returns the model without its softmax.
func (m Model) Autoencoder() Model {
	m.Softmax = nil
	return m
}

// Classifier returns the model without its decoder, which stops fitting the encoder once that learns labels.
func (m Model) Classifier() Model {
	m.Decoder = nil
	return m
}

// Stack returns the autoencoder that pre-training the first so many blocks has made. Its mirrors are linear where
// the codes that they must reach are not in [0, 1].
func (m Model) Stack(depth int) Model {
	m.Encoder, m.Decoder, m.Softmax = m.Encoder[:depth], slices.Clone(m.Decoder[len(m.Decoder)-depth:]), nil
	for l, block := range m.Decoder {
		if block.Activation() != Sigmoid {
			m.Decoder[l] = block.with(Linear)
		}
	}
	return m
}

// Reconstruct trains the whole autoencoder.
func (m Model) Reconstruct(loss *Loss) Task { return Task{Model: m.Autoencoder(), Loss: loss} }

// Classify trains the encoder and the softmax on labels.
func (m Model) Classify() Task { return Task{Model: m.Classifier(), Loss: labelLoss} }

// Pretrain trains the encoder's block l and its mirror as a small autoencoder of their own, on the codes of the
// blocks below, as in Bengio and others, "Greedy layer-wise training of deep networks" (2007).
func (m Model) Pretrain(l int, loss *Loss) Task {
	task := Task{m.Stack(l + 1), m.EncodeTo(l), loss}
	task.Encoder, task.Decoder = task.Encoder[l:], task.Decoder[:1]
	if l > 0 {
		task.centre = Matrix{}
	}
	if task.Decoder[0].Activation() != Sigmoid {
		task.Loss = Squared
	}
	return task
}
