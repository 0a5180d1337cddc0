package main

import (
	"fmt"
	"math"
	"strings"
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
type value []*register

// loop is the state in which a formula's body is written out.
type loop struct {
	*routine
	copies     int
	done, left *register // counts of indexes
	next       map[string]*register
	mask       *register // in the last turn, the lanes that are inside the slices
	result     *register
}

func (g generator) elementwise(f formula) string {
	signature := fmt.Sprintf("(%s []float32, %s)", f.slices, f.rest)
	if f.sums {
		signature += " float32"
	} else if f.marks {
		signature += " uint64"
	}
	return g.function(f.name, signature, func(r *routine) {
		if f.flushes {
			r.do(flushDenormals)
			defer r.do(keepDenormals)
		}
		l := &loop{routine: r, done: r.do(setNumber, 0), next: map[string]*register{}}
		if f.sums {
			l.result = r.do(zero)
			defer func() { r.do(setResult, r.do(totals, l.result, l.result, l.result, l.result), "ret") }()
		} else if f.marks {
			l.result = r.do(setNumber, 0)
			defer r.do(setParameter, l.result, "ret")
		}
		l.run(strings.Split(f.slices, ", "), f.body)
	})
}

// run takes several vectors at a time, then one, and then what is left of one.
func (l *loop) run(slices []string, body func(l *loop)) {
	l.left = l.do(parameter, slices[0]+"_len")
	for _, slice := range slices {
		l.next[slice] = l.do(parameter, slice+"_base")
	}
	for _, l.copies = range []int{interleaved, 1} {
		enough := []any{l.left, l.copies * l.lanes}
		l.when(ifAtLeast, enough, func() {
			l.repeat("turn", whileAtLeast, func() []any {
				body(l)
				for _, slice := range slices {
					l.do(increaseBy, l.next[slice], l.copies*l.bytes())
				}
				l.do(increaseBy, l.done, l.copies*l.lanes)
				l.do(increaseBy, l.left, -l.copies*l.lanes)
				return enough
			})
		})
	}
	l.unlessZero(l.left, func() {
		l.mask = l.signs(l.subInt(l.shared(laneNumbers), l.shared(spread, l.left)))[0]
		body(l)
	})
}

// each builds a value from one register for each copy.
func (l *loop) each(item func(i int) *register) value { return several(l.copies, item) }

// shared builds a value whose copies are all one register.
func (l *loop) shared(o op, operands ...any) value {
	result := l.do(o, operands...)
	return l.each(func(int) *register { return result })
}

// index gives each lane its index in the slices.
func (l *loop) index() value {
	first := l.do(addInts, l.do(laneNumbers), l.do(spread, l.done))
	return l.each(func(i int) *register { return l.do(addInts, first, l.bits(uint32(i * l.lanes))[0]) })
}

func (l *loop) bits(pattern uint32) value {
	l.constants[pattern] = true
	return l.shared(constant, constantName(pattern))
}

func (l *loop) number(x float64) value { return l.bits(math.Float32bits(float32(x))) }

func (l *loop) parameter(name string) value { return l.shared(spreadInput, name) }

func (l *loop) load(slice string) value {
	if l.mask != nil {
		return l.shared(loadPart, l.left, l.mask, at(l.next[slice], 0))
	}
	return l.each(func(i int) *register { return l.do(load, at(l.next[slice], i*l.bytes())) })
}

// loadBytes has no form for part of a vector, so its callers must pass whole ones.
func (l *loop) loadBytes(slice string) value {
	next := l.do(parameter, slice+"_base")
	l.do(increase, next, l.done)
	return l.each(func(i int) *register { return l.do(loadBytes, at(next, i*l.lanes)) })
}

func (l *loop) store(slice string, v value) {
	for i := range v {
		if l.mask != nil {
			l.do(storePart, l.left, l.mask, v[i], at(l.next[slice], 0))
		} else {
			l.do(store, v[i], at(l.next[slice], i*l.bytes()))
		}
	}
}

func (l *loop) sum(v value) {
	if l.mask != nil {
		v = l.and(v, value{l.mask})
	}
	for _, other := range v[1:] {
		l.do(addTo, v[0], other)
	}
	l.do(addTo, l.result, v[0])
}

func (l *loop) mark(v value) {
	for i := range v {
		bits := l.do(signBits, v[i])
		l.do(shiftLeftBy, bits, i*l.lanes)
		l.do(shiftLeft, bits, l.done)
		l.do(setBits, l.result, bits)
	}
}
