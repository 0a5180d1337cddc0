package ae

import (
	"strconv"

	"autoencoder-playground/internal/engine"
)

// Layer is one function on the way from a network's input to its output. It keeps nothing between calls.
type Layer interface {
	// Outputs is how many numbers it gives for each image.
	Outputs() int
	// Forward sets b.Y from b.X.
	Forward(b Batch)
	// Backward sets b.DX from b.DY, by the chain rule.
	Backward(b Batch)
	// Formula is the TeX for its output, given that of its input and the letters for its parameters.
	Formula(x string, letters Letters) string
}

// Learner is a layer with parameters.
type Learner interface {
	Layer
	Parameters() []Tensor
	// Gradient adds the derivatives with respect to its parameters, once b.DY is known for the whole batch.
	Gradient(b Batch, g *engine.Gradient)
}

// forgetful is a layer that may do without its input afterwards. Its output then takes that one's place.
type forgetful interface{ forgetsInput() bool }

func worksInPlace(layer Layer) bool {
	forgets, ok := layer.(forgetful)
	return ok && forgets.forgetsInput()
}

// Tensor is a parameter with its name, shaped as PyTorch holds it.
type Tensor struct {
	Name string
	Parameter
}

// Letters are the TeX for a layer's parameters, and for what a skip adds.
type Letters struct{ Weights, Biases, Skipped string }

// Number writes a setting's value for a formula.
func Number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// Batch is what one layer sees of some images, with a row for each.
type Batch struct {
	X, Y Matrix // its input and its output
	// DX and DY are the derivatives with respect to those. They are one matrix if the layer has no parameters
	// and keeps the size. Up to the first layer that learns, DX has no columns, since nothing needs it.
	DX, DY  Matrix
	Skipped Matrix // what a Skip adds

	First int // the place of the first of these images in the whole batch
	Step
	*engine.Multiplier
}

// Step is what a step of training tells the layers, besides the images.
type Step struct {
	Progress float64   // of training, from 0 to 1, and 1 outside it
	Levels   []float32 // of each image's noise, in the whole batch; nil outside training
	Key      Key       // of the layers' own random numbers; 0 outside training
}
