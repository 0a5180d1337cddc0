package importer

import (
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"autoencoder-playground/internal/dataset"
)

const (
	leastSide   = 4 // of an image in a row
	leastValues = leastSide * leastSide
	edgeColumns = 4       // at each end of a row, where labels are looked for
	longestCell = 256     // bytes kept of a label
	glimpseSize = 1 << 18 // values kept to judge a layout by
)

// survey is what a first reading learns of an array or a table.
type survey struct {
	name    string
	rows    func(visit func(row) error) error
	header  []string
	count   int // of rows
	columns []column
	glimpse []float64 // the first rows
	strip   []float64 // leastValues from the middle of each of many more
	hot     []string  // the column of each row's only 1, as long as all the rest are 0
	used    bool      // as labels
}

type column struct {
	span
	faults    int // values that are not numbers
	faultRow  int // and the first of them
	faultText string
	cells     []string // kept only near the edges
}

// newSurvey keeps the edges' cells only for a table or a two-dimensional array, which may hold labels.
func (j *job) newSurvey(name string, width int, flat bool, rows func(func(row) error) error) (*survey, error) {
	if width > MaxColumns {
		return nil, fmt.Errorf("its rows have %d values, more than the limit of %d", width, MaxColumns)
	}
	s := &survey{name: name, rows: rows, columns: slices.Repeat([]column{{span: noSpan}}, width)}
	err := rows(func(r row) error {
		s.count++
		if len(s.glimpse) < glimpseSize {
			s.glimpse = append(s.glimpse, r.values...)
		}
		for i, value := range r.values {
			if c := &s.columns[i]; value-value == 0 { // neither NaN nor infinite
				c.add(value)
			} else if c.faults++; c.faults == 1 {
				c.faultRow, c.faultText = r.number, r.text(i)
			}
		}
		if !flat {
			return j.ctx.Err()
		}
		j.rows++
		if j.rows > mostRows {
			return errImages
		}
		s.noteLabels(r)
		if width >= leastValues && len(s.strip) < glimpseSize {
			s.strip = append(s.strip, r.values[(width-leastValues)/2:][:leastValues]...)
		}
		if err := checkCount(s.count, width-2*edgeColumns); err != nil {
			return err
		}
		return j.ctx.Err()
	})
	if err == nil && s.count == 0 {
		err = errUnknown
	}
	return s, err
}

// checkCount refuses early what is too much however its values turn out to be laid out.
func checkCount(count, valuesEach int) error {
	if count > MaxImages {
		return errImages
	}
	if int64(count)*int64(min(valuesEach, dataset.MaxSide*dataset.MaxSide)) > MaxStoredBytes {
		return errStored
	}
	return nil
}

func (s *survey) noteLabels(r row) {
	for i := 0; i < len(r.values); i++ {
		if i == edgeColumns {
			i = max(i, len(r.values)-edgeColumns)
		}
		s.columns[i].cells = append(s.columns[i].cells, r.text(i))
	}
	if len(s.hot) == s.count-1 {
		if one := hotOne(r.values); one >= 0 {
			s.hot = append(s.hot, strconv.Itoa(one))
		}
	}
}

// hotOne returns the place of the only 1 among zeros, or -1.
func hotOne(values []float64) int {
	nonzero := func(value float64) bool { return value != 0 }
	if one := slices.IndexFunc(values, nonzero); one >= 0 && values[one] == 1 && !slices.ContainsFunc(values[one+1:], nonzero) {
		return one
	}
	return -1
}

// text spells a value as a label, so that 7, 7.0 and 7.0e+00 are one class.
func (r row) text(i int) string {
	value := r.values[i]
	if value == math.Trunc(value) && math.Abs(value) < 1e15 {
		return strconv.Itoa(int(value))
	}
	if len(r.cells) == 0 {
		return strconv.FormatFloat(value, 'g', 7, 64)
	}
	cell := tidy(r.cells[i])
	return strings.Clone(cell[:min(len(cell), longestCell)]) // or it would keep its whole line in memory
}

var missingValue = regexp.MustCompile(`^(?i:nan|[-+]?inf|n/a|null|#N/A|#[A-Z/0]+[!?])$|^NA$`)

// labels returns a column's cells, with "" for the ways in which programs write that one is missing.
func (c column) labels() []string {
	for i := 0; c.faults > 0 && i < len(c.cells); i++ {
		if missingValue.MatchString(c.cells[i]) {
			c.cells[i] = ""
		}
	}
	return c.cells
}

func (s *survey) isOneHot() bool { return len(s.hot) == s.count && len(s.columns) > 1 && s.count > 1 }

func (s *survey) isSampleAnswers() bool { return mentions(path.Base(s.name), []string{"submission"}) }

func (s *survey) whyNotImages() error {
	if s.isSampleAnswers() {
		return notImages("it holds a competition's sample answers, which are not true labels")
	}
	if s.columns[0].faults == s.count && s.columns[len(s.columns)-1].faults == s.count {
		return errUnknown
	}
	return notImages(fmt.Sprintf("its %d×%d values are neither images, which need %d or more in a row, nor the labels of any",
		s.count, len(s.columns), leastValues))
}

// spanOf returns the range of some columns, or the first value in them that is not a number.
func (s *survey) spanOf(from, to int, place func(row, column int) string) (span, error) {
	all, worst := noSpan, -1
	for i := from; i < to; i++ {
		c := s.columns[i]
		all = all.with(c.span)
		if c.faults > 0 && (worst < 0 || c.faultRow < s.columns[worst].faultRow) {
			worst = i
		}
	}
	if worst < 0 {
		return all, nil
	}
	c := s.columns[worst]
	if c.faultText == "" {
		return all, fmt.Errorf("%s is empty, where a pixel should be", place(c.faultRow, worst))
	}
	return all, fmt.Errorf("%s holds “%s”, where a pixel's number should be", place(c.faultRow, worst), printable(c.faultText, 30))
}

// roughness is the mean difference between values so far apart. Neighbouring pixels differ least.
func roughness(values []float64, apart int) float64 {
	sum, pairs := 0.0, 0
	for i := apart; i < len(values); i++ {
		if difference := math.Abs(values[i] - values[i-apart]); !math.IsNaN(difference) {
			sum, pairs = sum+difference, pairs+1
		}
	}
	return sum / float64(pairs)
}
