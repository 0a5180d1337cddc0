package importer

import (
	"fmt"
	"math"
)

// leastFull16Bit is the brightest level below which values are taken to have fewer than 16 bits.
const leastFull16Bit = 1 << 14

// span is the range of some values.
type span struct {
	low, high float64
	checksum  uint64 // the same in whatever order the values come
	fractions bool
}

var noSpan = span{low: math.Inf(1), high: math.Inf(-1)}

func (s *span) add(value float64) {
	if value < s.low {
		s.low = value
	}
	if value > s.high {
		s.high = value
	}
	s.checksum += uint64(math.Float32bits(float32(value)))
	s.fractions = s.fractions || value != float64(int64(value))
}

func (s span) with(other span) span {
	return span{min(s.low, other.low), max(s.high, other.high), s.checksum + other.checksum, s.fractions || other.fractions}
}

// fits allows for the overshoot that resampling leaves.
func (s span) fits(black, white float64) bool {
	margin := (white - black) / 10
	return s.low >= black-margin && s.high <= white+margin
}

// levels returns the values that stand for black and white: a usual range if there is one, or else the extremes.
func (s span) levels() (black, white float64) {
	switch {
	case s.fits(0, 1) && s.high >= -5*s.low:
		return 0, 1
	case s.fits(-1, 1) && s.low < -0.6:
		return -1, 1
	case s.low >= 0 && s.high <= 16:
		return 0, s.high
	case s.low >= 0 && s.high <= 255 || s.fits(0, 255) && s.fractions && s.high > 200:
		return 0, 255
	case s.low >= 0 && s.high >= leastFull16Bit && s.high <= 0xffff:
		return 0, 0xffff
	case s.low >= 0:
		return 0, s.high
	case s.low == s.high:
		return s.low, 0
	}
	return s.low, s.high
}

// commonLevels decides once for all stacks, so that a dark image stays dark.
func (j *job) commonLevels(stacks []*stack) (black, white float64, err error) {
	all := noSpan
	for _, s := range stacks {
		all = all.with(s.span)
	}
	black, white = all.levels()
	for _, s := range stacks {
		if s.span.fractions && s.span.fits(-1, 1) && white >= 255 {
			return 0, 0, about(s.name, fmt.Errorf("its values reach only %.3g, where another file's reach %.5g; save them all in one range", s.span.high, all.high))
		}
	}
	if black != 0 || white != 255 {
		j.note("The values run from %.5g to %.5g, so %.5g was taken as black and %.5g as white.", all.low, all.high, black, white)
	}
	return black, white, nil
}
