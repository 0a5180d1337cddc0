package main

import (
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

var (
	avx2 = x86(target{name: "AVX2", lanes: 8, vectors: numbered("Y", 16), sparseVectors: 13}, map[op]string{
		loadPart:  "VMASKMOVPS {m}, {b}, {to}",
		storePart: "VMASKMOVPS {c}, {b}, {m}",
		signBits:  "VMOVMSKPS {a}, {to}",
		totals:    totalsByQuarter + "VEXTRACTF128 $1, {to}, X{#u}; VADDPS X{#u}, X{#to}, X{#to}",
	})
	avx512 = x86(target{name: "AVX-512", lanes: 16, vectors: numbered("Z", 32), sparseVectors: 8}, map[op]string{
		loadPart:  "VPMOVD2M {b}, K1; VMOVUPS.Z {m}, K1, {to}",
		storePart: "VPMOVD2M {b}, K1; VMOVUPS {c}, K1, {m}",
		signBits:  "VPMOVD2M {a}, K1; KMOVW K1, {to}",
		totals: totalsByQuarter + "VEXTRACTF64X4 $1, {to}, Y{#u}; VADDPS Y{#u}, Y{#to}, Y{#to};" +
			"VEXTRACTF32X4 $1, Y{#to}, X{#u}; VADDPS X{#u}, X{#to}, X{#to}",
	})
)

// totalsByQuarter leaves the four totals of each 128 bits side by side there.
const totalsByQuarter = `VUNPCKLPS {b}, {a}, {t}; VUNPCKHPS {b}, {a}, {u}; VADDPS {u}, {t}, {t};
	VUNPCKLPS {d}, {c}, {u}; VUNPCKHPS {d}, {c}, {v}; VADDPS {v}, {u}, {u};
	VSHUFPS $0x44, {u}, {t}, {to}; VSHUFPS $0xee, {u}, {t}, {t}; VADDPS {t}, {to}, {to};`

func numbered(letter string, count int) (names []string) {
	for n := range count {
		names = append(names, fmt.Sprint(letter, n))
	}
	return names
}

// x86Registers are in the order of their codes.
var x86Registers = slices.Concat(strings.Fields("AX CX DX BX SP BP SI DI"), numbered("R", 16)[8:])

// x86 adds what AVX2 and AVX-512 spell alike.
func x86(t target, own map[op]string) *target {
	t.scalars, t.fewestZeros = slices.Concat(x86Registers[:4], x86Registers[6:]), 0.25
	t.indexed, t.encode = "({base})({index}*4)", encodePrefetchW
	t.spelling = map[op]string{
		parameter:     "MOVQ {name}, {to}",
		flag:          "MOVBQZX {name}, {to}",
		parameterAt:   "LEAQ {name}, {to}",
		setParameter:  "MOVQ {a}, {name}",
		loadWord:      "MOVQ {m}, {to}",
		loadOffset:    "MOVLQSX {m}, {to}",
		setNumber:     "MOVQ ${n}, {to}",
		copyScalar:    "MOVQ {a}, {to}",
		increase:      "ADDQ {b}, {a}",
		increaseBy:    "ADDQ ${n}, {a}",
		floatsPast:    "LEAQ ({a})({b}*4), {to}",
		multiply:      "IMULQ {b}, {a}",
		shiftLeftBy:   "SHLQ ${n}, {a}",
		shiftLeft:     "SHLXQ {b}, {a}, {a}",
		setBits:       "ORQ {b}, {a}",
		lowestBit:     "TZCNTQ {a}, {to}",
		dropLowestBit: "BLSRQ {a}, {a}",

		ifNonzero:    "TESTQ {a}, {a}; JZ {name}",
		ifAtLeast:    "CMPQ {a}, ${n}; JL {name}",
		endIf:        "{name}:",
		beginLoop:    "{name}:",
		whileNonzero: "TESTQ {a}, {a}; JNZ {name}",
		whileAtLeast: "CMPQ {a}, ${n}; JGE {name}",
		leave:        "VZEROUPPER; RET",

		prefetch:       "PREFETCHT0 {m}",
		prefetchFar:    "PREFETCHT1 {m}",
		claim:          "prefetchw {a}",
		flushDenormals: "VSTMXCSR (SP); MOVL (SP), {g}; ORL $0x8040, {g}; MOVL {g}, 4(SP); VLDMXCSR 4(SP)",
		keepDenormals:  "VLDMXCSR (SP)",

		load:         "VMOVUPS {m}, {to}",
		loadNext:     "VMOVUPS ({a})({b}*1), {to}",
		loadBytes:    "VPMOVZXBD {m}, {to}",
		loadFactor:   "VBROADCASTSS {m}, {to}",
		store:        "VMOVUPS {a}, {m}",
		storeFour:    "VMOVUPS X{#a}, {m}",
		storeLane:    "VEXTRACTPS ${n}, X{#a}, {m}",
		setResult:    "VMOVSS X{#a}, {name}",
		constant:     "VBROADCASTSS {name}<>(SB), {to}",
		spreadInput:  "VBROADCASTSS {name}, {to}",
		spread:       "VMOVQ {a}, X{#to}; VPBROADCASTD X{#to}, {to}",
		laneNumbers:  "VMOVUPS laneNumbers<>(SB), {to}",
		zero:         "VXORPS {to}, {to}, {to}",
		copyVector:   "VMOVAPS {a}, {to}",
		addTo:        "VADDPS {b}, {a}, {a}",
		mulAddTo:     "VFMADD231PS {c}, {b}, {a}",
		mulAddFactor: "VFMADD231PS {c}, {b}, {a}",
		mulAddFrom:   "VFMADD231PS {m}, {b}, {a}",
		scaleAddFrom: "VFMADD213PS {m}, {b}, {a}",
		mulAdd:       "VMOVAPS {a}, {to}; VFMADD213PS {c}, {b}, {to}",

		add:             "VADDPS {b}, {a}, {to}",
		subtract:        "VSUBPS {b}, {a}, {to}",
		times:           "VMULPS {b}, {a}, {to}",
		divide:          "VDIVPS {b}, {a}, {to}",
		larger:          "VMAXPS {b}, {a}, {to}",
		smaller:         "VMINPS {b}, {a}, {to}",
		squareRoot:      "VSQRTPS {a}, {to}",
		toFloat:         "VCVTDQ2PS {a}, {to}",
		addInts:         "VPADDD {b}, {a}, {to}",
		subtractInts:    "VPSUBD {b}, {a}, {to}",
		timesInts:       "VPMULLD {b}, {a}, {to}",
		and:             "VANDPS {b}, {a}, {to}",
		andNot:          "VANDNPS {a}, {b}, {to}",
		or:              "VORPS {b}, {a}, {to}",
		xor:             "VXORPS {b}, {a}, {to}",
		shiftUp:         "VPSLLD ${n}, {a}, {to}",
		shiftDown:       "VPSRLD ${n}, {a}, {to}",
		shiftDownSigned: "VPSRAD ${n}, {a}, {to}",
	}
	maps.Copy(t.spelling, own)
	return &t
}

// encodePrefetchW names the register in the index byte, the one form in which all are alike.
func encodePrefetchW(instruction string) string {
	number := slices.Index(x86Registers, strings.ToUpper(strings.TrimPrefix(instruction, "prefetchw ")))
	code := []byte{0x40 | byte(number>>3), 0x0f, 0x0d, 0x4c, 0x20 | byte(number&7), 0}
	decoded, err := x86asm.Decode(code, 64)
	if memory, _ := decoded.Args[0].(x86asm.Mem); err != nil || decoded.Op != x86asm.PREFETCHW || memory.Base != x86asm.RAX+x86asm.Reg(number) {
		log.Fatalf("%s is encoded as %v", instruction, decoded)
	}
	return fmt.Sprintf("LONG $0x%02x%02x%02x%02x; WORD $0x%02x%02x", code[3], code[2], code[1], code[0], code[5], code[4])
}
