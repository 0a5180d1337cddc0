package main

import (
	"fmt"
	"math"
	"strings"
)

// NEON has 32 registers of four floats. The first 24 hold a tile's sums, four to a row.
const (
	neonLanes, neonRows, neonVectors = 4, 6, 4
	firstOperand                     = neonRows * neonVectors
)

// neon collects the arm64 products as text, since avo knows only amd64.
type neon struct{ assembly, stubs strings.Builder }

func (n *neon) emit(format string, values ...any) {
	if !strings.HasSuffix(format, ":") {
		n.assembly.WriteString("\t")
	}
	fmt.Fprintf(&n.assembly, format+"\n", values...)
}

// begin starts a function whose parameters are all words, and loads them into R0 and on. Those named as a
// stride or a step are turned from floats into bytes.
func (n *neon) begin(name, signature string, extraBytes int, words ...string) {
	fmt.Fprintf(&n.stubs, "\nfunc %s%s\n", name, strings.TrimPrefix(signature, "func"))
	fmt.Fprintf(&n.assembly, "\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", name, 8*len(words)+extraBytes)
	for r, word := range words {
		n.emit("MOVD %s+%d(FP), R%d", word, 8*r, r)
		if strings.HasSuffix(word, "tride") || strings.HasSuffix(word, "Step") {
			n.emit("LSL $2, R%d", r)
		}
	}
}

// pointAtRows fills registers from first on with the addresses of some rows.
func (n *neon) pointAtRows(first, rows int, base, stride string) {
	n.emit("MOVD %s, R%d", base, first)
	for r := first + 1; r < first+rows; r++ {
		n.emit("ADD %s, R%d, R%d", stride, r-1, r)
	}
}

func (n *neon) zeroSums(rows int) {
	for v := range rows * neonVectors {
		n.emit("VEOR V%[1]d.B16, V%[1]d.B16, V%[1]d.B16", v)
	}
}

func vectors(first, count int) string {
	var names []string
	for v := range count {
		names = append(names, fmt.Sprintf("V%d.S4", first+v))
	}
	return "[" + strings.Join(names, ", ") + "]"
}

func (n *neon) combineTile(rows, width int) string {
	name := fmt.Sprintf("combine%dx%dNEON", rows, width)
	n.begin(name, combineSignature, 9, "c", "a", "b", "cStride", "aRowStep", "aColStep", "bStride", "depth", "strips")
	n.emit("MOVBU add+80(FP), R9")
	n.emit("strip:")
	n.pointAtRows(10, rows, "R1", "R4")
	n.pointAtRows(19, rows, "R0", "R3")
	n.zeroSums(rows)
	n.emit("MOVD R2, R25")
	n.emit("MOVD R7, R26")
	n.emit("term:")
	n.emit("VLD1.P (R25)(R6), %s", vectors(firstOperand, width))
	for i := range rows {
		factor := firstOperand + neonVectors + i%4
		n.emit("VLD1R.P (R%d)(R5), %s", 10+i, vectors(factor, 1))
		for j := range width {
			n.emit("VFMLA V%d.S4, V%d.S4, V%d.S4", factor, firstOperand+j, i*neonVectors+j)
		}
	}
	n.emit("SUB $1, R26")
	n.emit("CBNZ R26, term")
	n.emit("CBZ R9, write")
	const one = firstOperand + neonVectors // Go's assembler has no vector addition of floats
	n.emit("MOVW $%#x, R26", math.Float32bits(1))
	n.emit("VDUP R26, V%d.S4", one)
	for i := range rows {
		n.emit("VLD1 (R%d), %s", 19+i, vectors(firstOperand, width))
		for j := range width {
			n.emit("VFMLA V%d.S4, V%d.S4, V%d.S4", one, firstOperand+j, i*neonVectors+j)
		}
	}
	n.emit("write:")
	for i := range rows {
		n.emit("VST1 %s, (R%d)", vectors(i*neonVectors, width), 19+i)
	}
	n.emit("ADD $%d, R0", 16*width)
	n.emit("ADD $%d, R2", 16*width)
	n.emit("SUB $1, R8")
	n.emit("CBNZ R8, strip")
	n.emit("RET")
	return name
}

func (n *neon) dotsTile(rows, columns int) string {
	name := fmt.Sprintf("dots%dx%dNEON", rows, columns)
	n.begin(name, dotsSignature, 0, "c", "a", "b", "cStride", "stride", "vectors")
	n.pointAtRows(10, rows, "R1", "R4")
	n.pointAtRows(19, columns, "R2", "R4")
	n.zeroSums(rows)
	n.emit("term:")
	for j := range columns {
		n.emit("VLD1.P 16(R%d), %s", 19+j, vectors(firstOperand+j, 1))
	}
	for i := range rows {
		aRow := firstOperand + neonVectors + i%4
		n.emit("VLD1.P 16(R%d), %s", 10+i, vectors(aRow, 1))
		for j := range columns {
			n.emit("VFMLA V%d.S4, V%d.S4, V%d.S4", aRow, firstOperand+j, i*neonVectors+j)
		}
	}
	n.emit("SUB $1, R5")
	n.emit("CBNZ R5, term")
	for i := range rows {
		v := i * neonVectors
		n.addPairs(v, v, v+1)
		n.addPairs(v+2, v+2, v+3)
		n.addPairs(v, v, v+2)
		for j := range columns {
			n.emit("VMOV V%d.S[%d], R6", v, j)
			n.emit("MOVW R6, %d(R0)", 4*j)
		}
		n.emit("ADD R3, R0")
	}
	n.emit("RET")
	return name
}

// addPairs is FADDP on four floats, which Go's assembler has no name for.
func (n *neon) addPairs(to, a, b int) {
	n.emit("WORD $%#x // FADDP V%d.4S, V%d.4S, V%d.4S", 0x6e20d400|b<<16|a<<5|to, to, a, b)
}
