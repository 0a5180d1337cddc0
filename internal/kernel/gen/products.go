package main

import "fmt"

const (
	combineRows, dotRows, dotColumns = 6, 6, 4
	shortestGather, tallestGather    = 4, 9 // rows; the tallest is a whole window of one channel
	cacheLine                        = 64
)

// tile is sums that stay in registers.
type tile [][]*register

func newTile(rows, columns int, start func(j int) *register) tile {
	t := make(tile, rows)
	for i := range t {
		t[i] = several(columns, start)
	}
	return t
}

func (r *routine) zeros(rows, columns int) tile {
	return newTile(rows, columns, func(int) *register { return r.do(zero) })
}

func several(n int, item func(i int) *register) (all []*register) {
	for i := range n {
		all = append(all, item(i))
	}
	return all
}

// rows points at some rows of a matrix, given the first and the parameter that has their stride.
func (r *routine) rows(n int, first *register, stride string) []*register {
	all := []*register{first}
	for step := r.do(parameter, stride); len(all) < n; {
		all = append(all, r.do(floatsPast, all[len(all)-1], step))
	}
	return all
}

// addTerm is the heart of a product: each row of a tile gains its own factor, a[i][k], times the same row of B.
func (r *routine) addTerm(sums tile, a []*register, k, b *register) {
	bRow := several(len(sums[0]), func(j int) *register { return r.do(load, at(b, j*r.bytes())) })
	for i, row := range sums {
		factor := r.do(loadFactor, address{base: a[i], index: k})
		for j, sum := range row {
			r.do(mulAddFactor, sum, bRow[j], factor)
		}
	}
}

// storeTile writes a tile to C or, with the parameter add, adds it times the parameter scale. Starting the sums at
// C instead would let the rounding grow with the length of the whole sum.
func (r *routine) storeTile(sums tile, c []*register) {
	each := func(do func(sum *register, place address)) {
		for i, row := range sums {
			for j, sum := range row {
				do(sum, at(c[i], j*r.bytes()))
			}
		}
	}
	r.unlessZero(r.do(flag, "add"), func() {
		scale := r.do(spreadInput, "scale")
		each(func(sum *register, place address) { r.do(scaleAddFrom, sum, scale, place) })
	})
	each(func(sum *register, place address) { r.do(store, sum, place) })
}

// claimAhead claims the lines that lie the parameter ahead beyond a tile of C.
func (r *routine) claimAhead(rows, vectors int, c *register) {
	ahead := r.do(parameter, "ahead")
	r.unlessZero(ahead, func() {
		r.do(increase, ahead, c)
		for _, row := range r.rows(rows, ahead, "cStride") {
			for offset := 0; offset < vectors*r.bytes(); offset += cacheLine {
				r.do(claim, row)
				r.do(increaseBy, row, cacheLine)
			}
		}
	})
}

// combineTile writes C[i] = Σₖ A[i,k] B[k], adding in the order of k whatever the tile's size.
func (g generator) combineTile(rows, vectors int) string {
	const signature = "(c, a, b *float32, cStride, aRowStep, aColStep, bStride, depth, strips, ahead int, scale float32, add bool)"
	return g.function(fmt.Sprintf("combine%dx%d", rows, vectors), signature, func(r *routine) {
		c, strip := r.do(parameter, "c"), r.do(parameter, "b")
		r.count("strips", func() {
			r.claimAhead(rows, vectors, c)
			sums, a, k := r.zeros(rows, vectors), r.rows(rows, r.do(parameter, "a"), "aRowStep"), r.do(setNumber, 0)
			b, bStride, aColStep := r.do(copyScalar, strip), r.stride("bStride"), r.do(parameter, "aColStep")
			r.count("depth", func() {
				r.do(prefetch, at(b, vectors*r.bytes())) // B's rows lie too far apart for the processor to foresee the next strip
				r.addTerm(sums, a, k, b)
				r.do(increase, k, aColStep)
				r.do(increase, b, bStride)
			})
			r.storeTile(sums, r.rows(rows, c, "cStride"))
			r.do(increaseBy, c, vectors*r.bytes())
			r.do(increaseBy, strip, vectors*r.bytes())
		})
	})
}

// gatherTile is combineTile with tables in place of strides. It returns its height and its name.
func (g generator) gatherTile(vectors int) string {
	const signature = "(c, a, b, start *float32, places, rows, taps *int32, bStride, depth, tiles int, scale float32, add bool)"
	rows := g.tallestTile(vectors, tallestGather)
	return fmt.Sprintf("{%d, %s}", rows, g.function(fmt.Sprintf("gather%dx%d", rows, vectors), signature, func(r *routine) {
		lookUp := func(matrix, table string) []*register {
			base, offsets := r.do(parameter, matrix), r.advance(table, 4*rows)
			return several(rows, func(i int) *register { return r.do(floatsPast, base, r.do(loadOffset, at(offsets, 4*(i-rows)))) })
		}
		r.repeat("tiles", whileNonzero, func() []any {
			start := r.do(parameter, "start")
			sums := newTile(rows, vectors, func(j int) *register { return r.do(load, at(start, j*r.bytes())) })
			a, b, bStride, taps := lookUp("a", "rows"), r.do(parameter, "b"), r.stride("bStride"), r.do(parameter, "taps")
			r.count("depth", func() {
				r.addTerm(sums, a, r.do(loadOffset, at(taps, 0)), b)
				r.do(increaseBy, taps, 4)
				r.do(increase, b, bStride)
			})
			r.storeTile(sums, lookUp("c", "places"))
			return []any{r.advance("tiles", -1)}
		})
	}))
}

// dotsTile writes C[i,j] = A[i] · B[j], adding the lanes in one order whatever the tile's size.
func (g generator) dotsTile(rows, columns int) string {
	return g.function(fmt.Sprintf("dots%dx%d", rows, columns), "(c, a, b *float32, cStride, stride, vectors int)", func(r *routine) {
		a, b := r.rows(rows, r.do(parameter, "a"), "stride"), r.rows(columns, r.do(parameter, "b"), "stride")
		sums, k := r.zeros(rows, columns), r.do(setNumber, 0)
		r.count("vectors", func() {
			aRows := several(rows, func(i int) *register { return r.do(loadNext, a[i], k) })
			for j := range columns {
				bRow := r.do(loadNext, b[j], k)
				for i := range rows {
					r.do(mulAddTo, sums[i][j], aRows[i], bRow)
				}
			}
			r.do(increaseBy, k, r.bytes())
		})
		for i, c := range r.rows(rows, r.do(parameter, "c"), "cStride") {
			four := r.do(totals, sums[i][0], sums[i][1%columns], sums[i][2%columns], sums[i][3%columns])
			if columns == dotColumns {
				r.do(storeFour, four, at(c, 0))
				continue
			}
			for j := range columns {
				r.do(storeLane, four, j, at(c, 4*j))
			}
		}
	})
}
