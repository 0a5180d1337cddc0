package ae

import (
	"fmt"
	"slices"
	"testing"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
)

// joining returns the weight between one input and one output of a convolution, if there is one.
func joining(c Conv, input, output int) *float32 {
	fine, coarse := input, output
	if c.Transposed {
		fine, coarse = output, input
	}
	at, middle := fine/c.Fine.Channels, coarse/c.Coarse.Channels
	u, v := at/c.Fine.Width-middle/c.Coarse.Width*c.Stride+1, at%c.Fine.Width-middle%c.Coarse.Width*c.Stride+1
	if min(u, v) < 0 || max(u, v) > 2 {
		return nil
	}
	return c.W.At(coarse%c.Coarse.Channels, fine%c.Fine.Channels*9+3*u+v)
}

func randomConvolutional(key Key, mostChannels int) Architecture {
	a := Architecture{
		Shape:  dataset.Shape{Width: 1 + key.With(1).Below(5), Height: 2 + key.With(2).Below(3), Colour: key.With(3).Below(4) == 0},
		Hidden: Activations[key.With(4).Below(len(Activations))], Code: Activations[key.With(5).Below(len(Activations))], Output: Sigmoid,
		Tied: key.With(6).Below(3) == 0, Classes: 3,
	}
	for l := range 1 + key.With(7).Below(3) {
		a.Conv, a.Strides = append(a.Conv, 1+key.With(8).With(l).Below(mostChannels)), append(a.Strides, 1+key.With(9).With(l).Below(2))
	}
	if a.Skips = !a.Tied && key.With(10).Below(2) == 0; a.Skips {
		a.Output = Linear
	}
	return a
}

func TestGradientsThroughConvolutionsAndSkips(t *testing.T) {
	for seed := range 30 {
		a := randomConvolutional(Key(seed), 2)
		a.Layers = [][]int{nil, {3}, {3, 2}}[seed%3]
		loss := Squared
		if !a.Skips && seed%2 == 0 {
			loss = CrossEntropy
		}
		t.Run(fmt.Sprint(a.Shape, a.Conv, a.Strides, a.Layers, a.Tied, a.Skips), func(t *testing.T) {
			t.Parallel()
			checkEveryTask(t, a, loss)
		})
	}
}

// changed lists the pixels whose values differ.
func changed(before, after []float32, maps Maps) (pixels [][2]int) {
	for j := range before {
		if before[j] != after[j] {
			pixels = append(pixels, [2]int{j / maps.Channels % maps.Width, j / maps.Channels / maps.Width})
		}
	}
	return pixels
}

func TestAPixelReachesAsFarAsTheFieldAndTheMarginSay(t *testing.T) {
	const side = 72
	for seed := range 12 {
		a := randomConvolutional(Key(seed), 5)
		a.Hidden, a.Code = Linear, Linear
		model := a.Start(nil, 1).Resized(side, side)
		l, x := model.Depth()-1, uniformMatrix(2, side*side*a.Shape.Channels(), 2)
		field, step := model.Field(l)
		var toCode, toOutput int
		for at := side / 2; at < side/2+model.Stride(); at++ {
			copy(x.Row(1), x.Row(0))
			x.Row(1)[(at*side+at)*a.Shape.Channels()] += 100
			code, output := model.Encode().Apply(x), model.Network().Apply(x)
			for _, p := range changed(code.Row(0), code.Row(1), model.Encoder[l].Maps()) {
				toCode = max(toCode, p[0]*step-at, at-p[1]*step)
			}
			for _, p := range changed(output.Row(0), output.Row(1), model.Decoder[l].Maps()) {
				toOutput = max(toOutput, p[0]-at, at-p[1])
			}
		}
		if toCode != field/2 || toOutput != model.Margin() {
			t.Errorf("strides %v: a pixel reaches %d and %d, but the field is %d and the margin %d", a.Strides, toCode, toOutput, field, model.Margin())
		}
	}
}

func TestAResizedModelAnswersAsTheOriginal(t *testing.T) {
	for seed := range 12 {
		a := randomConvolutional(Key(seed), 20)
		model, x := a.Start(uniformMatrix(1, a.Shape.Pixels(), 3).Row(0), 1), uniformMatrix(2, a.Shape.Pixels(), 2)
		again := model.Resized(40, 7).Resized(a.Shape.Width, a.Shape.Height)
		if !slices.Equal(model.Network().Apply(x).Padded(), again.Network().Apply(x).Padded()) {
			t.Errorf("%+v answers otherwise", a)
		}
	}
}

func TestFiltersAreTheLinearNetworksOwnWeights(t *testing.T) {
	a := Architecture{Shape: dataset.Shape{Width: 9, Height: 8}, Conv: []int{3, 4}, Strides: []int{2, 1}, Layers: []int{5}, Hidden: Linear, Code: Linear, Output: Linear}
	model, x := a.Start(nil, 1), uniformMatrix(1, 72, 2)
	for l, block := range model.Encoder {
		maps, sums, weighed := block.Maps(), model.EncodeTo(l+1).Apply(x), kernel.NewMatrix(1, block.Maps().Channels)
		kernel.MulTransposed(weighed, x, model.Filters(l, false))
		if !slices.Equal(model.FiltersOf(l, true, 1, 0).Row(0), model.Filters(l, true).Row(1)) {
			t.Errorf("in block %d, a filter alone is not as it is among the others", l)
		}
		middle := sums.Row(0)[(maps.Height/2*maps.Width+maps.Width/2)*maps.Channels:][:maps.Channels]
		if miss := kernel.Difference(middle, middle, weighed.Row(0)); !(miss < 1e-10) {
			t.Errorf("block %d's filters miss its sums by %v", l, miss)
		}
	}
}
