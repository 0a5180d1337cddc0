package importer

import (
	"math"
	"slices"
	"strconv"

	"autoencoder-playground/internal/dataset"
)

// takeSideColumns gives a stack the labels and the split that lie outside its pixels, which are [from, to).
func (j *job) takeSideColumns(found *stack, s *survey, from, to int) (err error) {
	label, split := s.sideColumns(from, to)
	others := len(s.columns) - (to - from)
	if first, last := s.hotColumns(); first < last {
		found.labels, err = s.hotLabels(first, last)
		others -= last - first
		j.note("The labels are one-hot, in columns %d to %d.", first+1, last)
	} else if label >= 0 {
		found.labels, others = s.columns[label].labels(), others-1
		j.note("The labels are column %d of %d.", label+1, len(s.columns))
	}
	if split >= 0 {
		found.splits, others = s.columns[split].cells, others-1
	}
	if s.isBlank(len(s.columns) - 1) {
		others--
	}
	if others > 0 {
		j.note("Columns that are neither pixels nor labels, such as row numbers, were ignored: %d.", others)
	}
	return err
}

// hotLabels reads the rows again, and names each by its column that holds 1.
func (s *survey) hotLabels(from, to int) (labels []string, err error) {
	names := []string{""} // for a row with none
	for i := from; i < to; i++ {
		if s.header != nil && math.IsNaN(number(s.header[i])) {
			names = append(names, tidy(s.header[i]))
		} else {
			names = append(names, strconv.Itoa(i-from))
		}
	}
	err = s.rows(func(r row) error {
		labels = append(labels, names[1+hotOne(r.values[from:to])])
		return nil
	})
	if err == nil && len(labels) != s.count {
		return nil, errChanged
	}
	return labels, err
}

// sideColumns finds the labels and the split among the columns outside [from, to). Either is -1 if there is none.
func (s *survey) sideColumns(from, to int) (label, split int) {
	label, split = -1, -1
	for i, c := range s.columns {
		switch {
		case i >= from && i < to || c.cells == nil || s.isBlank(i) && len(slices.Compact(slices.Clone(c.cells))) == 1:
		case c.faults == s.count && (s.isNamed(i, splitNames) || splitOf(c.cells[0]) == training) && allNameSplits(c.cells):
			split = i
		case s.isNamed(i, labelWords) && (label < 0 || !s.isNamed(label, labelWords)):
			label = i
		case label < 0 && !c.fractions && !s.isIndex(i):
			label = i
		}
	}
	return label, split
}

func allNameSplits(cells []string) bool {
	return !slices.ContainsFunc(slices.Compact(slices.Clone(cells)), func(cell string) bool { return splitOf(cell) == unsplit })
}

// hotColumns finds one-hot labels at either end of the numbers, where an image is left without them.
func (s *survey) hotColumns() (first, last int) {
	from, to := s.numberColumns()
	for classes := 2; classes <= min(dataset.MaxClasses, to-from) && !isFlatImage(to-from); classes++ {
		for _, first := range []int{to - classes, from} {
			if isFlatImage(to-from-classes) && s.areOneHot(first, first+classes) {
				return first, first + classes
			}
		}
	}
	return 0, 0
}

func (s *survey) areOneHot(from, to int) bool {
	for values := range slices.Chunk(s.glimpse, len(s.columns)) {
		if hotOne(values[from:to]) < 0 {
			return false
		}
	}
	return slices.ContainsFunc(s.columns[from:to], func(c column) bool { return c.low < c.high })
}
