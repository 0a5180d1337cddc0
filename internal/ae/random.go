package ae

// Key names a random draw. Every draw is a function of its key alone, so results do not depend on the
// order of the work, the number of threads, or what else is being trained.
type Key uint64

// With derives the key of one part of a draw, such as one step or one image, by SplitMix64's mixer.
func (k Key) With(part int) Key {
	for _, x := range [2]Key{0x9e3779b97f4a7c15, Key(part)} {
		k += x
		k = (k ^ k>>30) * 0xbf58476d1ce4e5b9
		k = (k ^ k>>27) * 0x94d049bb133111eb
		k ^= k >> 31
	}
	return k
}

// Uniform reads the key as a number in [0, 1).
func (k Key) Uniform() float32 { return float32(k>>40) / (1 << 24) }

// Below reads the key as a whole number below n.
func (k Key) Below(n int) int { return int(uint64(k) % uint64(n)) }
