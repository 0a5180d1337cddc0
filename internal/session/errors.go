package session

import "fmt"

// Reason says what kind of refusal an error is.
type Reason int

// The reasons.
const (
	Invalid Reason = iota
	NotFound
	NotOwner
	Full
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

var errGone = Refuse(NotFound, "there is no such session on this server; it may have been restarted")
