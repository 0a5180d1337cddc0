package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Every instruction here is spelled the same in AVX2 and AVX-512. Comparisons are not, so choices
// are made with sign bits.

type instruction func(...Op)

func (l *loop) unary(op instruction, a value) value {
	return l.each(func(i int, to reg.VecVirtual) { op(a[i], to) })
}

func (l *loop) binary(op instruction, a, b value) value {
	return l.each(func(i int, to reg.VecVirtual) { op(b[i], a[i], to) })
}

func (l *loop) shift(op instruction, a value, by int) value {
	return l.each(func(i int, to reg.VecVirtual) { op(U8(by), a[i], to) })
}

func (l *loop) add(a, b value) value    { return l.binary(VADDPS, a, b) }
func (l *loop) sub(a, b value) value    { return l.binary(VSUBPS, a, b) }
func (l *loop) mul(a, b value) value    { return l.binary(VMULPS, a, b) }
func (l *loop) div(a, b value) value    { return l.binary(VDIVPS, a, b) }
func (l *loop) and(a, b value) value    { return l.binary(VANDPS, a, b) }
func (l *loop) or(a, b value) value     { return l.binary(VORPS, a, b) }
func (l *loop) xor(a, b value) value    { return l.binary(VXORPS, a, b) }
func (l *loop) addInt(a, b value) value { return l.binary(VPADDD, a, b) }
func (l *loop) subInt(a, b value) value { return l.binary(VPSUBD, a, b) }
func (l *loop) mulInt(a, b value) value { return l.binary(VPMULLD, a, b) }
func (l *loop) sqrt(a value) value      { return l.unary(VSQRTPS, a) }
func (l *loop) float(a value) value     { return l.unary(VCVTDQ2PS, a) }

// atLeast and atMost keep a NaN in a, so that a diverged model is noticed.
func (l *loop) atLeast(a value, limit float64) value { return l.binary(VMAXPS, l.number(limit), a) }
func (l *loop) atMost(a value, limit float64) value  { return l.binary(VMINPS, l.number(limit), a) }

// signs is all ones where a is negative, and zero elsewhere.
func (l *loop) signs(a value) value        { return l.shift(VPSRAD, a, 31) }
func (l *loop) less(a, b value) value      { return l.signs(l.sub(a, b)) }
func (l *loop) unless(mask, a value) value { return l.binary(VANDNPS, mask, a) }

// mulAdd returns a b + c.
func (l *loop) mulAdd(a, b, c value) value {
	return l.each(func(i int, to reg.VecVirtual) {
		VMOVAPS(c[i], to)
		VFMADD231PS(a[i], b[i], to)
	})
}

// polynomial returns Σ coefficient(k) xᵏ for k up to degree, by Horner's rule.
func (l *loop) polynomial(x value, degree int, coefficient func(k float64) float64) value {
	sum := l.unary(VMOVAPS, l.number(coefficient(float64(degree))))
	for k := degree - 1; k >= 0; k-- {
		next := l.number(coefficient(float64(k)))
		for i := range sum {
			VFMADD213PS(next[i], x[i], sum[i])
		}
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
	return l.addInt(power, l.shift(VPSLLD, n, 23))
}

// log writes x as 2ⁿ m with m near 1, and uses ln m = 2 artanh((m − 1) / (m + 1)).
func (l *loop) log(x value) value {
	n := l.shift(VPSRAD, l.subInt(x, l.number(math.Sqrt2/2)), 23)
	m := l.subInt(x, l.shift(VPSLLD, n, 23))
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
