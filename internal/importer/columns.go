package importer

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

func lowered(name string) string { return strings.ToLower(tidy(name)) }

// flatImage returns the side and channels of a square image with so many values, or zeros.
func flatImage(values int) (side, channels int) {
	for _, channels := range []int{1, 3} {
		if side := int(math.Sqrt(float64(max(0, values) / channels))); side >= leastSide && side*side*channels == values {
			return side, channels
		}
	}
	return 0, 0
}

func isFlatImage(values int) bool {
	side, _ := flatImage(values)
	return side > 0
}

// pixelColumns finds the run of columns that is the image. A header says most, then text, and then the values.
func (s *survey) pixelColumns() (from, to int, err error) {
	from, to = s.namedAlike()
	if isFlatImage(to-from) && 2*(to-from) > len(s.columns) && (to-from < len(s.columns) || s.columns[0].faults == 0) {
		return from, to, nil
	}
	from, to = s.numberColumns()
	if first, last := s.hotColumns(); first < last && first == from {
		return last, to, nil
	} else if first < last {
		return from, first, nil
	}
	if (isFlatImage(to-from-1) || isFlatImage(to-from-2)) && !isFlatImage(to-from) && s.isIndex(from) {
		from++
	}
	switch {
	case isFlatImage(to - from):
		return from, to, s.checkEnds(from, to)
	case !isFlatImage(to - from - 1):
		return 0, 0, notImages(fmt.Sprintf("its rows have %d numbers, which is not a square image in grey or colour, with or without a label; "+
			"save other shapes as a NumPy array of images × height × width", to-from))
	}
	switch first, err := s.extraIsFirst(from, to-1); {
	case err != nil:
		return 0, 0, err
	case first:
		from++
	default:
		to--
	}
	return from, to, s.checkEnds(from, to)
}

// numberColumns returns what is left without the columns at either end that are text, or are named as no pixel is.
func (s *survey) numberColumns() (from, to int) {
	from, to = 0, len(s.columns)
	for i := range min(edgeColumns, len(s.columns)/2) {
		if s.isNotPixels(i) {
			from = i + 1
		}
		if last := len(s.columns) - 1 - i; s.isNotPixels(last) {
			to = last
		}
	}
	return from, to
}

// checkEnds refuses columns that are as many as an image only because a label at one end makes up for
// a pixel that is missing at the other.
func (s *survey) checkEnds(from, to int) error {
	for _, end := range []struct{ label, inwards, other int }{{from, 1, to - 1}, {to - 1, -1, from}} {
		beyond, next, c := end.other+end.inwards, end.label+end.inwards, s.columns[end.label]
		if beyond < 0 || beyond >= len(s.columns) || !s.isBlank(beyond) || c.fractions || c.low == c.high {
			continue
		}
		unlike := min(s.unlikeness(end.label, next), s.unlikeness(end.label, end.label+3*end.inwards)) // the next of its colour
		usual := max(s.unlikeness(next, next+end.inwards), s.unlikeness(end.other, end.other-end.inwards))
		if unlike > usual+clearly || unlike > 0 && usual == 0 {
			return fmt.Errorf("row %d, column %d has no number, and would be a pixel if column %d is the label, as it seems; "+
				"fill it in, or delete it if there are no labels", s.columns[beyond].faultRow, beyond+1, end.label+1)
		}
	}
	return nil
}

// isBlank reports whether most of a column is empty or marked as missing.
func (s *survey) isBlank(i int) bool {
	c := s.columns[i]
	return 2*c.faults > s.count && (c.faultText == "" || missingValue.MatchString(c.faultText))
}

// namedAlike returns the columns around the middle whose names differ only in their digits.
func (s *survey) namedAlike() (from, to int) {
	if s.header == nil {
		return 0, 0
	}
	from, to = len(s.header)/2, len(s.header)/2
	middle := s.pattern(from)
	for from > 0 && s.pattern(from-1) == middle {
		from--
	}
	for to < len(s.header) && s.pattern(to) == middle {
		to++
	}
	return from, to
}

var digits = regexp.MustCompile(`[0-9]+`)

func (s *survey) pattern(i int) string { return digits.ReplaceAllString(lowered(s.header[i]), "#") }

// namedOrder returns numbered columns by their numbers, if they were moved: sorting puts pixel10 before pixel2.
func (s *survey) namedOrder(from, to int) (order []int) {
	if first, last := s.namedAlike(); first != from || last != to || strings.Count(s.pattern(from), "#") != 1 {
		return nil
	}
	for i := from; i < to; i++ {
		order = append(order, i)
	}
	slices.SortStableFunc(order, func(a, b int) int { return compareNaturally(lowered(s.header[a]), lowered(s.header[b])) })
	if slices.IsSorted(order) {
		return nil
	}
	return order
}

func (s *survey) isNamed(i int, words []string) bool {
	return s.header != nil && mentions(s.header[i], words)
}

func (s *survey) isNotPixels(i int) bool {
	return 2*s.columns[i].faults > s.count || s.header != nil && (tidy(s.header[i]) == "" ||
		slices.Contains(labelWords, lowered(s.header[i])) || s.isNamed(i, indexWords))
}

// isIndex reports whether a column numbers or names the rows. A few labels may all differ too, but seldom count upwards.
func (s *survey) isIndex(i int) bool {
	if s.isNamed(i, labelWords) {
		return false
	}
	if s.header != nil && tidy(s.header[i]) == "" || s.isNamed(i, indexWords) {
		return true
	}
	c := s.columns[i]
	if c.fractions || len(c.cells) < 3 {
		return false
	}
	counts := c.faults == 0 && c.high-c.low == float64(s.count-1) && slices.IsSortedFunc(c.cells, compareNaturally)
	return (counts || s.count > 30) && len(slices.Compact(slices.Sorted(slices.Values(c.cells)))) == s.count
}

// extraIsFirst tells which end holds the one column too many. A corner pixel is like its neighbour, and a label is not.
func (s *survey) extraIsFirst(first, last int) (bool, error) {
	a, b := s.columns[first], s.columns[last]
	switch gap := s.unlikeness(first, first+1) - s.unlikeness(last, last-1); {
	case a.fractions != b.fractions && (a.fractions && b.low < b.high || b.fractions && a.low < a.high):
		return b.fractions, nil
	case math.Abs(gap) > clearly:
		return gap > 0, nil
	case b.low == b.high || a.low == a.high:
		return b.low == b.high, nil
	}
	return false, errors.New("its rows have one number more than an image, and either the first or the last could be the label; " +
		"add a header row that names that column “label”")
}

// clearly is a difference in unlikeness that chance does not explain.
const clearly = 0.15

// unlikeness runs from 0 for equal columns to 1.
func (s *survey) unlikeness(i, j int) float64 {
	sum, rows := 0.0, 0.0
	for values := range slices.Chunk(s.glimpse, len(s.columns)) {
		if size := math.Abs(values[i]) + math.Abs(values[j]); size > 0 {
			sum += math.Abs(values[i]-values[j]) / size
		}
		rows++
	}
	return sum / rows
}
