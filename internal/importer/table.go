package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"autoencoder-playground/internal/plural"
)

// table is delimited text.
type table struct {
	file      *entry
	delimiter rune
	width     int
	header    []string // nil, or a name for each column
	start     int      // the line of the first row of values
	spare     int      // 1 if the last column may be only a delimiter that ends the rows
	marks     marks
	thousands string // their separator, once it is known
}

// line is one of a table's first lines.
type line struct {
	number int
	text   []byte
	cells  []string
	blanks int // after the cells
}

// examineTable surveys a table again if its numbers turn out to have thousands separators.
func (j *job) examineTable(file *entry) (*stack, *survey, error) {
	t, err := readTable(file)
	if err != nil {
		return nil, nil, err
	}
	s, err := j.newSurvey(file.name, t.width, true, t.rows)
	if err == nil {
		t.thousands, err = t.marks.thousands(t.delimiter)
	}
	if t.thousands != "" {
		j.note("“%s” in the numbers was taken to separate thousands.", t.thousands)
		s, err = j.newSurvey(file.name, t.width, true, t.rows)
	}
	if err != nil {
		return nil, nil, err
	}
	s.header = t.header
	return j.examineRows(s)
}

// printedArray is the start of a NumPy array as Python prints it: over several lines, or with its middle left out.
var printedArray = regexp.MustCompile(`\[[\d .e+-]{8,}(\.\.\.|$)`)

// readTable finds the delimiter, the width and the header from the first lines.
func readTable(file *entry) (*table, error) {
	head, err := firstLines(file)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(head, func(l line) bool { return printedArray.Match(l.text) }); i >= 0 {
		return nil, notImages(fmt.Sprintf("row %d holds an array as Python prints it, broken up or shortened; save a column for each pixel", head[i].number))
	}
	t := &table{file: file}
	t.delimiter = delimiterOf(string(slices.MaxFunc(head, func(a, b line) int { return cmp.Compare(digitsIn(a.text), digitsIn(b.text)) }).text))
	cutter, weights := newSplitter(t.delimiter), map[int]int{}
	for i := range head {
		cells, blanks := cutter.split(head[i].text)
		head[i].cells, head[i].blanks = slices.Clone(cells), blanks
		// Wide lines weigh more, so that many lines of remarks do not outvote a few rows.
		width := len(cells)
		weights[width] += width
		if weights[width] >= weights[t.width] {
			t.width = width
		}
	}
	head = slices.DeleteFunc(head, func(l line) bool { return len(l.cells) == 0 })
	if len(head) == 0 {
		return nil, errUnknown
	}
	if t.width < leastValues {
		t.findNarrowHeader(head)
		return t, nil
	}
	return t, t.findHeader(head)
}

func digitsIn(text []byte) (count int) {
	for _, letter := range text {
		if letter-'0' <= 9 {
			count++
		}
	}
	return count
}

func firstLines(file *entry) (head []line, err error) {
	const mostLines, mostBytes = 50, 1 << 20
	size := 0
	err = eachLine(file, func(number int, text []byte) error {
		head, size = append(head, line{number: number, text: bytes.Clone(text)}), size+len(text)
		if len(head) == mostLines || size > mostBytes && len(head) > 2 {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	if len(head) == 0 {
		return nil, notImages("it has no rows")
	}
	return head, nil
}

// findHeader passes over titles and names, to the first row of values.
func (t *table) findHeader(head []line) error {
	for _, l := range head {
		switch names := !mostlyNumbers(l.cells) || numbersColumns(l.cells); {
		case !names && len(l.cells) > 2:
			t.start, t.width = l.number, max(t.width, len(t.header))
			t.header = t.fitted(t.header)
			if t.header == nil && len(l.cells) == t.width && l.blanks > 0 {
				t.width, t.spare = t.width+1, 1 // only the values can tell that from a last pixel that is missing
			}
			return nil
		case len(t.header) < t.width-1:
			t.header = l.cells
		}
	}
	if len(head) == 1 && t.delimiter != ' ' {
		return notImages("it has a header, but no rows of numbers")
	}
	return errUnknown
}

// fitted gives a header one name for each cell of a row, or returns nil if it was only a title.
func (t *table) fitted(header []string) []string {
	packed := slices.IndexFunc(header, func(name string) bool {
		return slices.Contains([]string{"pixels", "image"}, lowered(name))
	})
	switch missing := t.width - len(header); {
	case missing == 0:
		return header
	case missing == 1: // R gives its row names no heading
		return slices.Concat([]string{""}, header)
	case missing > 1 && packed >= 0:
		return slices.Insert(header, packed, slices.Repeat(header[packed:packed+1], missing)...)
	}
	return nil
}

// numbersColumns recognises the headers that pandas makes up: 0, 1, 2, … or, from a row of zeros, 0, 0.1, … 0.10.
func numbersColumns(cells []string) bool {
	steps := 0
	for i := 1; i < len(cells); i++ {
		if value := number(cells[i]); value == number(cells[i-1])+1 && math.Abs(value-float64(i)) <= edgeColumns {
			steps++
		}
	}
	return len(cells) >= leastValues && steps >= len(cells)-edgeColumns || slices.Contains(cells, "0.1") && slices.Contains(cells, "0.10")
}

// findNarrowHeader is for a list of labels, whose rows may be text too.
func (t *table) findNarrowHeader(head []line) {
	first, last := head[0], head[len(head)-1]
	t.start = first.number
	for i, name := range first.cells[:min(len(first.cells), len(last.cells))] {
		known := slices.Contains(labelWords, lowered(name)) && !slices.ContainsFunc(head[1:], func(l line) bool { return slices.Contains(l.cells, name) })
		if len(first.cells) == t.width && (known || math.IsNaN(number(name)) && !math.IsNaN(number(last.cells[i]))) {
			t.header, t.start = first.cells, first.number+1
		}
	}
}

// rows visits the rows of values. It passes over empty rows, remarks, and a header that comes again.
func (t *table) rows(visit func(row) error) error {
	cutter, values := newSplitter(t.delimiter), make([]float64, t.width)
	return eachLine(t.file, func(line int, text []byte) error {
		if line < t.start {
			return nil
		}
		cells, blanks := cutter.split(text)
		switch {
		case len(cells) == 0 || slices.Equal(cells, t.header):
			return nil
		case len(cells) <= 2 && t.width >= leastValues && math.IsNaN(number(cells[0])):
			return nil
		case len(cells) < t.width && t.width <= len(cells)+max(blanks, t.spare):
			cells = append(cells, make([]string, t.width-len(cells))...)
		case len(cells) != t.width && t.width < leastValues:
			return errUnknown
		case len(cells) != t.width || t.spare > 0:
			return fmt.Errorf("row %d has %s, where there should be %d", line, plural.Of(len(cells), "value"), t.width-t.spare)
		}
		for i, cell := range cells {
			if t.thousands != "" && twoReadings.MatchString(tidy(cell)) {
				cell = strings.ReplaceAll(cell, t.thousands, "")
			}
			values[i] = number(cell)
			if i >= edgeColumns && i < t.width-edgeColumns {
				t.marks.see(line, cell)
			}
		}
		return visit(row{line, values, cells})
	})
}
