package kernel

// pairing finds the gradient of a convolution's weights. It is Down's gathered product with the two tables
// exchanged: a row for each tap, and a term for each pixel.
type pairing struct {
	band
	coarse                Maps
	origins, taps, places []int32
}

func newPairing(c *Convolution) *pairing {
	p := &pairing{band: newBand(c.Fine, c.Stride, c.Stride), coarse: c.Coarse}
	p.origins = p.band.origins()
	for tap := range Taps {
		for channel := range c.Fine.Channels {
			p.taps = append(p.taps, p.tap(tap%3-1, tap/3-1, channel))
			p.places = append(p.places, int32((channel*Taps+tap)*strideFor(c.Coarse.Channels)))
		}
	}
	return p
}

// pairedFloats keeps a strip of the coarse pixels in the first-level cache.
const pairedFloats = 6 << 10

var zeros [4 * line]float32

func (p *pairing) run(w, coarse, fine Matrix) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	channels := p.coarse.Channels
	vectors := ceilDiv(channels, active.lanes)
	widths := split(vectors, active.widestGather)
	s.places, s.rows, s.start, s.bStride, s.add = p.places, p.taps, zeros[:], channels, false
	p.each(fine, s, func(at piece, cells int) {
		pixels, each := s.output.take(cells*channels), cells/at.images*channels
		for i := range at.images {
			copy(pixels[i*each:][:each], coarse.Row(at.image + i)[at.top*p.across*channels:])
		}
		depths := split(cells, pairedFloats/(widths.at(0)*active.lanes))
		for k := 0; k < cells; k += depths.at(k) {
			for v := 0; v < vectors; v += widths.at(v) {
				s.c, s.b, s.taps, s.vectors = w.data[v*active.lanes:], pixels[k*channels+v*active.lanes:], p.origins[k:][:depths.at(k)], widths.at(v)
				active.gather(&s.gathered)
			}
			s.add = true
		}
	})
	for i := 0; channels%active.lanes > 0 && i < w.Rows; i++ { // the last vector ran on into the next pixel
		clear(w.data[i*w.stride:][channels:w.stride])
	}
	s.c = nil
}
