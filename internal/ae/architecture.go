package ae

import (
	"math"
	"slices"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/engine"
)

// Architecture is the shape of an autoencoder. The decoder mirrors the encoder, whose last block gives the code.
type Architecture struct {
	Shape                dataset.Shape
	Conv, Strides        []int // the channels and the stride of each convolution
	Layers               []int // the widths of the dense layers that follow
	Hidden, Code, Output *Activation
	Tied                 bool
	Skips                bool    // each convolution's input is added to its mirror's sums
	Told                 bool    // the level of the noise is one more input
	Level                float32 // what it is told, outside training
	Points               bool    // the inputs are coordinates, close around the middle of their range
	Variational          bool    // the code is sampled
	TopK                 int     // above 0, the code keeps only so many units
	Centred              bool    // a dense first layer learns from centred input, as it does anyway on light images
	Classes              int     // above 0, a softmax over this many classes also reads the code
}

// Model returns the layers of an architecture. They can say what they are and count their weights, but have
// none until Start or Allocate.
func (a Architecture) Model() Model {
	m, depth := Model{architecture: a}, len(a.Conv)+len(a.Layers)
	maps, outer := Maps{Width: a.Shape.Width, Height: a.Shape.Height, Channels: a.Shape.Channels()}, a.Output
	for l := range depth {
		f, pair := a.Hidden, a.densePair
		if l == depth-1 {
			f = a.Code
		}
		if l < len(a.Conv) {
			pair = a.convPair
		}
		block, mirror := pair(l, maps, f, outer)
		if maps = block.Maps(); a.copies(l) > 1 {
			maps.Channels /= a.copies(l)
			block = append(block, Sample{maps})
		}
		m.Encoder, m.Decoder = append(m.Encoder, block), slices.Insert(m.Decoder, 0, mirror)
		outer = a.Hidden
	}
	if code := &m.Encoder[depth-1]; a.TopK > 0 {
		*code = append(*code, TopK{min(a.TopK, maps.Size()), maps.Size()})
	}
	if a.Classes > 0 {
		m.Softmax = []Block{newBlock(newDense(engine.NewWeights(a.Classes, maps.Size(), engine.Use{})), softmax)}
	}
	return m
}

// copies is how many sums the encoder's block l has for each unit: a sampled code has μ and log σ².
func (a Architecture) copies(l int) int {
	if a.Variational && l == len(a.Conv)+len(a.Layers)-1 {
		return 2
	}
	return 1
}

// prelude returns what comes before the sums of the encoder's block l, and the shape that those then see.
func (a Architecture) prelude(l int, in Maps) (Block, Maps) {
	const spread = 4 // brings points to a standard deviation near 1
	switch tell := (Tell{In: in, Scale: 1, Level: a.Level}); {
	case l == 0 && a.Told:
		if a.Points || a.Skips {
			tell.Centre = Grey
		}
		if a.Points {
			tell.Scale = spread
		}
		return Block{tell}, tell.Out()
	case l == 0 && a.Skips:
		return Block{Shift{in.Size()}}, in
	}
	return nil, in
}

func (a Architecture) densePair(l int, in Maps, f, outer *Activation) (block, mirror Block) {
	units := a.Layers[l-len(a.Conv)]
	block, seen := a.prelude(l, Maps{Width: 1, Height: 1, Channels: in.Size()})
	w := engine.NewWeights(a.copies(l)*units, seen.Size(), engine.Use{OnImages: l == 0, Tied: a.Tied, ReLU: f == ReLU})
	v := w
	if !a.Tied {
		v = engine.NewWeights(units, in.Size(), engine.Use{})
	}
	return append(block, newBlock(newDense(w), f)...), newBlock(newDense(v.T()), outer)
}

func (a Architecture) convPair(l int, in Maps, f, outer *Activation) (block, mirror Block) {
	block, seen := a.prelude(l, in)
	down, up := engine.NewConvolution(seen, a.copies(l)*a.Conv[l], a.Strides[l]), engine.NewConvolution(in, a.Conv[l], a.Strides[l])
	w := engine.NewKernel(down)
	v := w
	if !a.Tied {
		v = engine.NewKernel(up)
	}
	block, mirror = append(block, newBlock(newConv(w, down, false), f)...), newBlock(newConv(v, up, true), outer)
	if a.Skips {
		mirror = slices.Insert(mirror, 1, Layer(Skip{block[0], in.Size()}))
	}
	return block, mirror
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

// Start returns a model with random weights. It answers with about the mean image, so that no unit is spent on
// learning that. With skips it answers with about its input instead, and learns what to subtract.
func (a Architecture) Start(mean []float32, key Key) Model {
	// One tied layer learns readable filters from a small start, which leaves no static behind.
	// Sigmoid, untied and deep models learn too slowly from one, or lose units.
	const small = 0.1
	m, scale := a.Allocate(mean), 1.0
	if a.Tied && len(a.Conv) == 0 && len(a.Layers) == 1 && a.Code != Sigmoid {
		scale = small
	}
	for l, block := range m.Encoder {
		glorot(block.Weights(), scale, key.With(2*l))
		if a.Skips && l == 0 {
			glorot(m.mirrorWeights(l), small, key.With(2*l+1))
		} else if !a.Tied {
			glorot(m.mirrorWeights(l), scale, key.With(2*l+1))
		}
	}
	for _, block := range m.Softmax {
		glorot(block.Weights(), 1, key.With(-1))
	}
	if m.Centred() {
		newCentred(m.Encoder[0].Sums().(Dense), m.centre, 0).shiftBias(-1)
	}
	if !a.Skips {
		answerWith(mean, m.mirror(0))
	}
	return m
}

// glorot draws weights uniformly in ±scale √(6 / (fan-in + fan-out)), after Glorot and Bengio (2010).
func glorot(w Parameter, scale float64, key Key) {
	shape := w.Shape()
	window := w.Size() / (shape[0] * shape[1])
	limit := float32(scale * math.Sqrt(6/float64(window*(shape[0]+shape[1]))))
	w.Each(func(index int, value *float32) { *value = limit * (2*key.With(index).Uniform() - 1) })
}

// answerWith sets the biases of the last block. A convolution's are shared by all pixels of a channel.
func answerWith(mean []float32, last Block) {
	bias := last.Biases().Vector()
	for p, value := range mean {
		bias[p%len(bias)] += value / float32(len(mean)/len(bias))
	}
	for j := 0; last.Activation() == Sigmoid && j < min(len(mean), len(bias)); j++ {
		bias[j] = logit(bias[j])
	}
}

// logit inverts the sigmoid, stopping short of 0 and 1 so that an always-black pixel can still learn.
func logit(p float32) float32 {
	p = max(0.001, min(0.999, p))
	return float32(math.Log(float64(p / (1 - p))))
}
