package ae

import "autoencoder-playground/internal/kernel"

// Grey is the middle of a pixel's range.
const Grey = 0.5

// Shift is y = x − Grey, so that a convolution sees a photograph around 0, where its padding is.
type Shift struct{ Units int }

func (s Shift) Outputs() int { return s.Units }

func (s Shift) Forward(b Batch) {
	for i := range b.X.Rows {
		kernel.Affine(b.Y.Row(i), b.X.Row(i), 1, -Grey)
	}
}

// Backward is dx = dy, which is there already.
func (s Shift) Backward(Batch) {}

func (s Shift) Formula(x string, _ Letters) string { return "(" + x + " - " + Number(Grey) + ")" }
