// Package errs holds the errors that a user is meant to read.
package errs

import (
	"errors"
	"fmt"
	"log/slog"
)

// Code says what kind of refusal an error is. Its value is the API's status for it.
type Code int

// The codes.
const (
	Invalid    Code = 400
	Forbidden  Code = 403
	NotFound   Code = 404
	Stopping   Code = 409
	Unreadable Code = 422 // what was saved is damaged
	Full       Code = 429 // a limit has been reached
	Internal   Code = 500
)

// Error is a refusal, in words for a student.
type Error struct {
	Code    Code
	Message string
}

func (e *Error) Error() string { return e.Message }

// New returns an Error.
func New(code Code, format string, values ...any) error {
	return &Error{code, fmt.Sprintf(format, values...)}
}

// CodeOf returns an error's code, which is Internal unless it is or wraps an Error.
func CodeOf(err error) Code {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return Internal
}

// wrap gives a code to an error that has none. Something missing is the fault of whatever named it.
func wrap(code Code, format string, err error) error {
	switch known := CodeOf(err); {
	case err == nil:
		return nil
	case known != Internal && known != NotFound:
		return New(known, "%v", err)
	}
	return New(code, format, err)
}

// AsInvalid blames an error on the request, unless it has another cause.
func AsInvalid(err error) error { return wrap(Invalid, "%v", err) }

// AsUnreadable blames an error on what was saved, unless it has another cause.
func AsUnreadable(err error) error {
	return wrap(Unreadable, "this cannot be opened, and has been left on the disk as it is: %v", err)
}

// Explain returns what a user may be told of any error, and logs the rest.
func Explain(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	slog.Error("a request failed", "error", err)
	return &Error{Internal, "something went wrong in the server"}
}
