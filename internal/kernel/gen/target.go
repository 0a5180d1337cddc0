package main

import "strings"

// target is an instruction set.
type target struct {
	name             string
	lanes            int
	vectors, scalars []string // the registers' names
	sparseVectors    int      // the widest strip of B whose 64 rows stay in the first-level cache
	fewestZeros      float64  // the share of A from which skipping them is faster

	// spelling has each operation's instructions, parted by ";". In them {to} is the result, {a} to {d} are
	// the registers given, {m} is an address, {n} a number and {name} a label, parameter or constant. {t}, {u} and {v} are
	// spare vectors, and {g} a spare scalar. {#a} is a register's number alone.
	spelling map[op]string
	// indexed spells base + 4 × index, with {base} and {index}.
	indexed string
	// encode gives the machine code of an instruction that Go's assembler lacks. Those are spelled in lower case,
	// as a disassembler prints them.
	encode func(instruction string) string
}

func (t *target) suffix() string { return strings.ReplaceAll(t.name, "-", "") }

func (t *target) bytes() int { return 4 * t.lanes }

// tallestTile is how many rows of sums fit the registers, beside a row of B and a factor.
func (t *target) tallestTile(vectors, most int) int { return min(most, (len(t.vectors)-1)/vectors-1) }

// widestTile is the converse.
func (t *target) widestTile(rows int) int { return min(4, (len(t.vectors)-1)/(rows+1)) }

// op is something that every target can do.
type op int

// These work on scalars: pointers, counts and bit masks.
const (
	parameter     op = iota // to = name
	flag                    // to = name, a bool
	parameterAt             // to = the address of name
	setParameter            // name = a
	loadWord                // to = the 64 bits at m
	loadOffset              // to = the int32 at m
	setNumber               // to = n
	copyScalar              // to = a
	increase                // a += b
	increaseBy              // a += n
	floatsPast              // to = a + 4 b
	multiply                // a *= b
	shiftLeftBy             // a <<= n
	shiftLeft               // a <<= b
	setBits                 // a |= b
	lowestBit               // to = the place of a's lowest set bit
	dropLowestBit           // a &= a − 1

	ifNonzero    // a, until the endIf of that name
	ifAtLeast    // a ≥ n
	endIf        // name
	beginLoop    // name
	whileNonzero // go back to the beginLoop of that name, if a is not 0
	whileAtLeast // or if a ≥ n
	leave        // return

	prefetch       // m, into the first-level cache
	prefetchFar    // m, into the second
	claim          // the line at a, for writing
	flushDenormals // from here on
	keepDenormals  // as the caller did

	firstVectorOp
)

// These give a vector, if they give anything, but for signBits.
const (
	load         op = firstVectorOp + iota // to = m
	loadNext                               // to = what is b bytes past a
	loadPart                               // to = the first a lanes at m, which are those set in the mask b, and zeros
	loadBytes                              // to = a byte from m for each lane, as integers
	loadFactor                             // to = the float at m, for mulAddFactor
	store                                  // m = a
	storePart                              // m = the first a lanes of c, with the mask b
	storeFour                              // m = the first four lanes of a
	storeLane                              // m = lane n of a, among those
	setResult                              // name = the first lane of a
	constant                               // to = name, in every lane
	spreadInput                            // to = the parameter name, in every lane
	spread                                 // to = the scalar a, in every lane
	laneNumbers                            // to = 0, 1, 2 …
	zero                                   // to = 0
	copyVector                             // to = a
	addTo                                  // a += b
	mulAddTo                               // a += b c
	mulAddFactor                           // a += b × the factor c
	mulAddFrom                             // a += m × the factor b
	scaleAddFrom                           // a = a b + m
	mulAdd                                 // to = a b + c
	totals                                 // to = the sums of the lanes of a, b, c and d, side by side
	signBits                               // to = a bit for each lane of a that is negative

	// The rest is to = f(a), f(a, b) or f(a, n), lane by lane.

	add
	subtract
	times
	divide
	larger  // NaN if b is
	smaller // likewise
	squareRoot
	toFloat
	addInts
	subtractInts
	timesInts
	and
	andNot // a &^ b
	or
	xor
	shiftUp
	shiftDown
	shiftDownSigned
)
