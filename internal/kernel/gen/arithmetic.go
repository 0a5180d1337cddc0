package main

import "math"

// Choices are made with sign bits, since the instruction sets compare in very different ways.

// apply does an operation on every copy of some values.
func (l *loop) apply(o op, values ...value) value {
	return l.each(func(i int) *register {
		var operands []any
		for _, v := range values {
			operands = append(operands, v[i])
		}
		return l.do(o, operands...)
	})
}

func (l *loop) shift(o op, a value, by int) value {
	return l.each(func(i int) *register { return l.do(o, a[i], by) })
}

func (l *loop) add(a, b value) value    { return l.apply(add, a, b) }
func (l *loop) sub(a, b value) value    { return l.apply(subtract, a, b) }
func (l *loop) mul(a, b value) value    { return l.apply(times, a, b) }
func (l *loop) div(a, b value) value    { return l.apply(divide, a, b) }
func (l *loop) and(a, b value) value    { return l.apply(and, a, b) }
func (l *loop) or(a, b value) value     { return l.apply(or, a, b) }
func (l *loop) xor(a, b value) value    { return l.apply(xor, a, b) }
func (l *loop) addInt(a, b value) value { return l.apply(addInts, a, b) }
func (l *loop) subInt(a, b value) value { return l.apply(subtractInts, a, b) }
func (l *loop) mulInt(a, b value) value { return l.apply(timesInts, a, b) }
func (l *loop) sqrt(a value) value      { return l.apply(squareRoot, a) }
func (l *loop) float(a value) value     { return l.apply(toFloat, a) }

// mulAdd returns a b + c.
func (l *loop) mulAdd(a, b, c value) value { return l.apply(mulAdd, a, b, c) }

// atLeast and atMost keep a NaN in a, so that a diverged model is noticed.
func (l *loop) atLeast(a value, limit float64) value { return l.apply(larger, l.number(limit), a) }
func (l *loop) atMost(a value, limit float64) value  { return l.apply(smaller, l.number(limit), a) }

// signs is all ones where a is negative, and zero elsewhere.
func (l *loop) signs(a value) value        { return l.shift(shiftDownSigned, a, 31) }
func (l *loop) less(a, b value) value      { return l.signs(l.sub(a, b)) }
func (l *loop) unless(mask, a value) value { return l.apply(andNot, a, mask) }

// polynomial returns Σ coefficient(k) xᵏ for k up to degree, by Horner's rule.
func (l *loop) polynomial(x value, degree int, coefficient func(k float64) float64) value {
	sum := l.number(coefficient(float64(degree)))
	for k := degree - 1; k >= 0; k-- {
		sum = l.mulAdd(sum, x, l.number(coefficient(float64(k))))
	}
	return sum
}

func factorial(k float64) float64 { return math.Gamma(k + 1) }

// exp writes x as n ln 2 + r, and puts n into the exponent of exp(r). It needs |x| < 80.
func (l *loop) exp(x value) value {
	const rounder = 3 << 22 // adding this leaves the nearest whole number in the low bits
	n := l.mulAdd(x, l.number(math.Log2E), l.number(rounder))
	r := l.mulAdd(l.sub(n, l.number(rounder)), l.number(-math.Ln2), x)
	power := l.polynomial(r, 6, func(k float64) float64 { return 1 / factorial(k) })
	return l.addInt(power, l.shift(shiftUp, n, 23))
}

// log writes x as 2ⁿ m with m near 1, and uses ln m = 2 artanh((m − 1) / (m + 1)).
func (l *loop) log(x value) value {
	n := l.shift(shiftDownSigned, l.subInt(x, l.number(math.Sqrt2/2)), 23)
	m := l.subInt(x, l.shift(shiftUp, n, 23))
	s := l.div(l.sub(m, l.number(1)), l.add(m, l.number(1)))
	series := l.polynomial(l.mul(s, s), 3, func(k float64) float64 { return 2 / (2*k + 1) })
	return l.mulAdd(s, series, l.mul(l.float(n), l.number(math.Ln2)))
}

// sin needs |x| ≤ π/2.
func (l *loop) sin(x value) value {
	return l.mul(x, l.polynomial(l.mul(x, x), 5, func(k float64) float64 {
		return math.Pow(-1, k) / factorial(2*k+1)
	}))
}
