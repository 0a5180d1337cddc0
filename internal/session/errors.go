package session

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
)

// Reason says what kind of refusal an error is.
type Reason int

// The reasons.
const (
	Invalid Reason = iota
	NotFound
	NotOwner
	Full       // a limit has been reached
	Unreadable // what was saved is damaged
	Stopping
)

// Error is a refusal, in words for a student.
type Error struct {
	Reason  Reason
	Message string
}

func (e *Error) Error() string { return e.Message }

// Refuse returns an Error.
func Refuse(reason Reason, format string, values ...any) error {
	return &Error{reason, fmt.Sprintf(format, values...)}
}

var (
	errGone     = Refuse(NotFound, "there is no such session on this server; it may have been deleted")
	errNotOwner = Refuse(NotOwner, "only the browser that started this session can change it")
	errNoMemory = Refuse(Full, `the server has no memory left for this; try again later, or with smaller "layers", fewer runs or fewer images`)
	errStopping = Refuse(Stopping, "the session has stopped for now; try again in a moment")

	errNoMemoryToDraw = Refuse(Full, "the server has no memory left to draw this; try again later")
)

// ErrCutShort refuses what did not arrive whole.
var ErrCutShort = Refuse(Invalid, "the upload holds no file, or was cut short")

// refusal gives a reason to an error that has none.
func refusal(reason Reason, format string, err error) error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*Error](err); ok && known.Reason != NotFound {
		return Refuse(known.Reason, "%v", err)
	}
	return Refuse(reason, format, err)
}

// AsInvalid blames an error on the request, unless it has another reason.
func AsInvalid(err error) error { return refusal(Invalid, "%v", err) }

func unreadable(err error) error {
	return refusal(Unreadable, "this cannot be opened, and has been left on the disk as it is: %v", err)
}

// unwritable keeps the server's paths to its log.
func unwritable(err error) error {
	if _, known := errors.AsType[*Error](err); err == nil || known {
		return err
	}
	slog.Error("writing to the data folder", "error", err)
	cause := errors.New("the reason is in its log")
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		cause = path.Err
	}
	return Refuse(Full, "the server cannot write to its disk (%v); %s", cause, freeRoom)
}

const freeRoom = `delete something under "My sessions", or ask the host to make room with "playground sessions"`
