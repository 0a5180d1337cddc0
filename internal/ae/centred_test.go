package ae

import (
	"math"
	"testing"

	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
)

func TestALayerOfLightImagesLearnsAsIfTheyWereCentred(t *testing.T) {
	const inputs, batch = 800, 9
	mean := uniformMatrix(1, inputs, 1).Row(0)
	for _, shape := range []Architecture{{Layers: []int{5}, Tied: true}, {Layers: []int{engine.WideLayer, 3}}} {
		shape.Shape, shape.Hidden, shape.Code, shape.Output = row(inputs), Tanh, Tanh, Sigmoid
		light, centred := shape.Start(mean, 2), shape.Start(nil, 2)
		copy(centred.mirror(0).Biases().Vector(), light.mirror(0).Biases().Vector())
		ofLight, ofCentred := NewTrainer(light.Reconstruct(Squared), Adam, batch), NewTrainer(centred.Reconstruct(Squared), Adam, batch)
		ofLight.SetPenalties(Decay{0.01})
		ofCentred.SetPenalties(Decay{0.01})
		for step := range 20 {
			x, less := uniformMatrix(batch, inputs, Key(step+3)), kernel.NewMatrix(batch, inputs)
			for i := range batch {
				kernel.Difference(less.Row(i), x.Row(i), mean)
			}
			got, want := ofLight.Cost(x, x, Step{Progress: 1}).Total, ofCentred.Cost(less, x, Step{Progress: 1}).Total
			if math.Abs(got-want) > 1e-4*want {
				t.Fatalf("%v, step %d: the cost is %v, and %v on centred images", shape.Layers, step, got, want)
			}
			ofLight.Descend(0.002)
			ofCentred.Descend(0.002)
		}
	}
}
