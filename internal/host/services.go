package host

import (
	"time"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/train"
	"autoencoder-playground/internal/turns"
)

// A timeline holds this much of weights, and those that are not on disk share more.
const timelineBytes, unsavedTimelineBytes = 16 << 20, 192 << 20

// services is a session.Host.
type services struct{ *Session }

func (s services) Lesson(name string) *lesson.Lesson { return s.host.Library.Named(name) }

func (s services) Find(name, digest string) (*dataset.Source, error) {
	return s.host.finderOf(s.owner)(name, digest)
}

func (s services) Admit() error {
	if !s.kept {
		return nil
	}
	return s.host.admit(s.owner, 0)
}

func (s services) Prepare(e config.Experiment) (*train.Data, error) {
	if err := s.reserve(e); err != nil {
		return nil, err
	}
	return s.host.loader.Load(e)
}

func (s services) Read(part string) ([]byte, error) {
	if entry, _ := s.host.store.Entry(s.ID); entry.Parts[part] > largeWorkBytes {
		if err := s.host.makeRoom(2 * entry.Parts[part]); err != nil { // and as much for what is made of it
			return nil, err
		}
	}
	return s.host.store.Read(s.ID, part)
}

// Yield lets a command take a few short steps out of turn.
func (s services) Yield() error {
	if t := s.live; t == nil || t.Training() == nil || t.Training().StepWork() >= shortStep || time.Since(s.commandBegan) > turns.Length {
		<-s.job.Ask(max(1, s.weight()))
	}
	if s.alive.Err() != nil {
		return errStopping
	}
	return nil
}

func (s services) TimelineBytes() int {
	if s.stored {
		return timelineBytes
	}
	return min(timelineBytes, unsavedTimelineBytes/(1+len(s.host.inMemory(nil))))
}
