package ae

import "autoencoder-playground/internal/kernel"

// Skip is y = x + the input of an earlier layer, as in Mao, Shen and Yang, "Image restoration using very deep
// convolutional encoder-decoder networks with symmetric skip connections" (2016).
type Skip struct {
	From  Layer
	Units int
}

func (s Skip) Outputs() int { return s.Units }

func (s Skip) forgetsInput() bool { return true }

func (s Skip) Forward(b Batch) {
	for i := range b.X.Rows {
		kernel.Sum(b.Y.Row(i), b.X.Row(i), b.Skipped.Row(i))
	}
}

// Backward is dx = dy, which is there already.
func (s Skip) Backward(Batch) {}

// rejoin is the other half of the chain rule: dy also reaches the earlier layer's input, once that layer has
// set its own share.
func (s Skip) rejoin(dx, dy Matrix) {
	for i := range dx.Rows {
		kernel.Add(dx.Row(i), dy.Row(i))
	}
}

func (s Skip) Formula(x string, letters Letters) string { return x + " + " + letters.Skipped }
