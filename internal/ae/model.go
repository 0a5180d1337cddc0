package ae

import (
	"fmt"
	"slices"
)

// Model is an autoencoder. Its copies share their weights.
type Model struct {
	Encoder []Block
	Decoder []Block // from the code outwards
	Softmax []Block // one, or none

	architecture Architecture
	centre       Matrix // see centred
}

// mirror returns the decoder's block that undoes the encoder's block l.
func (m Model) mirror(l int) Block { return m.Decoder[len(m.Decoder)-1-l] }

// mirrorWeights returns its weights, turned as those of block l are.
func (m Model) mirrorWeights(l int) Parameter {
	if dense, ok := m.mirror(l).Sums().(Dense); ok {
		return dense.W.T()
	}
	return m.mirror(l).Weights()
}

// Decodes reports whether the model answers with an image.
func (m Model) Decodes() bool { return len(m.Decoder) > 0 }

// DecodesCode reports whether it can make one from a code alone, which skips prevent.
func (m Model) DecodesCode() bool { return m.Decodes() && !m.architecture.Skips }

// Classifies reports whether the model can tell a class from a code.
func (m Model) Classifies() bool { return len(m.Softmax) > 0 }

// Tied reports whether the decoder has no weights of its own.
func (m Model) Tied() bool { return m.architecture.Tied }

// Centred reports whether the first layer learns from the difference to the mean image.
func (m Model) Centred() bool { return m.centre.Rows > 0 }

// Has reports whether a block of the whole model is among those of this part of it.
func (m Model) Has(block Block) bool {
	return slices.ContainsFunc(slices.Concat(m.Encoder, m.Decoder, m.Softmax), func(own Block) bool { return own.Sums() == block.Sums() })
}

// Depth is the number of the encoder's blocks.
func (m Model) Depth() int { return len(m.Encoder) }

// CodeSize is how many numbers the code is.
func (m Model) CodeSize() int { return m.Encoder[m.Depth()-1].Outputs() }

// CodeUnits is the number of the code's units. A convolution's unit is a whole channel.
func (m Model) CodeUnits() int { return m.Encoder[m.Depth()-1].Maps().Channels }

// Encode returns the layers from an image to its code.
func (m Model) Encode() Network { return chain(m.Encoder) }

// EncodeTo returns the layers from an image through the first so many blocks.
func (m Model) EncodeTo(depth int) Network { return chain(m.Encoder[:depth]) }

// Decode returns the layers from a code to an image. They run by themselves only if the model DecodesCode.
func (m Model) Decode() Network { return chain(m.Decoder) }

// Head returns the blocks that read the code: the decoder's or, if there is none, the softmax.
func (m Model) Head() []Block {
	if m.Decodes() {
		return m.Decoder
	}
	return m.Softmax
}

// Network returns the layers from an image to the model's answer.
func (m Model) Network() Network { return chain(m.Encoder, m.Head()) }

// Tensors lists every layer's parameters, as in "encoder.0.weight". Tied weights come twice.
func (m Model) Tensors() (all []Tensor) {
	for i, blocks := range [][]Block{m.Encoder, m.Decoder, m.Softmax} {
		for l, block := range blocks {
			for _, t := range Network(block).Tensors() {
				all = append(all, Tensor{fmt.Sprint([]string{"encoder.", "decoder.", "softmax."}[i], l, ".", t.Name), t.Parameter})
			}
		}
	}
	return all
}

// Distinct is Tensors, with tied weights under their first name alone.
func (m Model) Distinct() (distinct []Tensor) {
	for _, t := range m.Tensors() {
		if !slices.ContainsFunc(distinct, func(other Tensor) bool { return other.Shares(t.Parameter) }) {
			distinct = append(distinct, t)
		}
	}
	return distinct
}

// Size is what a model takes, apart from its biases and its softmax.
type Size struct {
	Weights  int
	Products int // multiplications, for one image
	Values   int // that its blocks give for one image
}

// Size counts the model.
func (m Model) Size() (size Size) {
	m.Softmax = nil
	for _, t := range m.Distinct() {
		if !t.IsVector() {
			size.Weights += t.Size()
		}
	}
	for _, block := range slices.Concat(m.Encoder, m.Decoder) {
		size.Products, size.Values = size.Products+block.Weights().Products(), size.Values+block.Outputs()
	}
	return size
}

// Clone returns a whole model that shares no weights with m.
func (m Model) Clone() Model {
	clone := m.architecture.Allocate(nil)
	clone.centre = m.centre
	Copy(clone.Distinct(), m.Distinct())
	return clone
}

// Copy overwrites the tensors of one model with those of another of the same architecture.
func Copy(to, from []Tensor) {
	for i, t := range to {
		t.CopyFrom(from[i].Parameter)
	}
}
