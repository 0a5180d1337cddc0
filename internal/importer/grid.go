package importer

import (
	"math"

	"autoencoder-playground/internal/dataset"
)

// smooth is how much less than distant values neighbouring pixels differ.
const smooth = 0.7

// asGrid recognises rows that are the lines of one picture, or of square ones one under another, and returns their
// first column. flat is how many values each row would have as an image, or 0.
func (s *survey) asGrid(flat int) (l layout, from int, ok bool) {
	from, to := s.numberColumns()
	width := to - from
	l = layout{count: 1, height: s.count, width: width, channels: 1}
	switch {
	case !s.isBare(from, to):
		return l, from, false
	case s.isSmallSquare(from, to) && (flat == 0 || s.isSmoothDown()):
		return l, from, true
	case width > 4*s.count || (!s.isSmoothDown() || s.hasLinesWithin(flat)) && !s.isTexture(flat):
		return l, from, false
	case s.count <= 4*width:
		return l, from, true
	}
	l.count, l.height = s.count/width, width
	return l, from, s.count%width == 0 && width <= dataset.MaxSide && roughness(s.glimpse, 1) < smooth*roughness(s.glimpse, width/3)
}

// isBare reports whether there is nothing but some columns of numbers, and the headings that pandas or R make up.
func (s *survey) isBare(from, to int) bool {
	first, last := s.namedAlike()
	return from < to && (s.header == nil || first == from && last == to) &&
		(from == 0 || from == 1 && s.header != nil && s.isIndex(0)) && (to == len(s.columns) || to == len(s.columns)-1 && s.isBlank(to))
}

func (s *survey) isSmallSquare(from, to int) bool {
	side := to - from
	return side == s.count && side >= leastSide && side <= dataset.MaxSide && !isFlatImage(side) && s.isBare(from, to) && s.columns[from].faults == 0
}

// isSmoothDown reports whether each row is much more like the next than like one far off.
func (s *survey) isSmoothDown() bool {
	return roughness(s.glimpse, len(s.columns)) < smooth*s.roughnessFarDown()
}

func (s *survey) roughnessFarDown() float64 {
	width := len(s.columns)
	return roughness(s.glimpse, len(s.glimpse)/width/3*width)
}

// isTexture reports whether a value is like that below it, yet no more like those that would be near it in an image
// of so many values than like any other.
func (s *survey) isTexture(values int) bool {
	const slack = 0.15
	side, channels := flatImage(values)
	if side == 0 {
		return false
	}
	far := s.roughnessFarDown()
	share := func(apart int) float64 { return roughness(s.glimpse, apart) / far }
	unrelated := func(pixels int) bool { return math.Abs(share(pixels*channels)-1) < slack }
	return share(len(s.columns)) < 1-slack && unrelated(side) && unrelated(side/2)
}

// hasLinesWithin reports whether a row is like an image of so many values, where those a line apart are neighbours.
func (s *survey) hasLinesWithin(values int) bool {
	side, channels := flatImage(values)
	return side > 0 && roughness(s.glimpse, side*channels) <= max(roughness(s.glimpse, side/2*channels), roughness(s.glimpse, len(s.columns)))
}

// hasImagesInColumns looks down the columns for a pixel's neighbours to the right and below.
func (s *survey) hasImagesInColumns() bool {
	const leastTelling = 8 // in smaller images, chance can look the same
	side, channels := flatImage(s.count)
	if side < leastTelling {
		return false
	}
	across := roughness(s.strip, 1)
	for _, step := range []int{1, channels} { // colours in planes, or together
		down := func(pixels int) float64 { return roughness(s.strip, pixels*step*leastValues) }
		if max(down(1), down(side)) < smooth*min(down(side/2), across) {
			return true
		}
	}
	return false
}
