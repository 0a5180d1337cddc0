package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	combineRows = 6
	dotColumns  = 4
	cacheLine   = 64

	combineSignature = "func(c, a, b *float32, cStride, aRowStep, aColStep, bStride, depth, strips, ahead int, add bool)"
	dotsSignature    = "func(c, a, b *float32, cStride, stride, vectors int)"
)

// cursor walks along up to six rows at once, with one register for every three.
type cursor struct {
	bases  []reg.Register
	stride reg.Register
}

func newCursor(first, stride reg.Register, rows int) cursor {
	c := cursor{bases: []reg.Register{first}, stride: stride}
	if rows > 3 {
		fourth := GP64()
		LEAQ(Mem{Base: first, Index: stride, Scale: 2}, fourth)
		ADDQ(stride, fourth)
		c.bases = append(c.bases, fourth)
	}
	return c
}

func (c cursor) row(i int) Mem {
	if i%3 == 0 {
		return Mem{Base: c.bases[i/3]}
	}
	return Mem{Base: c.bases[i/3], Index: c.stride, Scale: uint8(i % 3)}
}

func (c cursor) advance(by Op) {
	for _, base := range c.bases {
		ADDQ(by, base)
	}
}

// sums is a tile of registers that start at zero.
type sums [][]reg.VecVirtual

func (s isa) newSums(rows, columns int) sums {
	tile := make(sums, rows)
	for i := range tile {
		for range columns {
			tile[i] = append(tile[i], s.zero())
		}
	}
	return tile
}

func (t sums) each(do func(i, j int, sum reg.VecVirtual)) {
	for i, row := range t {
		for j, sum := range row {
			do(i, j, sum)
		}
	}
}

// claimAhead claims the lines that lie the parameter ahead beyond a tile of C.
func (s isa) claimAhead(tile sums, c cursor) {
	ahead := loadInt("ahead")
	TESTQ(ahead, ahead)
	JZ(LabelRef("claimed"))
	defer Label("claimed")
	tile.each(func(i, j int, _ reg.VecVirtual) {
		if j*s.bytes()%cacheLine == 0 {
			claim(c.row(i).Offset(j*s.bytes()), ahead)
		}
	})
}

// store writes a tile to C or, with the parameter add, adds it. Starting the sums at C instead would let the
// rounding grow with the length of the whole sum.
func (s isa) store(tile sums, c cursor) {
	CMPB(address(Param("add")), U8(0))
	JE(LabelRef("write"))
	tile.each(func(i, j int, sum reg.VecVirtual) { VADDPS(c.row(i).Offset(j*s.bytes()), sum, sum) })
	Label("write")
	tile.each(func(i, j int, sum reg.VecVirtual) { VMOVUPS(sum, c.row(i).Offset(j*s.bytes())) })
}

// combineTile writes C[i] = Σₖ A[i,k] B[k], adding in the order of k whatever the tile's size.
func (s isa) combineTile(rows, vectors int) string {
	name := fmt.Sprintf("combine%dx%d%s", rows, vectors, s.suffix)
	TEXT(name, NOSPLIT, combineSignature)
	c := newCursor(loadInt("c"), loadStride("cStride"), rows)
	aRowStep, aColStep, bStride := loadStride("aRowStep"), loadStride("aColStep"), loadStride("bStride")
	bStrip, strips := loadInt("b"), loadInt("strips")

	Label("strip")
	tile := s.newSums(rows, vectors)
	s.claimAhead(tile, c)
	a, b, depth := newCursor(loadInt("a"), aRowStep, rows), copyOf(bStrip), loadInt("depth")
	Label("term")
	bRow := make([]reg.VecVirtual, vectors)
	for j := range bRow {
		bRow[j] = s.vector()
		VMOVUPS(Mem{Base: b, Disp: j * s.bytes()}, bRow[j])
	}
	// B's rows lie too far apart for the processor to foresee the next strip.
	PREFETCHT0(Mem{Base: b, Disp: vectors * s.bytes()})
	for i := range rows {
		factor := s.vector()
		VBROADCASTSS(a.row(i), factor)
		for j := range bRow {
			VFMADD231PS(factor, bRow[j], tile[i][j])
		}
	}
	a.advance(aColStep)
	ADDQ(bStride, b)
	DECQ(depth)
	JNZ(LabelRef("term"))

	s.store(tile, c)
	c.advance(U32(vectors * s.bytes()))
	ADDQ(U32(vectors*s.bytes()), bStrip)
	DECQ(strips)
	JNZ(LabelRef("strip"))
	VZEROUPPER()
	RET()
	return name
}

// dotsTile writes C[i,j] = A[i] · B[j], adding the lanes in one order whatever the tile's size.
func (s isa) dotsTile(rows, columns int) string {
	name := fmt.Sprintf("dots%dx%d%s", rows, columns, s.suffix)
	TEXT(name, NOSPLIT, dotsSignature)
	stride, vectors := loadStride("stride"), loadInt("vectors")
	a, b := newCursor(loadInt("a"), stride, rows), newCursor(loadInt("b"), stride, columns)
	tile := s.newSums(rows, columns)

	Label("term")
	aRows := make([]reg.VecVirtual, rows)
	for i := range aRows {
		aRows[i] = s.vector()
		VMOVUPS(a.row(i), aRows[i])
	}
	for j := range columns {
		bRow := s.vector()
		VMOVUPS(b.row(j), bRow)
		for i := range aRows {
			VFMADD231PS(bRow, aRows[i], tile[i][j])
		}
	}
	a.advance(U8(s.bytes()))
	b.advance(U8(s.bytes()))
	DECQ(vectors)
	JNZ(LabelRef("term"))

	c := newCursor(loadInt("c"), loadStride("cStride"), rows)
	for i, row := range tile {
		totals := s.totals(row[0], row[1%columns], row[2%columns], row[3%columns])
		if columns == dotColumns {
			VMOVUPS(totals, c.row(i))
			continue
		}
		for j := range columns {
			VEXTRACTPS(U8(j), totals, c.row(i).Offset(4*j))
		}
	}
	VZEROUPPER()
	RET()
	return name
}

// totals returns the sums of the lanes of a, b, c and d, side by side in 128 bits.
func (s isa) totals(a, b, c, d reg.VecVirtual) reg.Register {
	interleave := func(x, y reg.VecVirtual) reg.VecVirtual {
		low, high := s.vector(), s.vector()
		VUNPCKLPS(y, x, low)
		VUNPCKHPS(y, x, high)
		VADDPS(high, low, low)
		return low
	}
	ab, cd := interleave(a, b), interleave(c, d)
	low, high := s.vector(), s.vector()
	VSHUFPS(U8(0x44), cd, ab, low)
	VSHUFPS(U8(0xee), cd, ab, high)
	VADDPS(high, low, low)
	return s.fold(low)
}
