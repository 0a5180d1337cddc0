package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sparseTiles generates the tiles that skip zeros, and returns their part of the table as Go source.
func (s isa) sparseTiles() string {
	return fmt.Sprintf("sparse: []sparseTile%snonzeros: %s,\n", grid(1, s.sparseVectors, s.sparseTile), s.elementwise(nonzeros))
}

// nonzeros has a bit for each of up to 64 values, which is set unless the value is zero.
var nonzeros = formula{name: "nonzeros", slices: "x", marks: true, body: func(l *loop) {
	l.mark(l.subInt(l.bits(0), l.and(l.load("x"), l.bits(1<<31-1))))
}}

// sparseTile writes one strip of C[i] = Σₖ A[i,k] B[k] a row at a time, over the k whose bits are set in
// the row's mask. It adds them in the same order as combineTile, and so gets the same sums.
func (s isa) sparseTile(_, vectors int) string {
	name := fmt.Sprintf("sparse%d%s", vectors, s.suffix)
	TEXT(name, NOSPLIT, "func(c, a, b *float32, cStride, aRowStep, aColStep, bStride, rows, ahead int, add bool, masks [64]uint64)")
	c, a, b, masks, rows := loadInt("c"), loadInt("a"), loadInt("b"), GP64(), loadInt("rows")
	LEAQ(address(Param("masks").Index(0)), masks)
	cStride, aRowStep, aColStep, bStride := loadStride("cStride"), loadStride("aRowStep"), loadStride("aColStep"), loadStride("bStride")

	nextStrip := GP64()
	LEAQ(Mem{Base: b, Disp: vectors * s.bytes()}, nextStrip)

	Label("row")
	for line := 0; line < vectors*s.bytes(); line += cacheLine { // a row of B for each row of C
		PREFETCHT1(Mem{Base: nextStrip, Disp: line})
	}
	ADDQ(bStride, nextStrip)
	tile, mask := s.newSums(1, vectors), GP64()
	s.claimAhead(tile, newCursor(c, cStride, 1))
	MOVQ(Mem{Base: masks}, mask)
	TESTQ(mask, mask)
	JNZ(LabelRef("term"))
	CMPB(address(Param("add")), U8(0))
	JE(LabelRef("write"))
	JMP(LabelRef("next"))

	Label("term")
	bRow, factor := GP64(), s.vector()
	TZCNTQ(mask, bRow)
	aOffset := copyOf(bRow)
	IMULQ(aColStep, aOffset)
	IMULQ(bStride, bRow)
	ADDQ(b, bRow)
	VBROADCASTSS(Mem{Base: a, Index: aOffset, Scale: 1}, factor)
	tile.each(func(_, j int, sum reg.VecVirtual) { VFMADD231PS(Mem{Base: bRow, Disp: j * s.bytes()}, factor, sum) })
	BLSRQ(mask, mask)
	JNZ(LabelRef("term"))

	s.store(tile, newCursor(c, cStride, 1))
	Label("next")
	ADDQ(cStride, c)
	ADDQ(aRowStep, a)
	ADDQ(U8(8), masks)
	DECQ(rows)
	JNZ(LabelRef("row"))
	VZEROUPPER()
	RET()
	return name
}
