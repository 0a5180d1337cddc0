// Package session is one live experiment: its commands, pace, undo, timeline and lesson. It knows no disk, quota or
// visitor, and starts no goroutine. One goroutine at a time uses a session, and any may use its views.
package session

import (
	"time"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/train"
)

// Host is what a session needs from the program that it lives in.
type Host interface {
	// Lesson returns one from the menu, or nil.
	Lesson(name string) *lesson.Lesson
	// Find is a config.Finder.
	Find(name, digest string) (*dataset.Source, error)
	// Admit may refuse new work, which there would be no room to keep.
	Admit() error
	// Prepare makes room to train an experiment instead of the present one, and returns its data.
	Prepare(e config.Experiment) (*train.Data, error)
	// Read returns a part that has been saved. Any goroutine may call it.
	Read(part string) ([]byte, error)
	// Yield comes before each step that a command waits for. Its error ends the command.
	Yield() error
	// TimelineBytes is how much of weights a timeline may hold.
	TimelineBytes() int
}

// Session is an experiment that someone is working on.
type Session struct {
	head
	host  Host
	parts *parts
	pace  pacer

	training *train.Training // nil while it is unloaded
	ghosts   train.Curves
	unsaved  bool           // it has moved on from the present attempt's checkpoint
	lesson   *lesson.Lesson // nil if none is open
}

func newSession(host Host) *Session {
	return &Session{host: host, parts: &parts{read: host.Read, pending: map[string]*part{}}, pace: pacer{Pace: Paces[0]}}
}

// New starts a session, paused.
func New(host Host, e config.Experiment) (*Session, error) {
	s := newSession(host)
	return s, s.restart(e)
}

// Training is for looking at, and nil while the session is unloaded.
func (s *Session) Training() *train.Training { return s.training }

// Running reports whether the session wants to take steps.
func (s *Session) Running() bool { return s.training != nil && s.Playing && !s.training.Done() }

// Unscored reports whether Score has work to do.
func (s *Session) Unscored() bool { return s.training != nil && s.training.Unscored() }

// Score measures the runs that have stopped on the whole test set.
func (s *Session) Score() { s.training.ScoreStopped() }

// UntilStep is how long the pace wants a running session to wait.
func (s *Session) UntilStep() time.Duration { return s.pace.wait() }

// Advance takes a step if the session is running and its pace allows one. In a hurry, the curves do with fewer points.
func (s *Session) Advance(hurried bool) (stepped bool) {
	if !s.Running() {
		return false
	}
	if taken, all := s.training.Steps(); !s.pace.spend(taken, all, s.training.StepWork()) {
		return false
	}
	s.step(hurried || s.pace.hurries())
	return true
}

func (s *Session) step(hurried bool) {
	s.parts.detach()
	s.training.Step()
	s.unsaved = true
	s.Present.Thinned = s.Present.Thinned && s.Present.Checkpoint != "" // or all that it lost is being made again
	marks := s.training.AtMilestone() && s.markIsDue()
	if marks || !hurried || s.training.AtEpochEnd() {
		s.training.Observe()
	} else {
		s.training.ObserveSparingly()
	}
	if s.training.AtEpochEnd() {
		s.training.ScoreStopped()
	}
	if marks {
		s.mark()
	}
}

func (s *Session) steps() int {
	taken, _ := s.training.Steps()
	return taken
}

// snapshot has the curves up to the present step, if training rests there.
func (s *Session) snapshot() *train.Snapshot {
	if !s.Running() {
		s.training.Settle()
	}
	snapshot := s.training.Snapshot()
	snapshot.Ghosts = s.ghosts.OnFirstSeed()
	return snapshot
}
