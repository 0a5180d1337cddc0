package importer

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"autoencoder-playground/internal/bom"
)

type kind int

const (
	pictureFile kind = iota + 1
	idxFile
	npyFile
	textFile
	gzipFile
	zipFile
	tarFile
)

const (
	errOffice   = notImages("it is a spreadsheet or a document; save its table as CSV")
	errHEIC     = notImages("it is a HEIC picture, which cannot be read here; export it as JPEG, or set an iPhone's Camera > Formats to Most Compatible")
	errPickle   = notImages("it holds pickled Python objects, which are not safe to load; save arrays of numbers, not of dtype object, with numpy.savez")
	errArchive  = notImages("this kind of archive cannot be read here; unpack it, or make a zip file")
	errForeign  = notImages("HDF5, MATLAB and Parquet files cannot be read here; save the arrays with numpy.savez, or as CSV")
	errJSON     = notImages("JSON and ARFF files cannot be read here; save the arrays with numpy.savez, or as CSV")
	errAnimated = notImages("it is an animated WebP, which cannot be read here; export its frames as PNG")
	errPicture  = notImages("this kind of picture cannot be read here; export it as PNG or JPEG")
)

// signatures are what files of each kind hold near their start. Pictures are left to package image.
var signatures = []struct {
	at      int
	marks   []string
	kind    kind
	refusal error
}{
	{0, []string{"\x1f\x8b"}, gzipFile, nil},
	{0, []string{"PK\x03\x04", "PK\x05\x06"}, zipFile, nil},
	{257, []string{"ustar\x00", "ustar "}, tarFile, nil},
	{0, []string{"\x93NUMPY"}, npyFile, nil},
	{0, []string{"\x00\x00\x08", "\x00\x00\x09", "\x00\x00\x0b", "\x00\x00\x0c", "\x00\x00\x0d", "\x00\x00\x0e"}, idxFile, nil},
	{4, []string{"ftyphei", "ftyphev", "ftypmif1", "ftypmsf1"}, 0, errHEIC},
	{4, []string{"ftypavi", "JXL ", "jP  \r\n"}, 0, errPicture},
	{30, []string{"ANIM\x06\x00"}, 0, errAnimated},
	{0, []string{"<svg", "%PDF", "8BPS", "P2\n", "P3\n", "P5\n", "P6\n", "II+\x00", "MM\x00+"}, 0, errPicture},
	{0, []string{"\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"}, 0, errPickle},
	{0, []string{"Rar!", "7z\xbc\xaf", "\xfd7zXZ", "BZh9", "\x28\xb5\x2f\xfd"}, 0, errArchive},
	{0, []string{"\x89HDF", "MATLAB ", "PAR1"}, 0, errForeign},
	{0, []string{"[[", "[{", "{\n", "@relation", "@RELATION", `{"`}, 0, errJSON},
	{0, []string{"\xd0\xcf\x11\xe0"}, 0, errOffice},
}

const headBytes = 512

// recognise finds an entry's kind from its content, since names are often wrong.
func (e *entry) recognise() error {
	file, err := e.open()
	if err != nil {
		return err
	}
	defer file.Close()
	buffered := bufio.NewReader(file)
	head, err := buffered.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if len(head) == 0 {
		return errors.New("it is empty")
	}
	if e.kind, err = kindOf(head); e.kind == 0 && err == nil {
		e.kind = pictureFile
		e.bounds, err = measurePicture(io.LimitReader(buffered, MaxHeldBytes))
	}
	return err
}

// kindOf returns no kind for what may be a picture.
func kindOf(head []byte) (kind, error) {
	for _, signature := range signatures {
		for _, mark := range signature.marks {
			if bytes.HasPrefix(head[min(len(head), signature.at):], []byte(mark)) {
				return signature.kind, signature.refusal
			}
		}
	}
	if bytes.HasPrefix(head, []byte("\x89PNG")) {
		return 0, nil // PNG, the commonest, need not be tried as text
	}
	text, _ := io.ReadAll(bom.NewReader(bytes.NewReader(head)))
	if bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\r\f\x1a", r) }) {
		return 0, nil
	}
	return textFile, nil
}
