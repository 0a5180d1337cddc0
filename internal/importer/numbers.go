package importer

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

var (
	inThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((,\d{3}){1,2}(\.\d+)?|(\.\d{3}){1,2}(,\d+)?|([\pZ'’]\d{3}){1,2}([.,]\d+)?)$`)
	twoReadings = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
)

// number returns NaN for a cell that is not one. A lone point or comma is a decimal mark.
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
	case inThousands.MatchString(cell):
		mark, _ := utf8.DecodeRuneInString(strings.TrimLeft(cell, "+-0123456789"))
		return number(strings.ReplaceAll(cell, string(mark), ""))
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

// marks is the evidence on whether 1,234 or 1.234 is a fraction or a thousand, which only a whole table can tell.
type marks struct {
	point, comma markUse
	bare         bool // some numbers have neither
}

type markUse struct {
	decimal  bool    // some number shows that it is
	doubtful int     // numbers that it leaves with two readings
	highest  float64 // of those, as fractions
	row      int     // and the first of them
	text     string
}

func (m *marks) see(row int, cell string) {
	if leadingDigits(cell) == len(cell) {
		m.bare = true
		return
	}
	at := strings.LastIndexAny(cell, ".,")
	if at < 0 {
		return
	}
	use, other := &m.point, &m.comma
	if cell[at] == ',' {
		use, other = other, use
	}
	if use.decimal {
		return
	}
	switch value := number(cell); {
	case math.IsNaN(value):
	case strings.Count(cell, cell[at:at+1]) > 1:
		other.decimal = true
	case !twoReadings.MatchString(tidy(cell)):
		use.decimal = true
	default:
		if use.doubtful++; use.doubtful == 1 {
			use.row, use.text = row, tidy(cell)
		}
		use.highest = max(use.highest, value)
	}
}

// thousands returns the mark that separates them, or "".
func (m *marks) thousands(delimiter rune) (string, error) {
	// Where whole numbers are written bare, one fraction in ten would have lost a final 0.
	const tooManyForChance = 50
	mark, use, other := ".", m.point, m.comma
	if m.comma.doubtful > 0 && !m.comma.decimal {
		mark, use, other = ",", m.comma, m.point
	}
	switch {
	case use.doubtful == 0 || use.decimal:
		return "", nil
	case other.decimal:
		return mark, nil
	case mark == "." && (delimiter == ',' || delimiter != ';' && !m.bare):
		return "", nil
	case m.bare && use.doubtful >= tooManyForChance:
		return mark, nil
	case !m.bare && 1000*use.highest > math.MaxUint16: // too bright for a pixel
		return "", nil
	}
	return "", fmt.Errorf("row %d holds “%s”, where “%s” could mark decimals or thousands; "+
		"save the numbers without thousands separators, or with other than three decimals", use.row, use.text, mark)
}
