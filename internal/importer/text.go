package importer

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"autoencoder-playground/internal/bom"
)

// errEnough ends a visit early, without a fault.
var errEnough = errors.New("enough")

// eachLine visits the lines that are neither blank nor comments, with their numbers from 1.
func eachLine(e *entry, visit func(number int, line []byte) error) error {
	file, err := e.open()
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(bom.NewReader(bufio.NewReaderSize(file, int(min(e.size, 1<<16)))))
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
	decimalCommas := commas > 2 && !strings.Contains(line, ", ") &&
		!slices.ContainsFunc(words, func(word string) bool { return strings.Count(word, ",") > 2 })
	if commas == 0 && (len(words) >= leastValues || mostlyNumbers(words)) || decimalCommas && mostlyNumbers(words) {
		return ' '
	}
	return ','
}

// splitter cuts lines into cells.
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

// split drops the empty cells at the end, and counts them.
func (s *splitter) split(line []byte) (cells []string, blanks int) {
	s.line.Reset(line)
	cells, _ = s.csv.Read() // with lazy quotes, no line is wrong
	for len(cells) > 0 && tidy(cells[len(cells)-1]) == "" {
		cells, blanks = cells[:len(cells)-1], blanks+1
	}
	return spread(cells), blanks
}

// spread gives a cell to each pixel, where one holds all of an image.
func spread(cells []string) []string {
	if len(cells) >= 4*leastValues {
		return cells
	}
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
