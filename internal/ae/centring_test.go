package ae

import (
	"math"
	"testing"

	"autoencoder-playground/internal/kernel"
)

func TestALayerOfLightImagesLearnsAsIfTheyWereCentred(t *testing.T) {
	const inputs, batch = 800, 9
	mean := uniformMatrix(1, inputs, 1).Row(0)
	for _, shape := range []Architecture{{Layers: []int{5}, Tied: true}, {Layers: []int{wideLayer, 3}}} {
		shape.Inputs, shape.Hidden, shape.Code, shape.Output = inputs, Tanh, Tanh, Sigmoid
		light, centred := NewModel(shape, mean, 2), NewModel(shape, nil, 2)
		copy(centred.Mirror(0).B.Row(0), light.Mirror(0).B.Row(0))
		ofLight, ofCentred := NewTrainer(light.Reconstruct(Squared), Adam, batch), NewTrainer(centred.Reconstruct(Squared), Adam, batch)
		for step := range 20 {
			x, less := uniformMatrix(batch, inputs, Key(step+3)), kernel.NewMatrix(batch, inputs)
			for i := range batch {
				kernel.Difference(less.Row(i), x.Row(i), mean)
			}
			got, want := ofLight.Cost(x, x, Penalties{Decay: 0.01}).Total(), ofCentred.Cost(less, x, Penalties{Decay: 0.01}).Total()
			if math.Abs(got-want) > 1e-4*want {
				t.Fatalf("%v, step %d: the cost is %v, and %v on centred images", shape.Layers, step, got, want)
			}
			ofLight.Descend(0.002)
			ofCentred.Descend(0.002)
		}
	}
}
