package session

import (
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"autoencoder-playground/internal/store"
)

const (
	headPart = "head"

	saveEvery      = 2 * time.Second // during training
	saveAfter      = time.Second     // of rest
	retrySaveEvery = 10 * time.Second
	// The weights are saved after this much computing, or more if they are so large that the disk would be busy.
	checkpointEvery, checkpointBytesPerSecond = time.Second, 20e6
)

// head is all of a session but what is on its shelf. It is small enough to save with every command.
type head struct {
	history
	Course   course `json:"course"`
	Playing  bool   `json:"playing"`
	Pace     string `json:"pace"`
	Revision int    `json:"revision"`
	Parts    int    `json:"parts"`
}

// parts returns the names of all that the session needs from its shelf.
func (s *Session) parts() map[string]bool {
	parts := map[string]bool{headPart: true}
	for _, a := range s.attempts() {
		parts[a.Checkpoint], parts[a.Ghosts] = true, true
		for _, m := range a.Timeline {
			parts[m.Part] = true
		}
	}
	for _, taken := range s.course.Taken {
		parts[taken.Part] = true
	}
	return parts
}

// checkpointBytes counts the weights, the last good ones, and Adam's two moments.
func (s *Session) checkpointBytes() int { return 4 * s.training.Experiment().WeightBytes() }

func (s *Session) checkpointIsDue() bool {
	return s.sinceCheckpoint >= checkpointEvery && s.sinceCheckpoint.Seconds()*checkpointBytesPerSecond >= float64(s.checkpointBytes())
}

// save writes the session if its owner wants it kept. A failure becomes the session's warning, and what could
// not be written stays in memory.
func (s *Session) save(withWeights bool) (saved bool) {
	s.job.Leave()
	if s.wanted && withWeights {
		defer s.manager.saving.take(3 * s.checkpointBytes())() // as a record, encoded, and in the store
		s.checkpoint()
	}
	s.noteProgress()
	warning, parts := "", s.parts()
	pending := s.shelf.keep(parts)
	s.nextSave = time.Now().Add(saveEvery)
	if !s.wanted {
		return true
	}
	switch err := s.write(parts, pending); {
	case err == nil:
		s.stored = true
		s.shelf.keep(nil)
	case errors.Is(err, store.ErrMissing): // its owner has deleted it
		s.end()
	default:
		warning, s.nextSave = "This session is not being saved, so keep this page open: "+unwritable(err).Error()+".", time.Now().Add(retrySaveEvery)
	}
	if warning != s.warning {
		slog.Warn("saving a session", "failing", warning != "")
		s.warning = warning
		s.publish()
	}
	return warning == ""
}

func (s *Session) write(parts map[string]bool, pending map[string][]byte) (err error) {
	now := head{history: s.history, Course: s.course, Playing: s.playing, Pace: s.pace.Name, Revision: s.commands, Parts: s.shelf.count}
	if pending[headPart], err = json.Marshal(now); err != nil {
		return err
	}
	return s.manager.store.Write(store.Change{ID: s.ID, Put: pending, Edit: func(entry *store.Entry) error {
		if entry.Kind == "" && s.stored {
			return store.ErrMissing
		} else if entry.Kind == "" {
			entry.Kind, entry.Owners[s.owner] = store.Session, ""
		}
		entry.Saved, entry.Summary, entry.Uses = time.Now(), s.summary(), nil
		for _, a := range s.attempts() {
			if a.Upload != "" && !slices.Contains(entry.Uses, a.Upload) {
				entry.Uses = append(entry.Uses, a.Upload)
			}
		}
		maps.DeleteFunc(entry.Parts, func(part string, _ int) bool { return !parts[part] })
		return nil
	}})
}

// summary is what a session is called until its owner names it.
func (s *Session) summary() string {
	if s.lesson != nil {
		return "Lesson: " + s.lesson.Title
	}
	return s.training.Experiment().Source().Label + ": " + strings.Join(s.training.Names(), "; ")
}

// restore reads the session from the store.
func (s *Session) restore() error {
	var saved head
	text, err := s.manager.store.Read(s.ID, headPart)
	if err == nil {
		err = json.Unmarshal(text, &saved)
	}
	if err != nil {
		return unreadable(err)
	}
	s.wanted, s.stored = true, true
	s.history, s.course = saved.history, saved.Course
	s.playing, s.commands = saved.Playing, saved.Revision
	s.shelf.count = saved.Parts
	s.pace.Pace = Paces[max(0, slices.IndexFunc(Paces, func(p Pace) bool { return p.Name == saved.Pace }))]
	if s.course.Open != "" {
		s.lesson, _ = s.readLesson(s.course.Open, s.course.Taken[s.course.Open]) // the session is of use without it
	}
	if err := s.revive(saved.Present); err != nil {
		return err
	}
	s.training.ScoreStopped()
	return nil
}
