package ae

import (
	"fmt"
	"math"
	"slices"

	"autoencoder-playground/internal/engine"
)

// Architecture is the shape of an autoencoder.
type Architecture struct {
	Inputs               int
	Layers               []int // the encoder's widths, the last being the code; the decoder mirrors them
	Hidden, Code, Output *Activation
	Tied                 bool
	TopK                 int  // above 0, the code keeps only so many units
	Centred              bool // the first layer learns from centred input, as it does anyway on light images
	Classes              int  // above 0, a softmax over this many classes also reads the code
}

// Block is what a lecture calls a layer: weighted sums, an activation, and anything else that is done to those.
type Block Network

func newBlock(w Parameter, f *Activation) Block {
	sums := newDense(w)
	return Block{sums, Activate{f, sums.Outputs()}}
}

// Outputs is the block's width.
func (b Block) Outputs() int { return Network(b).Outputs() }

// Dense returns the block's weighted sums.
func (b Block) Dense() Dense { return b[0].(Dense) }

// Activation returns the function of the block's weighted sums.
func (b Block) Activation() *Activation { return b[1].(Activate).F }

func chain(blocks ...[]Block) (n Network) {
	for _, block := range slices.Concat(blocks...) {
		n = append(n, block...)
	}
	return n
}

// Model is an autoencoder. Its copies share their weights.
type Model struct {
	Encoder []Block
	Decoder []Block // from the code outwards
	Softmax []Block // one, or none

	architecture Architecture
	centre       Matrix // see centred
}

// Model returns the layers of an architecture. They can say what they are and count their weights, but have
// none until Start or Allocate.
func (a Architecture) Model() Model {
	m, inputs, outer := Model{architecture: a}, a.Inputs, a.Output
	for l, units := range a.Layers {
		f := a.Hidden
		if l == len(a.Layers)-1 {
			f = a.Code
		}
		w := engine.NewWeights(units, inputs, engine.Use{OnImages: l == 0, Tied: a.Tied, ReLU: f == ReLU})
		v := w
		if !a.Tied {
			v = engine.NewWeights(units, inputs, engine.Use{})
		}
		m.Encoder, m.Decoder = append(m.Encoder, newBlock(w, f)), slices.Insert(m.Decoder, 0, newBlock(v.T(), outer))
		inputs, outer = units, a.Hidden
	}
	if code := &m.Encoder[len(m.Encoder)-1]; a.TopK > 0 {
		*code = append(*code, TopK{a.TopK, inputs})
	}
	if a.Classes > 0 {
		m.Softmax = []Block{newBlock(engine.NewWeights(a.Classes, inputs, engine.Use{}), softmax)}
	}
	return m
}

// Allocate returns a model whose weights are all zero, for images with the given mean.
func (a Architecture) Allocate(mean []float32) Model {
	m := a.Model()
	m.centre = a.centre(mean)
	for _, t := range m.Distinct() {
		t.Allocate()
	}
	return m
}

// Start returns a model with random weights. The output bias makes it answer with the mean image, so that no
// unit is spent on learning that.
func (a Architecture) Start(mean []float32, key Key) Model {
	// One tied layer learns readable filters from a small start, which leaves no static behind.
	// Sigmoid, untied and deep models learn too slowly from one, or lose units.
	m, scale := a.Allocate(mean), 1.0
	if a.Tied && len(a.Layers) == 1 && a.Code != Sigmoid {
		scale = 0.1
	}
	for l, block := range m.Encoder {
		glorot(block.Dense().W, scale, key.With(2*l))
		if !a.Tied {
			glorot(m.mirror(l).Dense().W.T(), scale, key.With(2*l+1))
		}
	}
	for _, block := range m.Softmax {
		glorot(block.Dense().W, 1, key.With(-1))
	}
	if m.Centred() {
		newCentred(m.Encoder[0].Dense(), m.centre, 0).shiftBias(-1)
	}
	bias := m.mirror(0).Dense().B.Vector()
	for p, value := range mean {
		bias[p] = value
		if a.Output == Sigmoid {
			bias[p] = logit(value)
		}
	}
	return m
}

// logit inverts the sigmoid, stopping short of 0 and 1 so that an always-black pixel can still learn.
func logit(p float32) float32 {
	p = max(0.001, min(0.999, p))
	return float32(math.Log(float64(p / (1 - p))))
}

// mirror returns the decoder's block that undoes the encoder's block l.
func (m Model) mirror(l int) Block { return m.Decoder[len(m.Decoder)-1-l] }

// Decodes reports whether the model can make an image from a code.
func (m Model) Decodes() bool { return len(m.Decoder) > 0 }

// Classifies reports whether the model can tell a class from a code.
func (m Model) Classifies() bool { return len(m.Softmax) > 0 }

// Tied reports whether the decoder has no weights of its own.
func (m Model) Tied() bool { return m.architecture.Tied }

// Centred reports whether the first layer learns from the difference to the mean image.
func (m Model) Centred() bool { return m.centre.Rows > 0 }

// Has reports whether a block of the whole model is among those of this part of it.
func (m Model) Has(block Block) bool {
	return slices.ContainsFunc(slices.Concat(m.Encoder, m.Decoder, m.Softmax), func(own Block) bool { return own[0] == block[0] })
}

// Depth is the number of the encoder's blocks.
func (m Model) Depth() int { return len(m.Encoder) }

// CodeSize is the number of the code's units.
func (m Model) CodeSize() int { return m.Encoder[m.Depth()-1].Outputs() }

// Encode returns the layers from an image to its code.
func (m Model) Encode() Network { return chain(m.Encoder) }

// EncodeTo returns the layers from an image through the first so many blocks.
func (m Model) EncodeTo(depth int) Network { return chain(m.Encoder[:depth]) }

// Decode returns the layers from a code to an image.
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
		size.Products, size.Values = size.Products+block.Dense().W.Size(), size.Values+block.Outputs()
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
