package host

import (
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"strings"
	"time"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/session"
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

// checkpointIsDue counts the weights, the last good ones, and Adam's two moments.
func (s *Session) checkpointIsDue() bool {
	return s.sinceCheckpoint >= checkpointEvery && s.sinceCheckpoint.Seconds()*checkpointBytesPerSecond >= float64(4*s.Now().weightBytes)
}

// save writes the session if its owner wants it kept. A failure becomes the session's warning, and what could
// not be written stays in memory.
func (s *Session) save(withCheckpoint bool) (saved bool) {
	s.job.Leave()
	defer s.account()
	record, warning := s.live.Record(s.kept && withCheckpoint), ""
	if s.nextSave = time.Now().Add(saveEvery); withCheckpoint {
		s.sinceCheckpoint = 0
	}
	if !s.kept {
		return true
	}
	switch err := s.write(record); {
	case errors.Is(err, store.ErrMissing): // its owner has deleted it
		s.end()
	case err != nil:
		warning, s.nextSave = "This session is not being saved, so keep this page open: "+Unwritable(err).Error()+".", time.Now().Add(retrySaveEvery)
	}
	if warning != s.warning {
		slog.Warn("saving a session", "failing", warning != "")
		s.warning = warning
		s.publish()
	}
	return warning == ""
}

func (s *Session) write(record session.Record) error {
	summary := s.summary()
	err := s.host.writeRecord(s.ID, record, func(entry *store.Entry) error {
		if entry.Kind == "" && s.stored {
			return store.ErrMissing
		} else if entry.Kind == "" {
			entry.Kind, entry.Owners[s.owner] = store.Session, ""
		}
		entry.Saved, entry.Summary, entry.Thinned = time.Now(), summary, false
		return nil
	})
	if err == nil {
		s.stored = true
		s.live.Saved()
	}
	return err
}

func (h *Host) writeRecord(id string, record session.Record, edit func(*store.Entry) error) error {
	put := map[string]store.Part{headPart: store.PartOf(record.Head)}
	for name, part := range record.New {
		put[name] = part
	}
	return h.store.Write(store.Change{ID: id, Put: put, Edit: func(entry *store.Entry) error {
		entry.Uses = record.Uploads
		maps.DeleteFunc(entry.Parts, func(part string, _ int) bool { return part != headPart && !record.Parts[part] })
		return edit(entry)
	}})
}

// summary is what a session is called until its owner names it.
func (s *Session) summary() string {
	if s.Now() == nil {
		s.publish()
	}
	view, names := s.Now(), []string{}
	if view.Lesson != nil {
		return "Lesson: " + view.Lesson.Title
	}
	for _, run := range view.Snapshot.Runs {
		names = append(names, run.Name)
	}
	return view.Snapshot.Source().Label + ": " + strings.Join(names, "; ")
}

func (s *Session) restore() (*session.Session, error) {
	s.host.thinning.RLock()
	head, err := s.host.store.Read(s.ID, headPart)
	s.host.thinning.RUnlock()
	if err != nil {
		return nil, errs.AsUnreadable(err)
	}
	s.kept, s.stored = true, true
	return session.Restore(services{s}, head)
}

// Unwritable explains a failure to write to the disk, and keeps the machine's paths to its log.
func Unwritable(err error) error {
	if err == nil || errs.CodeOf(err) != errs.Internal {
		return err
	}
	slog.Error("writing to the data folder", "error", err)
	cause := errors.New("the reason is in its log")
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		cause = path.Err
	}
	return errs.New(errs.Full, "the server cannot write to its disk (%v); %s", cause, freeRoom)
}
