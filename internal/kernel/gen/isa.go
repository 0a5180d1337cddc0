package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa holds all that differs between the two instruction sets.
type isa struct {
	name, suffix   string
	lanes          int
	combineVectors int // the width of the largest tiles whose sums fit the registers
	dotRows        int
	sparseVectors  int // the widest strip of B whose 64 rows stay in the first-level cache
}

var (
	avx2   = isa{name: "AVX2", suffix: "AVX2", lanes: 8, combineVectors: 2, dotRows: 3, sparseVectors: 13}
	avx512 = isa{name: "AVX-512", suffix: "AVX512", lanes: 16, combineVectors: 4, dotRows: 6, sparseVectors: 8}
)

func (s isa) bytes() int { return 4 * s.lanes }

func (s isa) vector() reg.VecVirtual {
	if s == avx512 {
		return ZMM()
	}
	return YMM()
}

func (s isa) zero() reg.VecVirtual {
	v := s.vector()
	VXORPS(v, v, v)
	return v
}

// fold adds up the 128-bit parts of v, and destroys it.
func (s isa) fold(v reg.VecVirtual) reg.Register {
	upper := s.vector()
	if s == avx512 {
		VEXTRACTF64X4(U8(1), v, upper.AsY())
		VADDPS(upper.AsY(), v.AsY(), v.AsY())
		VEXTRACTF32X4(U8(1), v.AsY(), upper.AsX())
	} else {
		VEXTRACTF128(U8(1), v, upper.AsX())
	}
	VADDPS(upper.AsX(), v.AsX(), v.AsX())
	return v.AsX()
}

// maskedLoad reads the lanes that are set in mask, and zeroes the others.
func (s isa) maskedLoad(from Mem, mask, to reg.VecVirtual) {
	if s == avx512 {
		VMOVUPS_Z(from, opmask(mask), to)
	} else {
		VMASKMOVPS(from, mask, to)
	}
}

func (s isa) maskedStore(from, mask reg.VecVirtual, to Mem) {
	if s == avx512 {
		VMOVUPS(from, opmask(mask), to)
	} else {
		VMASKMOVPS(from, mask, to)
	}
}

// signBits returns the sign of each lane as one bit.
func (s isa) signBits(v reg.VecVirtual) reg.GPVirtual {
	bits := GP64()
	if s == avx512 {
		KMOVW(opmask(v), bits.As32())
	} else {
		VMOVMSKPS(v, bits.As32())
	}
	return bits
}

func opmask(mask reg.VecVirtual) reg.Register {
	VPMOVD2M(mask, reg.K1)
	return reg.K1
}

// claim starts to fetch a cache line for writing. It is PREFETCHW, which Go's assembler has no name for.
func claim(line Mem, offset reg.Register) {
	LEAQ(line, reg.RAX)
	ADDQ(offset, reg.RAX)
	Instruction(&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(0x00480d0f)}, Inputs: []Op{reg.RAX}})
}

func loadInt(name string) reg.Register {
	return Load(Param(name), GP64())
}

// loadStride reads a count of floats as a count of bytes.
func loadStride(name string) reg.Register {
	r := loadInt(name)
	SHLQ(U8(2), r)
	return r
}

func copyOf(r reg.Register) reg.Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

// address returns where a parameter or a result lies on the stack.
func address(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}
