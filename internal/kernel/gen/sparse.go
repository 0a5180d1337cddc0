package main

import "fmt"

// nonzeros has a bit for each of up to 64 values, which is set unless the value is zero.
var nonzeros = formula{name: "nonzeros", slices: "x", marks: true, body: func(l *loop) {
	l.mark(l.subInt(l.bits(0), l.and(l.load("x"), l.bits(1<<31-1))))
}}

// sparseTile writes one strip of C[i] = Σₖ A[i,k] B[k] a row at a time, over the k whose bits are set in
// the row's mask. It adds them in the same order as combineTile, and so gets the same sums.
func (g generator) sparseTile(vectors int) string {
	const signature = "(c, a, b *float32, cStride, aRowStep, aColStep, bStride, rows, depth, ahead int, scale float32, add bool, masks [64]uint64)"
	return g.function(fmt.Sprint("sparse", vectors), signature, func(r *routine) {
		c, a, b, masks := r.do(parameter, "c"), r.do(parameter, "a"), r.do(parameter, "b"), r.do(parameterAt, "masks")
		aColStep, bStride, nextStrip := r.do(parameter, "aColStep"), r.stride("bStride"), r.do(copyScalar, b)
		r.count("rows", func() {
			// A row of B's next strip for each row of C. Past B's end there may be no page, and finding that out is slow.
			r.when(ifAtLeast, []any{r.advance("depth", -1), 0}, func() {
				for offset := 0; offset < vectors*r.bytes(); offset += cacheLine {
					r.do(prefetchFar, at(nextStrip, vectors*r.bytes()+offset))
				}
			})
			r.claimAhead(1, vectors, c)
			sums, mask, changes := r.zeros(1, vectors), r.do(loadWord, at(masks, 0)), r.do(flag, "add")
			r.do(increaseBy, changes, -1)
			r.do(setBits, changes, mask)
			r.eachBit(mask, func(k *register) {
				bRow := r.do(copyScalar, k)
				r.do(multiply, k, aColStep)
				r.do(multiply, bRow, bStride)
				r.do(increase, bRow, b)
				factor := r.do(loadFactor, address{base: a, index: k})
				for j, sum := range sums[0] {
					r.do(mulAddFrom, sum, factor, at(bRow, j*r.bytes()))
				}
			})
			r.unlessZero(changes, func() { r.storeTile(sums, []*register{c}) })
			r.do(increase, c, r.stride("cStride"))
			r.do(increase, a, r.stride("aRowStep"))
			r.do(increase, nextStrip, bStride)
			r.do(increaseBy, masks, 8)
		})
	})
}

// eachBit visits the places of a mask's set bits, and clears them.
func (r *routine) eachBit(mask *register, visit func(place *register)) {
	r.unlessZero(mask, func() {
		r.repeat("terms", whileNonzero, func() []any {
			visit(r.do(lowestBit, mask))
			r.do(dropLowestBit, mask)
			return []any{mask}
		})
	})
}
