package ae

import (
	"math"
	"slices"

	"autoencoder-playground/internal/kernel"
)

// Architecture is the shape of an autoencoder.
type Architecture struct {
	Inputs               int
	Layers               []int // the encoder's widths, the last being the code; the decoder mirrors them
	Hidden, Code, Output *Activation
	Tied                 bool
	Classes              int // above 0, a softmax over this many classes also reads the code
}

// Model is an autoencoder's weights.
type Model struct {
	Encoder Network
	Decoder Network // from the code outwards
	Softmax Network // one layer, or none
	Tied    bool
}

// A layer of this many units fills the vectors of a product that runs along them. A tied one has more such products.
const wideLayer, wideTiedLayer = 48, 256

// skipsBlackPixels reports whether a first layer is faster held by input. A tied ReLU layer skips its own zeros instead.
func skipsBlackPixels(first Layer, tied bool) bool {
	if tied {
		return first.F != ReLU && first.Units() >= wideTiedLayer
	}
	return first.Units() >= wideLayer
}

// NewModel draws random weights. The output bias makes the model start by answering with the mean
// image, so that no unit is spent on learning it.
func NewModel(shape Architecture, mean []float32, key Key) Model {
	// One tied layer learns readable filters from a small start, which leaves no static behind.
	// Sigmoid, untied and deep models learn too slowly from one, or lose units.
	scale := 1.0
	if shape.Tied && len(shape.Layers) == 1 && shape.Code != Sigmoid {
		scale = 0.1
	}
	m := Model{Tied: shape.Tied}
	inputs, inputActivation := shape.Inputs, shape.Output
	for l, units := range shape.Layers {
		encoder := Layer{W: glorot(units, inputs, scale, key.With(2*l)), B: kernel.NewMatrix(1, units), F: shape.Hidden}
		if l == len(shape.Layers)-1 {
			encoder.F = shape.Code
		}
		decoder := Layer{W: encoder.W, B: kernel.NewMatrix(1, inputs), F: inputActivation, ByInput: true}
		if !shape.Tied {
			decoder.W = glorot(units, inputs, scale, key.With(2*l+1))
		}
		if l == 0 && skipsBlackPixels(encoder, shape.Tied) {
			encoder.W, encoder.ByInput, encoder.turnedTied = encoder.W.Transposed(), true, shape.Tied
			if shape.Tied {
				decoder.W, decoder.ByInput = encoder.W, false
			}
		}
		m.Encoder, m.Decoder = append(m.Encoder, encoder), slices.Insert(m.Decoder, 0, decoder)
		inputs, inputActivation = units, shape.Hidden
	}
	if shape.Classes > 0 {
		m.Softmax = Network{{W: glorot(shape.Classes, inputs, 1, key.With(-1)), B: kernel.NewMatrix(1, shape.Classes), F: softmax}}
	}
	if first := &m.Encoder[0]; NeedsCentring(mean) {
		first.centre = kernel.NewMatrix(1, len(mean))
		copy(first.centre.Row(0), mean)
		newCentring(*first, 0).shiftBias(-1)
	}
	bias := m.Mirror(0).B.Row(0)
	for p, value := range mean {
		bias[p] = value
		if shape.Output == Sigmoid {
			bias[p] = logit(value)
		}
	}
	return m
}

// glorot draws weights uniformly in ±scale √(6 / (inputs + units)), after Glorot and Bengio (2010).
func glorot(units, inputs int, scale float64, key Key) Matrix {
	w, limit := kernel.NewMatrix(units, inputs), float32(scale*math.Sqrt(6/float64(inputs+units)))
	for j := range units {
		for i := range inputs {
			w.Row(j)[i] = limit * (2*key.With(j*inputs+i).Uniform() - 1)
		}
	}
	return w
}

// logit inverts the sigmoid, stopping short of 0 and 1 so that an always-black pixel can still learn.
func logit(p float32) float32 {
	p = max(0.001, min(0.999, p))
	return float32(math.Log(float64(p / (1 - p))))
}

// Mirror returns the decoder layer that undoes encoder layer l.
func (m Model) Mirror(l int) Layer { return m.Decoder[len(m.Decoder)-1-l] }

// Clone returns a model that shares no memory with m.
func (m Model) Clone() Model {
	clone := Model{slices.Clone(m.Encoder), slices.Clone(m.Decoder), slices.Clone(m.Softmax), m.Tied}
	for _, matrix := range clone.matrices() {
		*matrix.Matrix = matrix.Clone()
	}
	for l := 0; m.Tied && l < len(m.Encoder); l++ {
		clone.Decoder[len(m.Decoder)-1-l].W = clone.Encoder[l].W
	}
	return clone
}

// Silenced returns the model with one unit of encoder layer l held at 0. It shares m's weights.
func (m Model) Silenced(l, unit int) Model {
	m.Encoder = slices.Clone(m.Encoder)
	f := *m.Encoder[l].F
	apply := f.apply
	f.apply = func(y, a []float32) {
		apply(y, a)
		y[unit] = 0
	}
	m.Encoder[l].F = &f
	return m
}

// CopyFrom overwrites m's weights with those of a model of the same shape. It does not allocate.
func (m Model) CopyFrom(other Model) {
	from := other.networks()
	for n, network := range m.networks() {
		for l, layer := range network {
			copy(layer.B.Padded(), from[n][l].B.Padded())
			if m.ownsWeights(n) {
				copy(layer.W.Padded(), from[n][l].W.Padded())
			}
		}
	}
}

func (m Model) networks() [3]Network { return [...]Network{m.Encoder, m.Decoder, m.Softmax} }

// ownsWeights is true of each of the networks but a tied decoder.
func (m Model) ownsWeights(network int) bool {
	const decoder = 1
	return !m.Tied || network != decoder
}

// matrices lists every bias and every weight matrix once.
func (m Model) matrices() (all []stored) {
	for n, network := range m.networks() {
		for l := range network {
			all = append(all, stored{Matrix: &network[l].B})
			if m.ownsWeights(n) {
				all = append(all, stored{&network[l].W, network[l].turnedTied})
			}
		}
	}
	return all
}
