package importer

import (
	"errors"
	"io"
	"io/fs"
	"unicode"
)

// notImages says why a sound file is no set of images. Beside others that are, it is only left out.
type notImages string

func (e notImages) Error() string { return string(e) }

const errUnknown = notImages("it is not a picture, an IDX or NumPy array, or a table of numbers")

var (
	errCutShort = errors.New("it is cut short; copy or download it again")
	errChanged  = errors.New("it changed while it was being read")
	errPanicked = errors.New("it is damaged, and could not be decoded")
)

// fileError is a fault and the file that has it.
type fileError struct {
	name  string
	cause error
}

func (e fileError) Error() string { return printable(e.name, longestName) + ": " + reason(e.cause) }
func (e fileError) Unwrap() error { return e.cause }

// about names the file that an error is about, unless it names one already.
func about(name string, err error) error {
	if err == nil || errors.As(err, new(fileError)) {
		return err
	}
	return fileError{name, err}
}

// reason words an error for a student, without the path that the system's errors hold.
func reason(err error) string {
	if system, ok := errors.AsType[*fs.PathError](err); ok {
		return "it cannot be read: " + system.Err.Error()
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errCutShort.Error()
	}
	const longest = 400
	return printable(err.Error(), longest)
}

// printable makes a user's text valid UTF-8 on one line, and cuts the middle out of a long one.
func printable(text string, longest int) string {
	letters := []rune(text)
	if len(letters) > longest {
		letters = []rune(string(letters[:longest/2]) + "…" + string(letters[len(letters)-longest/2+1:]))
	}
	for i, letter := range letters {
		if !unicode.IsGraphic(letter) {
			letters[i] = unicode.ReplacementChar
		}
	}
	return string(letters)
}

// guarded turns a panic, which some decoders answer damage with, into an error.
func guarded[T any](do func() (T, error)) (result T, err error) {
	defer func() {
		if recover() != nil {
			err = errPanicked
		}
	}()
	return do()
}
