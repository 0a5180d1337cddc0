package main

import "math"

// formulas mirrors the portable routines, which say what each one computes.
var formulas = []formula{
	{name: "sum", slices: "y, a, b", body: func(l *loop) {
		l.store("y", l.add(l.load("a"), l.load("b")))
	}},
	{name: "affine", slices: "y, x", rest: "scale, shift float32", body: func(l *loop) {
		l.store("y", l.mulAdd(l.load("x"), l.parameter("scale"), l.parameter("shift")))
	}},
	{name: "addScaled", slices: "y, x", rest: "scale float32", body: func(l *loop) {
		l.store("y", l.mulAdd(l.load("x"), l.parameter("scale"), l.load("y")))
	}},
	{name: "rotate", slices: "x, y", rest: "c, s float32", body: func(l *loop) {
		x, y, c, s := l.load("x"), l.load("y"), l.parameter("c"), l.parameter("s")
		l.store("x", l.mulAdd(x, c, l.mul(y, s)))
		l.store("y", l.sub(l.mul(y, c), l.mul(x, s)))
	}},
	{name: "relu", slices: "y, a", body: func(l *loop) {
		l.store("y", l.atLeast(l.load("a"), 0))
	}},
	{name: "reluSlope", slices: "d, y", body: func(l *loop) {
		l.store("d", l.and(l.load("d"), l.less(l.number(0), l.load("y"))))
	}},
	{name: "sigmoid", slices: "y, a", body: func(l *loop) {
		l.store("y", sigmoid(l))
	}},
	{name: "silu", slices: "y, a", body: func(l *loop) {
		l.store("y", l.mul(sigmoid(l), l.load("a")))
	}},
	{name: "siluSlope", slices: "d, a", body: func(l *loop) {
		s, one := sigmoid(l), l.number(1)
		l.store("d", l.mul(l.mul(s, l.mulAdd(l.sub(one, s), l.load("a"), one)), l.load("d")))
	}},
	{name: "sigmoidSlope", slices: "d, y", body: func(l *loop) {
		y := l.load("y")
		l.store("d", l.mul(l.load("d"), l.mul(y, l.sub(l.number(1), y))))
	}},
	{name: "difference", slices: "d, y, t", sums: true, body: func(l *loop) {
		d := l.sub(l.load("y"), l.load("t"))
		l.store("d", d)
		l.sum(l.mul(d, d))
	}},
	{name: "crossEntropy", slices: "a, t", sums: true, body: func(l *loop) {
		minusAbs := l.or(l.load("a"), l.bits(1<<31))
		smooth := l.log(l.add(l.exp(l.atLeast(minusAbs, -30)), l.number(1)))
		a := l.load("a")
		l.sum(l.add(smooth, l.sub(l.atLeast(a, 0), l.mul(l.load("t"), a))))
	}},
	{name: "sumSquares", slices: "x", sums: true, body: func(l *loop) {
		x := l.load("x")
		l.sum(l.mul(x, x))
	}},
	// Moments and decayed weights shrink towards zero for ever, and denormals are slow.
	{name: "descend", slices: "w, g", rest: "scale, decay, rate float32", flushes: true, body: func(l *loop) {
		step := l.mul(gradient(l), l.parameter("rate"))
		l.store("w", l.sub(l.load("w"), step))
	}},
	{name: "adam", slices: "w, g, m, v", rest: "scale, decay, rate, epsilon, pull1, pull2 float32", flushes: true, body: func(l *loop) {
		g := gradient(l)
		m := movingAverage(l, "m", g, "pull1")
		v := movingAverage(l, "v", l.mul(g, g), "pull2")
		step := l.div(l.mul(m, l.parameter("rate")), l.add(l.sqrt(v), l.parameter("epsilon")))
		l.store("w", l.sub(l.load("w"), step))
	}},
	{name: "gaussian", slices: "y, x", rest: "key0, key1 uint32, sigma float32", body: func(l *loop) {
		bits := hash(l)
		uniform := l.mulAdd(l.float(l.shift(shiftDown, bits, 1)), l.number(0x1p-31), l.number(0x1p-32))
		radius := l.sqrt(l.mul(l.log(uniform), l.number(-2)))
		angle := l.mul(l.float(l.mulInt(bits, l.bits(0x9e3779b9))), l.number(math.Pi*0x1p-32))
		l.store("y", l.mulAdd(l.mul(radius, l.sin(angle)), l.parameter("sigma"), l.load("x")))
	}},
	{name: "speckle", slices: "y, x", rest: "key0, key1 uint32, hit, white float32", body: func(l *loop) {
		uniform := l.mul(l.float(l.shift(shiftDown, hash(l), 8)), l.number(0x1p-24))
		kept := l.unless(l.less(uniform, l.parameter("hit")), l.load("x"))
		l.store("y", l.or(kept, l.and(l.less(uniform, l.parameter("white")), l.number(1))))
	}},
	{name: "fromBytes", slices: "y", rest: "x []byte", body: func(l *loop) {
		l.store("y", l.div(l.float(l.loadBytes("x")), l.number(255)))
	}},
}

func sigmoid(l *loop) value {
	e := l.exp(l.sub(l.number(0), l.atMost(l.atLeast(l.load("a"), -30), 30)))
	one := l.number(1)
	return l.div(one, l.add(one, e))
}

func gradient(l *loop) value {
	decay := l.mul(l.load("w"), l.parameter("decay"))
	return l.mulAdd(l.load("g"), l.parameter("scale"), decay)
}

func movingAverage(l *loop, slice string, latest value, pull string) value {
	old := l.load(slice)
	average := l.mulAdd(l.sub(latest, old), l.parameter(pull), old)
	l.store(slice, average)
	return average
}

func hash(l *loop) value {
	mix := func(x value) value {
		x = l.mulInt(l.xor(x, l.shift(shiftDown, x, 16)), l.bits(0x7feb352d))
		x = l.mulInt(l.xor(x, l.shift(shiftDown, x, 15)), l.bits(0x846ca68b))
		return l.xor(x, l.shift(shiftDown, x, 16))
	}
	return mix(l.xor(mix(l.addInt(l.index(), l.parameter("key0"))), l.parameter("key1")))
}

// prefetchLines is no formula, since it reads nothing.
func (g generator) prefetchLines() string {
	return g.function("prefetch", "(first *byte, lines int)", func(r *routine) {
		next := r.do(parameter, "first")
		r.count("lines", func() {
			r.do(prefetchFar, at(next, 0))
			r.do(increaseBy, next, cacheLine)
		})
	})
}
