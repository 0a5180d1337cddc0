package importer

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/width"
)

func asText(file io.Reader) io.Reader {
	return transform.NewReader(file, unicode.BOMOverride(transform.Nop))
}

// errEnough ends a visit early, without a fault.
var errEnough = errors.New("enough")

// eachLine visits the lines that are neither blank nor comments, with their numbers from 1.
func eachLine(e *entry, visit func(number int, line []byte) error) error {
	file, err := e.open()
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(asText(bufio.NewReaderSize(file, int(min(e.size, 1<<16)))))
	lines.Buffer(nil, MaxRowBytes+len("\r\n"))
	lines.Split(splitLines)
	number := 1
	for ; lines.Scan() && lines.Err() == nil && len(lines.Bytes()) <= MaxRowBytes; number++ {
		if number > mostRows { // even blank ones take time
			return errImages
		}
		if line := bytes.Trim(lines.Bytes(), " \x1a"); len(line) > 0 && !isComment(line) {
			if err := visit(number, line); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) || len(lines.Bytes()) > MaxRowBytes {
		return fmt.Errorf("row %d is longer than the limit of %d MB", number, MaxRowBytes>>20)
	}
	return lines.Err()
}

// cellWithHash is a # on its own, or a spreadsheet's error such as #DIV/0!.
var cellWithHash = regexp.MustCompile(`^#([,;\t|]|N/A|[A-Z/0]+[!?])`)

func isComment(line []byte) bool {
	return line[0] == '#' && !cellWithHash.Match(line) || bytes.HasPrefix(line, []byte("sep="))
}

// splitLines is bufio.ScanLines, but a lone CR ends a line too.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	first, _, _ := bytes.Cut(data, []byte("\n"))
	if cr := bytes.IndexByte(first, '\r'); cr >= 0 && cr < len(first)-1 {
		return cr + 1, first[:cr], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// delimiterOf chooses by one full line. Commas come last, since they may be decimal points.
func delimiterOf(line string) rune {
	commas := strings.Count(line, ",")
	for _, delimiter := range "\t;|" {
		if count := strings.Count(line, string(delimiter)); count > 0 && 2*count >= commas {
			return delimiter
		}
	}
	words := strings.Fields(line)
	decimalCommas := commas > 2 && !strings.Contains(line, ", ")
	if commas == 0 && (len(words) >= leastValues || mostlyNumbers(words)) || decimalCommas && mostlyNumbers(words) {
		return ' '
	}
	return ','
}

// splitter cuts lines into cells, and drops the empty ones at the end.
type splitter struct {
	line bytes.Reader
	csv  *csv.Reader
}

func newSplitter(delimiter rune) *splitter {
	s := &splitter{}
	s.csv = csv.NewReader(&s.line)
	s.csv.Comma, s.csv.FieldsPerRecord, s.csv.TrimLeadingSpace = delimiter, -1, delimiter == ' '
	s.csv.LazyQuotes, s.csv.ReuseRecord = true, true
	return s
}

func (s *splitter) split(line []byte) []string {
	s.line.Reset(line)
	cells, _ := s.csv.Read() // with lazy quotes, no line is wrong
	for len(cells) > 0 && tidy(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) >= 4*leastValues {
		return cells
	}
	// Some tables hold all of an image in one cell.
	for i, cell := range cells {
		if len(cell) < 2*leastValues-1 {
			continue
		}
		if inner := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(" ,[]", r) }); len(inner) >= leastValues && mostlyNumbers(inner) {
			return slices.Concat(cells[:i], inner, cells[i+1:])
		}
	}
	return cells
}

func tidy(cell string) string { return strings.Trim(strings.TrimSpace(cell), `"'`) }

// number returns NaN for a cell that is not one.
func number(cell string) float64 {
	if n := len(cell); n > 0 && n < 10 && leadingDigits(cell) == n { // nearly every cell of nearly every table
		whole := 0
		for i := range n {
			whole = 10*whole + int(cell[i]-'0')
		}
		return float64(whole)
	}
	if value, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil {
		return value
	}
	switch tidied := strings.ReplaceAll(width.Fold.String(tidy(cell)), "−", "-"); {
	case tidied != cell:
		return number(tidied)
	case strings.EqualFold(cell, "true"):
		return 1
	case strings.EqualFold(cell, "false"):
		return 0
	}
	return math.NaN()
}

func mostlyNumbers(cells []string) bool {
	numbers := 0
	for _, cell := range cells {
		if !math.IsNaN(number(cell)) || cell == "" || strings.EqualFold(cell, "nan") {
			numbers++
		}
	}
	return 2*numbers > len(cells)
}
