package engine

import (
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/memo"
)

// Maps is the shape of an image's feature maps.
type Maps = kernel.Maps

// Convolution relates fine feature maps to coarse ones.
type Convolution = kernel.Convolution

type geometry struct {
	fine             Maps
	channels, stride int
}

var convolutions memo.Weak[geometry, Convolution]

// NewConvolution shares the plans of one geometry among all its layers and their copies.
func NewConvolution(fine Maps, channels, stride int) *Convolution {
	return convolutions.Get(geometry{fine, channels, stride}, func() *Convolution { return kernel.NewConvolution(fine, channels, stride) })
}

// NewKernel returns a convolution's weights, with a row for each coarse channel. Its columns go by fine channel,
// and then by the window's rows and columns.
func NewKernel(c *Convolution) Parameter {
	held := &Matrix{Rows: kernel.Taps * c.Fine.Channels, Cols: c.Coarse.Channels}
	return Parameter{held: held, transposed: true, places: c.Coarse.Width * c.Coarse.Height}
}

// Down applies a convolution with a kernel, and adds the bias if there is one.
func Down(c *Convolution, coarse, fine Matrix, w Parameter, bias []float32, then ...kernel.Finish) {
	c.Down(coarse, fine, *w.held, bias, then...)
}

// Up applies its transpose.
func Up(c *Convolution, fine, coarse Matrix, w Parameter, bias []float32, then ...kernel.Finish) {
	c.Up(fine, coarse, *w.held, bias, then...)
}
