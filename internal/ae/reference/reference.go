// Package reference is a denoising autoencoder in plain loops, to read or to copy out. It trains on one batch
// at a time, as package ae does, and that package's tests hold the two together.
package reference

import (
	"math"
	"slices"
)

// Activation is a function and its slope, which is given both the sum a and the output y.
type Activation struct {
	F     func(a float64) float64
	Slope func(a, y float64) float64
}

// The usual activations.
var (
	Linear = Activation{
		func(a float64) float64 { return a },
		func(_, _ float64) float64 { return 1 },
	}
	Sigmoid = Activation{
		func(a float64) float64 { return 1 / (1 + math.Exp(-a)) },
		func(_, y float64) float64 { return y * (1 - y) },
	}
	ReLU = Activation{
		func(a float64) float64 { return max(0, a) },
		func(a, _ float64) float64 {
			if a > 0 {
				return 1
			}
			return 0
		},
	}
)

// Weight is one number that learns.
type Weight struct {
	Value    float64
	gradient float64
	m, v     float64 // Adam's running means of the gradient and of its square
}

// Layer is y = f(W x + b). To tie two layers, give one the other's weights, transposed.
type Layer struct {
	W [][]*Weight // by unit, then by input
	B []*Weight
	F Activation

	x, a, y []float64 // of the last image
}

func (l *Layer) forward(x []float64) []float64 {
	l.x, l.a, l.y = x, make([]float64, len(l.B)), make([]float64, len(l.B))
	for j := range l.B {
		l.a[j] = l.B[j].Value
		for i := range x {
			l.a[j] += l.W[j][i].Value * x[i]
		}
		l.y[j] = l.F.F(l.a[j])
	}
	return l.y
}

// backward takes the cost's derivative with respect to the outputs, adds to the gradients of the weights, and
// returns the derivative with respect to the inputs.
func (l *Layer) backward(dy []float64) (dx []float64) {
	dx = make([]float64, len(l.x))
	for j := range l.B {
		da := dy[j] * l.F.Slope(l.a[j], l.y[j])
		l.B[j].gradient += da
		for i := range l.x {
			l.W[j][i].gradient += da * l.x[i]
			dx[i] += da * l.W[j][i].Value
		}
	}
	return dx
}

// Autoencoder is an encoder's layers, and then a decoder's.
type Autoencoder struct {
	Layers []*Layer
	steps  int
}

// Reconstruct passes one image through every layer.
func (n *Autoencoder) Reconstruct(x []float64) []float64 {
	for _, layer := range n.Layers {
		x = layer.forward(x)
	}
	return x
}

// Train takes one step of Adam on a batch, and returns the cost before it: the mean of ½ ‖x̂ − x‖², where x̂ is
// made from the noisy image and x is the clean one.
func (n *Autoencoder) Train(noisy, clean [][]float64, rate float64) (cost float64) {
	batch := float64(len(clean))
	for image := range clean {
		output := n.Reconstruct(noisy[image])
		d := make([]float64, len(output))
		for p := range output {
			miss := output[p] - clean[image][p]
			cost += miss * miss / 2 / batch
			d[p] = miss / batch
		}
		for _, layer := range slices.Backward(n.Layers) {
			d = layer.backward(d)
		}
	}
	n.steps++
	for w := range n.weights() {
		w.adam(rate, float64(n.steps))
	}
	return cost
}

// weights is a set, so that a tied weight is in it once.
func (n *Autoencoder) weights() map[*Weight]bool {
	all := map[*Weight]bool{}
	for _, layer := range n.Layers {
		for j, bias := range layer.B {
			all[bias] = true
			for _, w := range layer.W[j] {
				all[w] = true
			}
		}
	}
	return all
}

// adam is from Kingma and Ba (2015). Plain gradient descent would be Value −= rate × gradient.
func (w *Weight) adam(rate, step float64) {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	w.m = beta1*w.m + (1-beta1)*w.gradient
	w.v = beta2*w.v + (1-beta2)*w.gradient*w.gradient
	m, v := w.m/(1-math.Pow(beta1, step)), w.v/(1-math.Pow(beta2, step))
	w.Value -= rate * m / (math.Sqrt(v) + epsilon)
	w.gradient = 0
}
