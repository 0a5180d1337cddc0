package engine

import (
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// partial is a term of a convolution's gradient. Its weights are few and its pixels many, so the cores share the
// images, in parts whose sums are added afterwards.
type partial struct {
	convolution  *kernel.Convolution // nil for a bias
	coarse, fine Matrix              // a bias has only the first
	sums         []Matrix            // of each part
}

// partsFor depends on the model alone, so that the rounding is the same on any number of cores.
func partsFor(parameters []Parameter) int {
	const mostFloats = 1 << 20 // in all the sums
	floats, parts := 0, parallel.MaxWorkers
	for _, p := range parameters {
		if p.places > 0 {
			floats += p.Size()
		}
	}
	for parts > 2 && parts*floats > mostFloats {
		parts /= 2
	}
	return parts
}

// AddCorrelation adds, to the gradient of each of a convolution's weights, 1/B Σ coarse × fine over all the
// images and the places at which it joins two such values.
func (g *Gradient) AddCorrelation(p Parameter, c *Convolution, coarse, fine Matrix) {
	g.addPartial(p, partial{convolution: c, coarse: coarse, fine: fine})
}

// AddChannelMeans adds 1/B Σ over all images and pixels of some feature maps to a vector's gradient.
func (g *Gradient) AddChannelMeans(p Parameter, maps Matrix) { g.addPartial(p, partial{coarse: maps}) }

// addPartial reuses the sums of the last batch, whose terms came in the same order.
func (g *Gradient) addPartial(p Parameter, next partial) {
	if n := len(g.partials); n < cap(g.partials) {
		next.sums = g.partials[:n+1][n].sums
	}
	for len(next.sums) < g.parts {
		next.sums = append(next.sums, *p.Zeros().held)
	}
	g.partials = append(g.partials, next)
	g.add(p, term{sums: next.sums[:g.usedParts()]})
}

func (g *Gradient) usedParts() int { return min(g.parts, g.images) }

func (g *Gradient) sumParts() { parallel.For(g.usedParts()*len(g.partials), g.partTask) }

func (g *Gradient) sumPart(_, task int) {
	part, p := task/len(g.partials), &g.partials[task%len(g.partials)]
	from, to := parallel.Share(g.images, g.usedParts(), part)
	if p.convolution == nil {
		kernel.SumChannels(p.sums[part].Row(0), p.coarse.Slice(from, to))
	} else {
		p.convolution.Correlate(p.sums[part], p.coarse.Slice(from, to), p.fine.Slice(from, to))
	}
}

// addSums sets total to that of the rows from first on of some sums, or adds them to it.
func addSums(total Matrix, sums []Matrix, first int, add bool) {
	if !add {
		clear(total.Padded())
	}
	for _, sum := range sums {
		kernel.Add(total.Padded(), sum.Slice(first, first+total.Rows).Padded())
	}
}
