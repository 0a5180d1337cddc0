package main

import (
	"encoding/binary"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
)

// Arm cores multiply faster than they load, so skipping zeros pays later than on x86. Denormals do not slow them.
var neon = &target{
	name: "NEON", lanes: 4, sparseVectors: 16, fewestZeros: 0.5,
	vectors: numbered("V", 32), scalars: slices.Delete(numbered("R", 27), 18, 19),
	indexed: "({base})({index}<<2)", encode: encodeNEON,
	spelling: map[op]string{
		parameter:     "MOVD {name}, {to}",
		flag:          "MOVBU {name}, {to}",
		parameterAt:   "MOVD ${name}, {to}",
		setParameter:  "MOVD {a}, {name}",
		loadWord:      "MOVD {m}, {to}",
		loadOffset:    "MOVW {m}, {to}",
		setNumber:     "MOVD ${n}, {to}",
		copyScalar:    "MOVD {a}, {to}",
		increase:      "ADD {b}, {a}",
		increaseBy:    "ADD ${n}, {a}",
		floatsPast:    "ADD {b}<<2, {a}, {to}",
		multiply:      "MUL {b}, {a}",
		shiftLeftBy:   "LSL ${n}, {a}",
		shiftLeft:     "LSL {b}, {a}",
		setBits:       "ORR {b}, {a}",
		lowestBit:     "RBIT {a}, {to}; CLZ {to}, {to}",
		dropLowestBit: "SUB $1, {a}, {g}; AND {g}, {a}",

		ifNonzero:    "CBZ {a}, {name}",
		ifAtLeast:    "CMP ${n}, {a}; BLT {name}",
		endIf:        "{name}:",
		beginLoop:    "{name}:",
		whileNonzero: "CBNZ {a}, {name}",
		whileAtLeast: "CMP ${n}, {a}; BGE {name}",
		leave:        "RET",

		prefetch:       "PRFM {m}, PLDL1KEEP",
		prefetchFar:    "PRFM {m}, PLDL2KEEP",
		claim:          "PRFM ({a}), PSTL1KEEP",
		flushDenormals: "",
		keepDenormals:  "",

		load:     "FMOVQ {m}, F{#to}",
		loadNext: "ldr q{#to}, [x{#a},x{#b}]",
		loadPart: `MOVD ${m}, {g}; FMOVS ({g}), F{#to}; TBZ $1, {a}, 5(PC); FMOVD ({g}), F{#to};
			TBZ $0, {a}, 3(PC); ADD $8, {g}; VLD1 ({g}), {to}.S[2]`,
		loadBytes:  "FMOVS {m}, F{#to}; VUXTL {to}.B8, {to}.H8; VUXTL {to}.H4, {to}.S4",
		loadFactor: "FMOVS {m}, F{#to}",
		store:      "FMOVQ F{#a}, {m}",
		storePart: `MOVD ${m}, {g}; FMOVS F{#c}, ({g}); TBZ $1, {a}, 5(PC); FMOVD F{#c}, ({g});
			TBZ $0, {a}, 3(PC); ADD $8, {g}; VST1 {c}.S[2], ({g})`,
		storeFour:    "FMOVQ F{#a}, {m}",
		storeLane:    "VMOV {a}.S[{n}], {g}; MOVW {g}, {m}",
		setResult:    "FMOVS F{#a}, {name}",
		constant:     "MOVD ${name}<>(SB), {g}; FMOVQ ({g}), F{#to}",
		spreadInput:  "FMOVS {name}, F{#to}; VDUP {to}.S[0], {to}.S4",
		spread:       "VDUP {a}, {to}.S4",
		laneNumbers:  "MOVD $laneNumbers<>(SB), {g}; FMOVQ ({g}), F{#to}",
		zero:         "VMOVI $0, {to}.B16",
		copyVector:   "VMOV {a}.B16, {to}.B16",
		addTo:        "fadd {a}.4s, {a}.4s, {b}.4s",
		mulAddTo:     "VFMLA {c}.S4, {b}.S4, {a}.S4",
		mulAddFactor: "fmla {a}.4s, {b}.4s, {c}.s[0]",
		mulAddFrom:   "FMOVQ {m}, F{#t}; fmla {a}.4s, {t}.4s, {b}.s[0]",
		scaleAddFrom: "FMOVQ {m}, F{#t}; VFMLA {a}.S4, {b}.S4, {t}.S4; VMOV {t}.B16, {a}.B16",
		mulAdd:       "VMOV {c}.B16, {to}.B16; VFMLA {a}.S4, {b}.S4, {to}.S4",
		totals:       "faddp {t}.4s, {a}.4s, {b}.4s; faddp {u}.4s, {c}.4s, {d}.4s; faddp {to}.4s, {t}.4s, {u}.4s",
		signBits: `sshr {t}.4s, {a}.4s, #31; MOVD $laneBits<>(SB), {g}; FMOVQ ({g}), F{#u}; VAND {u}.B16, {t}.B16, {t}.B16;
			VADDV {t}.S4, {t}; VMOV {t}.S[0], {to}`,

		add:             "fadd {to}.4s, {a}.4s, {b}.4s",
		subtract:        "fsub {to}.4s, {a}.4s, {b}.4s",
		times:           "fmul {to}.4s, {a}.4s, {b}.4s",
		divide:          "fdiv {to}.4s, {a}.4s, {b}.4s",
		larger:          "fmax {to}.4s, {a}.4s, {b}.4s",
		smaller:         "fmin {to}.4s, {a}.4s, {b}.4s",
		squareRoot:      "fsqrt {to}.4s, {a}.4s",
		toFloat:         "scvtf {to}.4s, {a}.4s",
		addInts:         "VADD {b}.S4, {a}.S4, {to}.S4",
		subtractInts:    "VSUB {b}.S4, {a}.S4, {to}.S4",
		timesInts:       "mul {to}.4s, {a}.4s, {b}.4s",
		and:             "VAND {b}.B16, {a}.B16, {to}.B16",
		andNot:          "bic {to}.16b, {a}.16b, {b}.16b",
		or:              "VORR {b}.B16, {a}.B16, {to}.B16",
		xor:             "VEOR {b}.B16, {a}.B16, {to}.B16",
		shiftUp:         "VSHL ${n}, {a}.S4, {to}.S4",
		shiftDown:       "VUSHR ${n}, {a}.S4, {to}.S4",
		shiftDownSigned: "sshr {to}.4s, {a}.4s, #{n}",
	},
}

// neonCodes are the instructions with all their registers 0, from the Arm Architecture Reference Manual.
var neonCodes = map[string]uint32{
	"fadd": 0x4e20d400, "fsub": 0x4ea0d400, "fmul": 0x6e20dc00, "fdiv": 0x6e20fc00, "fmax": 0x4e20f400, "fmin": 0x4ea0f400,
	"faddp": 0x6e20d400, "fmla": 0x4f801000, "fsqrt": 0x6ea1f800, "scvtf": 0x4e21d800,
	"mul": 0x4ea09c00, "bic": 0x4e601c00, "sshr": 0x4f000400, "ldr": 0x3ce06800,
}

var neonOperand = regexp.MustCompile(`[ \[,]([vqx#])(\d+)`)

// encodeNEON puts up to three operands into their usual bits, and has a disassembler read the result back.
func encodeNEON(instruction string) string {
	code := neonCodes[strings.Fields(instruction)[0]]
	for i, operand := range neonOperand.FindAllStringSubmatch(instruction, -1) {
		number, _ := strconv.Atoi(operand[2])
		if operand[1] == "#" { // a shift to the right counts down from twice a lane's bits
			number = 64 - number
		}
		code |= uint32(number) << []int{0, 5, 16}[i]
	}
	decoded, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, code))
	if err != nil || arm64asm.GNUSyntax(decoded) != instruction {
		log.Fatalf("%s is encoded as %s", instruction, arm64asm.GNUSyntax(decoded))
	}
	return fmt.Sprintf("WORD $%#08x", code)
}
