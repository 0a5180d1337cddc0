package importer

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var idxElements = map[byte]element{
	0x08: {class: 'u', size: 1}, 0x09: {class: 'i', size: 1}, 0x0b: {class: 'i', size: 2},
	0x0c: {class: 'i', size: 4}, 0x0d: {class: 'f', size: 4}, 0x0e: {class: 'f', size: 8},
}

// idxHeader reads two zeros, a type, the number of dimensions and the size of each.
func idxHeader(file *bufio.Reader) (*array, error) {
	var magic [4]byte
	if err := binary.Read(file, binary.BigEndian, &magic); err != nil {
		return nil, err
	}
	sizes := make([]uint32, magic[3])
	if err := binary.Read(file, binary.BigEndian, sizes); err != nil {
		return nil, err
	}
	a := &array{start: 4 + 4*len(sizes), element: idxElements[magic[2]]}
	a.order = binary.BigEndian
	for _, size := range sizes {
		a.dims = append(a.dims, int(size))
	}
	return a, nil
}

var npyType = regexp.MustCompile(`^'?([<>|=])(b1|[ui][1248]|f[248]|[SU][1-9][0-9]{0,2})'?$`)

// A .npy header is a Python dictionary, which each program that writes one spells a little differently.
var (
	npyDescr   = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]?([^'"]*)`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*True`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\sL,]*)\)`) // Python 2 wrote sizes as 28L
)

// npyHeader is not left to npyio, which loses the last size of a shape unless the header ends as NumPy's does,
// and allocates whatever a file declares.
func npyHeader(file *bufio.Reader) (*array, error) {
	errHeader := errors.New("its NumPy header is damaged or cut short")
	lead, err := file.Peek(12)
	if err != nil {
		return nil, errHeader
	}
	from, length := 10, int(binary.LittleEndian.Uint16(lead[8:]))
	if lead[6] > 1 {
		from, length = 12, int(binary.LittleEndian.Uint32(lead[8:]))
	}
	header, err := file.Peek(from + length)
	if err != nil {
		return nil, errHeader
	}
	text := string(header[from:])
	descr, shape := npyDescr.FindStringSubmatch(text), npyShape.FindStringSubmatch(text)
	if descr == nil || shape == nil {
		return nil, errHeader
	}
	var dims []int
	for _, number := range digits.FindAllString(shape[1], -1) {
		size, err := strconv.Atoi(number)
		dims = append(dims, size)
		if err != nil {
			return nil, errHeader
		}
	}
	match := npyType.FindStringSubmatch(descr[1])
	if match == nil && strings.Contains(text, "|O") {
		if len(dims) == 0 {
			return nil, errPickle
		}
		return nil, errors.New(string(errPickle)) // these are the images or the labels, so they cannot be left out
	}
	if match == nil {
		return nil, notImages(fmt.Sprintf("its values are of NumPy type %s, not plain numbers", printable(descr[1], longestClass)))
	}
	a := &array{start: len(header), dims: dims, fortran: npyFortran.MatchString(text), class: match[2][0], order: binary.LittleEndian}
	a.size, _ = strconv.Atoi(match[2][1:])
	if a.class == 'U' {
		a.size *= 4
	}
	if match[1] == ">" {
		a.order = binary.BigEndian
	}
	return a, nil
}
