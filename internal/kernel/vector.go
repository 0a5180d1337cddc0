package kernel

// routines is one implementation of the package. Slices given to it have equal lengths.
type routines struct {
	name string

	combine func(c Matrix, a factors, b Matrix, add bool)
	dots    func(c, a, b Matrix)
	gather  func(g *gathered)

	lanes, widestGather int // floats in a vector, and vectors in a gathered product

	sum          func(y, a, b []float32)
	affine       func(y, x []float32, scale, shift float32)
	silu         func(y, a []float32)
	siluSlope    func(d, a []float32)
	addScaled    func(y, x []float32, scale float32)
	rotate       func(x, y []float32, c, s float32)
	relu         func(y, a []float32)
	reluSlope    func(d, y []float32)
	sigmoid      func(y, a []float32)
	sigmoidSlope func(d, y []float32)
	difference   func(d, y, t []float32) float32
	crossEntropy func(a, t []float32) float32
	sumSquares   func(x []float32) float32
	descend      func(w, g []float32, scale, decay, rate float32)
	adam         func(w, g, m, v []float32, scale, decay, rate, epsilon, pull1, pull2 float32)
	gaussian     func(y, x []float32, key0, key1 uint32, sigma float32)
	speckle      func(y, x []float32, key0, key1 uint32, hit, white float32)
	prefetch     func(first *byte, lines int)
	fromBytes    func(y []float32, x []byte) // whole cache lines only
}

// active is the fastest implementation that this processor runs.
var active = available()[0]

// Name says which instructions are in use: "AVX-512", "AVX2", "NEON" or "portable".
func Name() string { return active.name }

// Sum sets y = a + b.
func Sum(y, a, b []float32) { active.sum(y, a[:len(y)], b[:len(y)]) }

// Add sets y += x.
func Add(y, x []float32) { Sum(y, y, x) }

// Affine sets y = scale x + shift.
func Affine(y, x []float32, scale, shift float32) { active.affine(y, x[:len(y)], scale, shift) }

// AddScaled sets y += scale x.
func AddScaled(y, x []float32, scale float32) { active.addScaled(y, x[:len(y)], scale) }

// Rotate sets x, y = c x + s y, c y − s x.
func Rotate(x, y []float32, c, s float32) { active.rotate(x, y[:len(x)], c, s) }

// ReLU sets y = max(0, a).
func ReLU(y, a []float32) { active.relu(y, a[:len(y)]) }

// ReLUSlope sets d to zero wherever y is not positive.
func ReLUSlope(d, y []float32) { active.reluSlope(d, y[:len(d)]) }

// Sigmoid sets y = 1 / (1 + exp(−a)). Beyond ±30, a counts as ±30, which keeps y clear of denormals.
func Sigmoid(y, a []float32) { active.sigmoid(y, a[:len(y)]) }

// SigmoidSlope multiplies d by y (1 − y).
func SigmoidSlope(d, y []float32) { active.sigmoidSlope(d, y[:len(d)]) }

// SiLU sets y = a σ(a).
func SiLU(y, a []float32) { active.silu(y, a[:len(y)]) }

// SiLUSlope multiplies d by σ(a) (1 + a (1 − σ(a))).
func SiLUSlope(d, a []float32) { active.siluSlope(d, a[:len(d)]) }

// Difference sets d = y − t and returns ‖d‖².
func Difference(d, y, t []float32) float32 { return active.difference(d, y[:len(d)], t[:len(d)]) }

// CrossEntropy returns −Σ t log σ(a) + (1 − t) log(1 − σ(a)), which is finite for any finite a.
func CrossEntropy(a, t []float32) float32 { return active.crossEntropy(a, t[:len(a)]) }

// SumSquares returns ‖x‖².
func SumSquares(x []float32) float32 { return active.sumSquares(x) }

// Update describes one step of an optimizer, whose gradient is Scale g + Decay w.
type Update struct {
	Scale, Decay, Rate    float32
	Epsilon, Beta1, Beta2 float32 // Adam only
}

// Descend sets w −= Rate × gradient.
func Descend(w, g []float32, u Update) { active.descend(w, g[:len(w)], u.Scale, u.Decay, u.Rate) }

// Adam moves m and v towards the gradient and its square, and sets w −= Rate m / (√v + Epsilon).
func Adam(w, g, m, v []float32, u Update) {
	n := len(w)
	active.adam(w, g[:n], m[:n], v[:n], u.Scale, u.Decay, u.Rate, u.Epsilon, 1-u.Beta1, 1-u.Beta2)
}

// Gaussian sets y = x + sigma z, where the standard normal z depends only on the key and the index.
func Gaussian(y, x []float32, key uint64, sigma float32) {
	active.gaussian(y, x[:len(y)], uint32(key), uint32(key>>32), sigma)
}

// Speckle copies x to y but for a random fraction hit, which becomes 0. A fraction white of all
// values, chosen among those hit, becomes 1 instead.
func Speckle(y, x []float32, key uint64, hit, white float32) {
	active.speckle(y, x[:len(y)], uint32(key), uint32(key>>32), hit, white)
}

// Prefetch starts to bring some bytes into the cache, and does not wait for them.
func Prefetch(x []byte) { active.prefetch(&x[0], 1+ceilDiv(len(x)-1, 4*line)) }

// FromBytes sets y = x / 255.
func FromBytes(y []float32, x []byte) {
	whole := len(y) / line * line
	active.fromBytes(y[:whole], x[:whole])
	portable.fromBytes(y[whole:], x[whole:len(y)])
}
