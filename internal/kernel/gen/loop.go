package main

import (
	"fmt"
	"math"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// formula is a routine that treats each index of its slices alike.
type formula struct {
	name    string
	slices  string // the names of its float32 slices
	rest    string // its other parameters
	sums    bool   // it returns the total of what it gives to loop.sum
	marks   bool   // it returns the signs of what it gives to loop.mark, as bits
	flushes bool   // it treats denormals as zero
	body    func(l *loop)
}

// interleaved is how many vectors a loop works on at once, to fill the waits of a long formula.
const interleaved = 3

// value is a register for each of the vectors that a loop works on at once.
type value []reg.VecVirtual

// loop is the state in which a formula's body is written out.
type loop struct {
	isa
	copies int
	at     reg.Register // the first index of this turn
	bases  map[string]reg.Register
	mask   reg.VecVirtual // in the last turns, the lanes that are inside the slices
	total  reg.VecVirtual
	marks  reg.GPVirtual
}

var (
	laneNumbers Mem // 0, 1, …, 15
	constants   = map[uint32]Mem{}
)

func declareLaneTables() {
	laneNumbers = GLOBL("laneNumbers", RODATA|NOPTR)
	for i := range avx512.lanes {
		DATA(4*i, U32(i))
	}
}

func (s isa) elementwise(f formula) string {
	name := f.name + s.suffix
	signature := fmt.Sprintf("func(%s []float32, %s)", f.slices, f.rest)
	if f.sums {
		signature += " float32"
	} else if f.marks {
		signature += " uint64"
	}
	TEXT(name, NOSPLIT, signature)
	defer RET()
	if f.flushes {
		defer VLDMXCSR(flushDenormals())
	}

	l := &loop{isa: s, at: GP64(), bases: map[string]reg.Register{}}
	slices := strings.Split(f.slices, ", ")
	for _, slice := range slices {
		l.bases[slice] = Load(Param(slice).Base(), GP64())
	}
	left := Load(Param(slices[0]).Len(), GP64())
	XORQ(l.at, l.at)
	if f.sums {
		l.total = s.zero()
	} else if f.marks {
		l.marks = GP64()
		XORQ(l.marks, l.marks)
		defer Store(l.marks, ReturnIndex(0))
	}
	turn := func(label, next string, copies, needs int) {
		Label(label)
		CMPQ(left, U8(needs))
		JL(LabelRef(next))
		l.copies = copies
		if needs < s.lanes {
			l.mask = l.lanesBelow(left)
		}
		f.body(l)
		ADDQ(U8(copies*s.lanes), l.at)
		SUBQ(U8(copies*s.lanes), left)
		JMP(LabelRef(label))
	}
	turn("several", "one", interleaved, interleaved*s.lanes)
	turn("one", "part", 1, s.lanes)
	turn("part", "done", 1, 1)
	Label("done")
	if f.sums {
		VMOVSS(s.totals(l.total, l.total, l.total, l.total), address(ReturnIndex(0)))
	}
	VZEROUPPER()
	return name
}

// flushDenormals switches denormals off, and returns where the caller's flags are saved.
func flushDenormals() Mem {
	const flushAndReadAsZero = 0x8040
	saved, wanted, flags := AllocLocal(4), AllocLocal(4), GP32()
	VSTMXCSR(saved)
	MOVL(saved, flags)
	ORL(U32(flushAndReadAsZero), flags)
	MOVL(flags, wanted)
	VLDMXCSR(wanted)
	return saved
}

func (l *loop) lanesBelow(count reg.Register) reg.VecVirtual {
	return l.signs(l.subInt(l.laneNumbers(), l.spread(count)))[0]
}

// each builds a value from one new register for each copy.
func (l *loop) each(fill func(i int, to reg.VecVirtual)) value {
	v := make(value, l.copies)
	for i := range v {
		v[i] = l.vector()
		fill(i, v[i])
	}
	return v
}

// shared builds a value whose copies are all one register.
func (l *loop) shared(fill func(to reg.VecVirtual)) value {
	register := l.vector()
	fill(register)
	v := make(value, l.copies)
	for i := range v {
		v[i] = register
	}
	return v
}

func (l *loop) spread(r reg.Register) value {
	return l.shared(func(to reg.VecVirtual) {
		VMOVQ(r, to.AsX())
		VPBROADCASTD(to.AsX(), to)
	})
}

func (l *loop) laneNumbers() value {
	return l.shared(func(to reg.VecVirtual) { VMOVUPS(laneNumbers, to) })
}

// index gives each lane its index in the slices.
func (l *loop) index() value {
	first := l.addInt(l.laneNumbers(), l.spread(l.at))
	return l.each(func(i int, to reg.VecVirtual) { VPADDD(l.bits(uint32(i * l.lanes))[0], first[i], to) })
}

func (l *loop) bits(pattern uint32) value {
	if _, ok := constants[pattern]; !ok {
		constants[pattern] = ConstData(fmt.Sprintf("x%08x", pattern), U32(pattern))
	}
	return l.shared(func(to reg.VecVirtual) { VBROADCASTSS(constants[pattern], to) })
}

func (l *loop) number(x float64) value { return l.bits(math.Float32bits(float32(x))) }

func (l *loop) parameter(name string) value {
	return l.shared(func(to reg.VecVirtual) { VBROADCASTSS(address(Param(name)), to) })
}

func (l *loop) place(slice string, i int) Mem {
	return Mem{Base: l.bases[slice], Index: l.at, Scale: 4, Disp: i * l.bytes()}
}

func (l *loop) load(slice string) value {
	return l.each(func(i int, to reg.VecVirtual) {
		if l.mask != nil {
			l.maskedLoad(l.place(slice, i), l.mask, to)
		} else {
			VMOVUPS(l.place(slice, i), to)
		}
	})
}

// loadBytes has no masked form, so its callers must pass whole vectors.
func (l *loop) loadBytes(slice string) value {
	base := Load(Param(slice).Base(), GP64())
	return l.each(func(i int, to reg.VecVirtual) {
		VPMOVZXBD(Mem{Base: base, Index: l.at, Scale: 1, Disp: i * l.lanes}, to)
	})
}

func (l *loop) store(slice string, v value) {
	for i := range v {
		if l.mask != nil {
			l.maskedStore(v[i], l.mask, l.place(slice, i))
		} else {
			VMOVUPS(v[i], l.place(slice, i))
		}
	}
}

func (l *loop) sum(v value) {
	if l.mask != nil {
		v = l.and(v, value{l.mask})
	}
	for _, other := range v[1:] {
		VADDPS(other, v[0], v[0])
	}
	VADDPS(v[0], l.total, l.total)
}

func (l *loop) mark(v value) {
	for i := range v {
		bits := l.signBits(v[i])
		SHLQ(U8(i*l.lanes), bits)
		SHLXQ(l.at, bits, bits)
		ORQ(bits, l.marks)
	}
}
