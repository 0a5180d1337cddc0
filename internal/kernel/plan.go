package kernel

import (
	"cmp"
	"math"
	"slices"
)

// direction is a convolution or its transpose. For every inStep pixels of the input it gives outStep of the output.
type direction struct {
	*Convolution
	in, out         Maps
	inStep, outStep int
	transposed      bool
}

// reach returns the first and last input pixels that some output pixels depend on, along one axis.
func (d direction) reach(first, last int) (from, to int) {
	return ceilDiv(first*d.inStep+d.outStep-1, d.outStep) - 1, (last*d.inStep + 1) / d.outStep
}

// plan is a direction cut into gathered products. Vectors run along the output's channels. Where those are few,
// a cell is a group of pixels side by side, whose weights form a band among zeros.
type plan struct {
	direction
	band
	group           int
	strips          []strip
	origins, places []int32
	direct          bool // the cells fit the output exactly; else they are written elsewhere and copied
	outPitch        int
	packed          int // floats, of all strips
	moves           []move
}

// strip is some vectors of one row of a cell's output.
type strip struct {
	row, first, vectors int
	taps                []int32
}

// move takes some neighbours in a row of the weights to their places in a strip.
type move struct{ from, to, step, count int32 }

func newPlan(d direction) *plan {
	group, widest := d.cheapestCut()
	p := &plan{direction: d, group: group, band: newBand(d.in, group*d.inStep/d.outStep, d.inStep)}
	p.across = ceilDiv(d.out.Width, group)
	d.cut(group, widest, func(s strip, left, right, top, bottom int) {
		width := s.vectors * active.lanes
		for y := top; y <= bottom; y++ {
			for x := left; x <= right; x++ {
				p.addMoves(s, x, y, p.packed+width*(1+len(s.taps)))
				for channel := range d.in.Channels {
					s.taps = append(s.taps, p.tap(x, y, channel))
				}
			}
		}
		p.strips, p.packed = append(p.strips, s), p.packed+width*(1+len(s.taps))
	})
	slices.SortFunc(p.moves, func(a, b move) int { return cmp.Compare(a.from, b.from) }) // the processor foresees reads in order
	cell := group * d.out.Channels
	p.direct = cell%active.lanes == 0 && d.out.Width%group == 0 && d.out.Height%d.outStep == 0
	p.outPitch = p.across * cell
	image := strideFor(d.out.Size())
	if !p.direct {
		p.outPitch += line
		image = p.outImageSize()
	}
	p.origins, p.places = p.band.origins(), p.offsets(image, d.outStep*p.outPitch, cell)
	return p
}

// addMoves lays out the weights from one input pixel to a strip, with a row for each input channel from a place on.
func (p *plan) addMoves(s strip, inX, inY, place int) {
	width, stride, in, out := s.vectors*active.lanes, strideFor(p.Coarse.Channels), p.in.Channels, p.out.Channels
	add := func(fine, u, v, coarse, to, step, count int) {
		if v >= 0 && v < 3 {
			p.moves = append(p.moves, move{int32((fine*Taps+3*u+v)*stride + coarse), int32(to), int32(step), int32(count)})
		}
	}
	for lane := range width {
		outX, channel := (s.first+lane)/out, (s.first+lane)%out
		if p.transposed {
			add(channel, s.row-p.Stride*inY+1, outX-p.Stride*inX+1, 0, place+lane, width, in)
			continue
		}
		for fine := 0; fine < in && (lane == 0 || channel == 0); fine++ {
			add(fine, inY+1, inX-p.Stride*outX+1, channel, place+fine*width+lane, 1, min(out-channel, width-lane))
		}
	}
}

func (p *plan) outImageSize() int { return p.down * p.outStep * p.outPitch }

// cut visits the strips of a cell, with the input pixels that each needs. The last of a row comes first, since it
// may run over into the next cell.
func (d direction) cut(group, widest int, visit func(s strip, left, right, top, bottom int)) {
	floats := group * d.out.Channels
	vectors := ceilDiv(floats, active.lanes)
	widths := split(vectors, widest)
	for row := range d.outStep {
		top, bottom := d.reach(row, row)
		for done := 0; done < vectors; done += widths.at(done) {
			end := (vectors - done) * active.lanes
			s := strip{row: row, first: end - widths.at(done)*active.lanes, vectors: widths.at(done)}
			left, right := d.reach(s.first/d.out.Channels, (min(end, floats)-1)/d.out.Channels)
			visit(s, left, right, top, bottom)
		}
	}
}

// cheapestCut tries every group and width of strip. A narrow strip skips more zeros, and loads more for each product.
func (d direction) cheapestCut() (group, widest int) {
	const loadsPerTap, tapsPerStore = 0.25, 3
	least := math.Inf(1)
	for g := d.outStep; g <= 2 || g*d.out.Channels <= 3*active.lanes; g += d.outStep {
		for w := active.widestGather; w > 0; w-- {
			cost := 0.0
			d.cut(g, w, func(s strip, left, right, top, bottom int) {
				taps := (right - left + 1) * (bottom - top + 1) * d.in.Channels
				cost += float64(taps+tapsPerStore) * (float64(s.vectors) + loadsPerTap/float64(s.vectors))
			})
			if cost *= float64(ceilDiv(d.out.Width, g)); cost < 0.97*least {
				least, group, widest = cost, g, w
			}
		}
	}
	return group, widest
}

// pack lays out each strip's biases, and then its weights.
func (p *plan) pack(packed, w, bias []float32) {
	clear(packed)
	for _, m := range p.moves {
		if from := w[m.from:][:m.count]; m.step == 1 {
			copy(packed[m.to:], from)
		} else {
			scatter(packed[m.to:], from, int(m.step))
		}
	}
	for _, s := range p.strips {
		width := s.vectors * active.lanes
		for j := 0; bias != nil && j < width; j++ {
			packed[j] = bias[(s.first+j)%len(bias)]
		}
		packed = packed[width*(1+len(s.taps)):]
	}
}

func scatter(to, from []float32, step int) {
	for i, value := range from {
		to[i*step] = value
	}
}

func (p *plan) run(out, in, w Matrix, bias []float32, then []Finish) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	packed := s.weights.take(p.packed)
	p.pack(packed, w.data, bias)
	p.each(in, s, func(at piece, cells int) {
		c, rest := out.data[at.image*out.stride+at.top*p.outStep*p.out.Width*p.out.Channels:], packed
		if !p.direct {
			c = s.output.take(at.images * p.outImageSize())
		}
		s.places, s.rows, s.add = p.places[:cells], p.origins[:cells], false
		for _, strip := range p.strips {
			s.c, s.taps, s.vectors, s.bStride = c[strip.row*p.outPitch+strip.first:], strip.taps, strip.vectors, strip.vectors*active.lanes
			s.start, s.b, rest = rest, rest[s.bStride:], rest[s.bStride*(1+len(s.taps)):]
			active.gather(&s.gathered)
		}
		if !p.direct {
			p.copyOut(out, c, at)
		}
		width := p.outStep * p.out.Width * p.out.Channels // of a row of cells
		for _, finish := range then {
			for i := range at.images {
				finish(at.image+i, at.top*width, min(out.Cols, (at.top+at.down)*width))
			}
		}
	})
	s.c = nil
}

func (p *plan) copyOut(out Matrix, from []float32, at piece) {
	width, top := p.out.Width*p.out.Channels, at.top*p.outStep
	for i := range at.images {
		for y := range min(at.down*p.outStep, p.out.Height-top) {
			copy(out.Row(at.image + i)[(top+y)*width:][:width], from[i*p.outImageSize()+y*p.outPitch:])
		}
	}
}
