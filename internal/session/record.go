package session

import (
	"encoding/json"
	"io"
	"slices"

	"autoencoder-playground/internal/errs"
)

// head is all of a session but its parts. It is small enough to save with every command.
type head struct {
	history
	Progress progress `json:"course"`
	Playing  bool     `json:"playing"` // it stays so at the end, so that more epochs or a restart carry on
	Pace     string   `json:"pace"`
	Revision int      `json:"revision"`
	Parts    int      `json:"parts"` // that there have ever been
}

// Record is a session to be saved.
type Record struct {
	Head    []byte
	New     map[string]func(io.Writer) error // the parts that have not been saved; good until the session is next used
	Parts   map[string]bool                  // all that it needs
	Uploads []string                         // the names of the user's data sets that it needs
}

func (h head) record() Record {
	record := Record{Parts: map[string]bool{}}
	record.Head, _ = json.Marshal(h) // plain values cannot fail
	for _, a := range h.attempts() {
		record.Parts[a.Checkpoint], record.Parts[a.Curves], record.Parts[a.Ghosts] = true, true, true
		for _, m := range a.Timeline {
			record.Parts[m.Part] = true
		}
		if a.Upload != "" && !slices.Contains(record.Uploads, a.Upload) {
			record.Uploads = append(record.Uploads, a.Upload)
		}
	}
	for _, taken := range h.Progress.Taken {
		record.Parts[taken.Part] = true
		for _, seen := range taken.Seen {
			record.Parts[seen] = true
		}
	}
	return record
}

// Record returns what there is to save, and forgets the parts that are no longer needed. Training repeats exactly, so
// a session keeps its place even without a new checkpoint of its weights.
func (s *Session) Record(withCheckpoint bool) Record {
	if s.training != nil && withCheckpoint {
		s.checkpoint()
	} else if s.training != nil {
		s.noteProgress()
	}
	s.Pace = s.pace.Name
	record := s.record()
	record.New = map[string]func(io.Writer) error{}
	for name, part := range s.parts.keep(record.Parts) {
		record.New[name] = part.write
	}
	return record
}

// Saved says that the last record has been saved, so that its parts can leave memory.
func (s *Session) Saved() { s.parts.keep(nil) }

// Checkpointed reports whether the last checkpoint has the present weights.
func (s *Session) Checkpointed() bool { return !s.unsaved }

// Restore opens a session from its record's head.
func Restore(host Host, saved []byte) (*Session, error) {
	s := newSession(host)
	if err := json.Unmarshal(saved, &s.head); err != nil {
		return nil, errs.AsUnreadable(err)
	}
	s.pace.Pace = Paces[max(0, slices.IndexFunc(Paces, func(p Pace) bool { return p.Name == s.Pace }))]
	if open := s.Progress.Open; open != "" {
		s.lesson, _ = s.parts.lesson(open, s.Progress.Taken[open]) // the session is of use without it
	}
	s.pace.resume()
	return s, s.Load()
}

// Unload gives up the memory of a resting session's training. Until Load, it can only be asked and saved.
func (s *Session) Unload() {
	s.checkpoint()
	s.training = nil
}

// Load undoes Unload, and otherwise does nothing.
func (s *Session) Load() error {
	if s.training != nil {
		return nil
	} else if err := s.revive(s.Present); err != nil {
		return err
	}
	s.training.ScoreStopped()
	return nil
}

// Thin returns a saved session less all that training can make again: its timelines, and the weights of the attempts
// that it has left. It keeps their settings and curves, its answers, and its present weights.
func Thin(saved []byte) (Record, error) {
	var h head
	if err := json.Unmarshal(saved, &h); err != nil {
		return Record{}, err
	}
	h.Present.thinTimeline()
	for _, left := range [][]attempt{h.Past, h.Future} {
		for i := range left {
			a := &left[i]
			if a.thinTimeline(); !a.Opened && a.Checkpoint != "" {
				a.Checkpoint, a.Step, a.Ghosts, a.Thinned, h.Present.Thinned = "", 0, a.Curves, true, true
			}
		}
	}
	return h.record(), nil
}
