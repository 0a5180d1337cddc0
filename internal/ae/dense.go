package ae

import "autoencoder-playground/internal/engine"

// Dense is y = W x + b, where W has a row for each unit.
type Dense struct{ W, B Parameter }

func newDense(w Parameter) Dense {
	units, _ := w.Dims()
	return Dense{w, engine.NewVector(units)}
}

func (d Dense) Outputs() int { return d.B.Size() }

func (d Dense) Parameters() []Tensor { return []Tensor{{"weight", d.W}, {"bias", d.B}} }

// Forward has the images in rows, so it is Y = X Wᵀ + b.
func (d Dense) Forward(b Batch) { b.Mul(b.Y, b.X, d.W.T(), d.B.Vector()) }

// Backward is dx = Wᵀ dy.
func (d Dense) Backward(b Batch) {
	if b.DX.Cols > 0 {
		b.Mul(b.DX, b.DY, d.W, nil)
	}
}

// Gradient is ∂J/∂W = 1/B Σ dy xᵀ and ∂J/∂b = 1/B Σ dy. Tied weights get the sum of both their layers'.
func (d Dense) Gradient(b Batch, g *engine.Gradient) {
	g.AddOuter(d.W, b.DY, b.X)
	g.AddMean(d.B, b.DY)
}

func (d Dense) Formula(x string, letters Letters) string {
	return letters.Weights + " " + x + " + " + letters.Biases
}
