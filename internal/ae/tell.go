package ae

import (
	"math"
	"slices"

	"autoencoder-playground/internal/kernel"
)

// Tell gives a network the level σ of its input's Gaussian noise, as one more channel. It also scales the input, so
// that its size hardly depends on σ:
//
//	y = (x / √(1 + σ²), σ)
//
// Before that, x has Centre taken off, and both x and σ are multiplied by Scale.
type Tell struct {
	In            Maps
	Centre, Scale float32
	Level         float32 // σ, unless the batch has one for each image
}

// Untold is the level of a model that has yet to be told one. It refuses to run, since any guess would be wrong unseen.
const Untold = -1

// Out is the shape of its output.
func (t Tell) Out() Maps {
	t.In.Channels++
	return t.In
}

func (t Tell) Outputs() int { return t.Out().Size() }

func (t Tell) Forward(b Batch) {
	for i := range b.X.Rows {
		sigma := t.Scale * t.Level
		if b.Levels != nil {
			sigma = t.Scale * b.Levels[b.First+i]
		} else if t.Level == Untold {
			panic("ae: a told model was run without the level of its input's noise")
		}
		gain, x, y := t.Scale/float32(math.Sqrt(float64(1+sigma*sigma))), b.X.Row(i), b.Y.Row(i)
		kernel.Affine(y[:len(x)], x, gain, -gain*t.Centre)
		for n, pixel := t.In.Channels, t.In.Width*t.In.Height-1; pixel >= 0; pixel-- { // spread out, to make room
			copy(y[pixel*(n+1):], y[pixel*n:][:n])
			y[pixel*(n+1)+n] = sigma
		}
	}
}

// Backward has nothing to do, since no layer lies below.
func (t Tell) Backward(Batch) {}

func (t Tell) Formula(x string, _ Letters) string {
	sigma := `\toldlevel`
	if t.Centre != 0 {
		x = x + " - " + Number(float64(t.Centre))
	}
	square := sigma + "^2"
	if scale := Number(float64(t.Scale)); t.Scale != 1 {
		x, sigma = scale+" ("+x+")", scale+` \cdot `+sigma
		square = "(" + sigma + ")^2"
	}
	return `\left[ \frac{` + x + `}{\sqrt{1 + ` + square + `}}, ` + sigma + ` \right]`
}

// withoutLevel returns some rows like the layer's outputs, less the channel that it adds.
func (t Tell) withoutLevel(told Matrix) Matrix {
	plain, n := kernel.NewMatrix(told.Rows, t.In.Size()), t.In.Channels
	for i := range told.Rows {
		for pixel := range t.In.Width * t.In.Height {
			copy(plain.Row(i)[pixel*n:][:n], told.Row(i)[pixel*(n+1):])
		}
	}
	return plain
}

// Told reports whether the model is told the level of its input's noise.
func (m Model) Told() bool { return find[Tell](m.Encoder[0]) >= 0 }

// At returns the model that is told this level. It shares m's weights, and is m itself if that is not told.
func (m Model) At(level float32) Model {
	before, told := m.Encoder[0][0].(Tell)
	if !told {
		return m
	}
	after := before
	after.Level, m.architecture.Level = level, level
	m.Encoder = replaced(m.Encoder, before, after)
	m.Decoder = replaced(m.Decoder, Skip{before, before.In.Size()}, Skip{after, after.In.Size()})
	return m
}

func replaced(blocks []Block, old, next Layer) []Block {
	blocks = slices.Clone(blocks)
	for l, block := range blocks {
		if at := slices.Index(block, old); at >= 0 {
			blocks[l] = slices.Replace(slices.Clone(block), at, at+1, next)
		}
	}
	return blocks
}
