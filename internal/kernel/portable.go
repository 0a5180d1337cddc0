package kernel

import (
	"math"

	"gonum.org/v1/gonum/blas/gonum"
)

var blas gonum.Implementation

// portable runs anywhere, and is the reference that the assembly is tested against. It multiplies
// row by row because gonum's Sgemm starts goroutines and allocates.
var portable = routines{
	name: "portable", lanes: 1, widestGather: len(zeros),

	gather: (*gathered).portable,

	combine: func(c Matrix, a factors, b Matrix, add bool) {
		for i := range c.Rows {
			if !add {
				clear(c.Row(i))
			}
			for k := range b.Rows {
				blas.Saxpy(c.Cols, a.scale*a.data[i*a.rowStep+k*a.colStep], b.Row(k), 1, c.Row(i), 1)
			}
		}
	},
	dots: func(c, a, b Matrix) {
		for j := range b.Rows {
			for i := range a.Rows {
				c.Row(i)[j] = blas.Sdot(a.Cols, a.Row(i), 1, b.Row(j), 1)
			}
		}
	},

	sum: func(y, a, b []float32) {
		for i := range y {
			y[i] = a[i] + b[i]
		}
	},
	affine: func(y, x []float32, scale, shift float32) {
		for i := range y {
			y[i] = scale*x[i] + shift
		}
	},
	addScaled: func(y, x []float32, scale float32) { blas.Saxpy(len(y), scale, x, 1, y, 1) },
	rotate:    func(x, y []float32, c, s float32) { blas.Srot(len(x), x, 1, y, 1, c, s) },
	relu: func(y, a []float32) {
		for i := range y {
			y[i] = max(0, a[i])
		}
	},
	reluSlope: func(d, y []float32) {
		for i := range d {
			if y[i] <= 0 {
				d[i] = 0
			}
		}
	},
	sigmoid: func(y, a []float32) {
		for i := range y {
			y[i] = sigmoid(a[i])
		}
	},
	silu: func(y, a []float32) {
		for i := range y {
			y[i] = a[i] * sigmoid(a[i])
		}
	},
	siluSlope: func(d, a []float32) {
		for i := range d {
			s := sigmoid(a[i])
			d[i] *= s * (1 + a[i]*(1-s))
		}
	},
	sigmoidSlope: func(d, y []float32) {
		for i := range d {
			d[i] *= y[i] * (1 - y[i])
		}
	},
	difference: func(d, y, t []float32) (sum float32) {
		for i := range d {
			d[i] = y[i] - t[i]
			sum += d[i] * d[i]
		}
		return sum
	},
	crossEntropy: func(a, t []float32) float32 {
		sum := 0.0
		for i := range a {
			logit := float64(a[i])
			sum += max(0, logit) - float64(t[i])*logit + math.Log1p(math.Exp(-math.Abs(logit)))
		}
		return float32(sum)
	},
	sumSquares: func(x []float32) float32 {
		return float32(blas.Dsdot(len(x), x, 1, x, 1))
	},
	descend: func(w, g []float32, scale, decay, rate float32) {
		for i := range w {
			w[i] -= rate * (scale*g[i] + decay*w[i])
		}
	},
	adam: func(w, g, m, v []float32, scale, decay, rate, epsilon, pull1, pull2 float32) {
		for i := range w {
			gradient := scale*g[i] + decay*w[i]
			m[i] += pull1 * (gradient - m[i])
			v[i] += pull2 * (gradient*gradient - v[i])
			w[i] -= rate * m[i] / (float32(math.Sqrt(float64(v[i]))) + epsilon)
		}
	},
	// Box and Muller's transform. Multiplying by 2³²/φ pairs each radius with an angle so that the
	// pairs form a Fibonacci lattice, which covers the square evenly.
	gaussian: func(y, x []float32, key0, key1 uint32, sigma float32) {
		for i := range y {
			bits := hash(uint32(i), key0, key1)
			uniform := (float32(bits>>1) + 0.5) / (1 << 31)
			radius := math.Sqrt(-2 * math.Log(float64(uniform)))
			angle := float64(int32(bits*0x9e3779b9)) * (math.Pi / (1 << 32))
			y[i] = x[i] + sigma*float32(radius*math.Sin(angle))
		}
	},
	speckle: func(y, x []float32, key0, key1 uint32, hit, white float32) {
		for i := range y {
			switch uniform := float32(hash(uint32(i), key0, key1)>>8) / (1 << 24); {
			case uniform < white:
				y[i] = 1
			case uniform < hit:
				y[i] = 0
			default:
				y[i] = x[i]
			}
		}
	},
	prefetch: func(*byte, int) {},
	fromBytes: func(y []float32, x []byte) {
		for i := range y {
			y[i] = float32(x[i]) / 255
		}
	},
}

func sigmoid(a float32) float32 { return float32(1 / (1 + math.Exp(-float64(max(-30, min(30, a)))))) }

func hash(index, key0, key1 uint32) uint32 {
	return mix(mix(index+key0) ^ key1)
}

// mix is a bijection with the shifts and multipliers of Chris Wellons's lowbias32.
func mix(x uint32) uint32 {
	x = (x ^ x>>16) * 0x7feb352d
	x = (x ^ x>>15) * 0x846ca68b
	return x ^ x>>16
}
