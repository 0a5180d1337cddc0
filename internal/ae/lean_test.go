package ae

import (
	"slices"
	"testing"
)

func TestALeanPassAnswersAsAnyOtherInLessMemory(t *testing.T) {
	lean, all := 0, 0
	for seed := range 60 {
		a := randomConvolutional(Key(seed), 3)
		a.Layers = [][]int{nil, {3}, {3, 3}}[seed%3]
		if seed%12 == 0 { // so large that a convolution's output comes in parts
			a.Shape.Width, a.Shape.Height = 201, 95
		}
		network, x := a.Start(nil, 1).Network(), uniformMatrix(2, a.Shape.Pixels(), 2)
		pass := network.NewLeanPass(2)
		pass.Forward(uniformMatrix(2, a.Shape.Pixels(), 3))
		if !slices.Equal(pass.Forward(x).Padded(), network.Apply(x).Padded()) {
			t.Errorf("%+v answers otherwise", a)
		}
		lean += network.LeanValues()
		for _, layer := range network {
			all += layer.Outputs()
		}
	}
	if 3*lean > 2*all {
		t.Errorf("lean passes hold %d values of %d", lean, all)
	}
}
