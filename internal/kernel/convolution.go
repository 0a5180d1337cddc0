package kernel

import "sync"

// Maps is the shape of an image's feature maps. They lie in one row of a matrix, by height, width and channel.
type Maps struct{ Width, Height, Channels int }

// Size is how many numbers they are.
func (m Maps) Size() int { return m.Width * m.Height * m.Channels }

// Taps is the number of places in a convolution's window.
const Taps = 3 * 3

// Convolution relates fine feature maps to coarse ones through a 3×3 window, with one pixel of zero padding.
// Its weights have a row for each fine channel and place in the window, and a column for each coarse channel.
type Convolution struct {
	Fine, Coarse Maps
	Stride       int

	down, up func() *plan
	pairing  func() *pairing
}

// NewConvolution is cheap: the work is planned when it is first asked for.
func NewConvolution(fine Maps, channels, stride int) *Convolution {
	c := &Convolution{Fine: fine, Coarse: Maps{ceilDiv(fine.Width, stride), ceilDiv(fine.Height, stride), channels}, Stride: stride}
	c.down = sync.OnceValue(func() *plan { return newPlan(direction{c, c.Fine, c.Coarse, stride, 1, false}) })
	c.up = sync.OnceValue(func() *plan { return newPlan(direction{c, c.Coarse, c.Fine, 1, stride, true}) })
	c.pairing = sync.OnceValue(func() *pairing { return newPairing(c) })
	return c
}

// Finish is told of each part of a convolution's output as soon as it is written, and so while it is still in the cache.
type Finish func(row, from, to int)

// Down sets each coarse pixel to the weighted sum of its window, plus the bias if there is one.
func (c *Convolution) Down(coarse, fine, w Matrix, bias []float32, then ...Finish) {
	c.mustFit(coarse, fine, w)
	c.down().run(coarse, fine, w, bias, then)
}

// Up is the transpose of Down: each coarse pixel adds its weights to its window.
func (c *Convolution) Up(fine, coarse, w Matrix, bias []float32, then ...Finish) {
	c.mustFit(coarse, fine, w)
	c.up().run(fine, coarse, w, bias, then)
}

// Correlate sets each weight to the sum of the products of the coarse and fine values that it joins.
func (c *Convolution) Correlate(w, coarse, fine Matrix) {
	c.mustFit(coarse, fine, w)
	c.pairing().run(w, coarse, fine)
}

func (c *Convolution) mustFit(coarse, fine, w Matrix) {
	mustFit(coarse.Rows == fine.Rows && coarse.Cols == c.Coarse.Size() && fine.Cols == c.Fine.Size() &&
		w.Rows == Taps*c.Fine.Channels && w.Cols == c.Coarse.Channels)
}

// SumChannels sets each channel's sum, over all pixels of some feature maps.
func SumChannels(sums []float32, maps Matrix) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	several := s.output.take(min(maps.Cols, len(sums)*ceilDiv(512, len(sums)))) // pixels side by side, to fill the vectors
	clear(several)
	for i := range maps.Rows {
		addPieces(several, maps.Row(i))
	}
	clear(sums)
	addPieces(sums, several)
}

func addPieces(sum, pieces []float32) {
	for ; len(pieces) > 0; pieces = pieces[min(len(sum), len(pieces)):] {
		Add(sum[:min(len(sum), len(pieces))], pieces)
	}
}
