package session

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/memo"
	"autoencoder-playground/internal/turns"
)

// A session takes this many commands a second, after a burst of more.
const commandsPerSecond, commandBurst = 100, 1000

// Session is one visitor's experiment. Its own goroutine does all the training and carries out all the
// commands; everyone else sees only the moments that it publishes.
type Session struct {
	ID      string
	owner   string // the hash of their secret
	manager *Manager
	tenancy // which the manager's mutex guards

	requests chan func()
	limiter  *rate.Limiter
	alive    context.Context
	end      context.CancelFunc
	shelf    *shelf
	recalls  *memo.Memo[string, recalled]
	moment   atomic.Pointer[Moment]

	viewers, guests atomic.Int32 // all who watch, and those of them who are not the owner

	// The rest belongs to the session's goroutine.
	history
	training *experiment.Training
	ghosts   [][]experiment.Point
	course   course
	lesson   *lesson.Lesson // nil if none is open
	playing  bool           // it stays so at the end, so that more epochs or a restart carry on
	pace     pacer
	job      *turns.Job
	commands int
	observed int // the step of the curves' last points

	wanted, stored  bool // its owner wants it kept; it is in the store
	warning         string
	sinceCheckpoint time.Duration // of computing
	schedule
}

// hashOf is what is kept of a visitor's secret, so that a copy of the store lets nobody in.
func hashOf(visitor string) string {
	hash := sha256.Sum256([]byte(visitor))
	return hex.EncodeToString(hash[:])
}

// OwnedBy reports whether a visitor's secret is the owner's.
func (s *Session) OwnedBy(visitor string) bool {
	return subtle.ConstantTimeCompare([]byte(hashOf(visitor)), []byte(s.owner)) == 1
}

// CheckOwner refuses anyone but the owner.
func (s *Session) CheckOwner(visitor string) error {
	if !s.OwnedBy(visitor) {
		return errNotOwner
	}
	return nil
}

// Do carries out a visitor's command, and returns the state once it has taken effect and been saved.
func (s *Session) Do(visitor string, command Command) (State, error) {
	return s.change(visitor, command.Text("type"), func() (string, error) { return command.apply(s) })
}

// wants reports whether the session is to be kept after a type of command. Where there is no room for it, it can
// still be played and paused.
func (s *Session) wants(command string) (bool, error) {
	if s.wanted || command == "play" { // which the page presses by itself
		return s.wanted, nil
	}
	err := s.manager.checkNewEntry(s.owner, 0)
	if slices.Contains([]string{"pause", "step", "pace"}, command) {
		return err == nil, nil
	}
	return true, err
}

func (s *Session) change(visitor, command string, apply func() (notice string, err error)) (state State, err error) {
	if err := s.CheckOwner(visitor); err != nil {
		return State{}, err
	}
	if !s.limiter.Allow() {
		return State{}, Refuse(Full, "a session takes %d commands a second at most; slow down", commandsPerSecond)
	}
	return within(s, func() (State, error) {
		wanted, err := s.wants(command)
		if err != nil {
			return State{}, err
		}
		wasRunning := s.running()
		notice, err := apply()
		if err != nil {
			return State{}, err
		}
		s.commands++
		if !wasRunning {
			s.pace.resume()
		}
		s.wanted = wanted
		s.restingSince, s.nextCharts = time.Now(), time.Time{}
		s.training.Observe()
		s.publish()
		s.save(false)
		state := s.Now().State
		state.Notice = notice
		return state, nil
	})
}

// within has the session's goroutine do something between two steps.
func within[T any](s *Session, do func() (T, error)) (none T, err error) {
	type answer struct {
		value T
		err   error
	}
	reply := make(chan answer, 1)
	select {
	case s.requests <- func() {
		value, err := do()
		reply <- answer{value, err}
	}:
	case <-s.gone:
	}
	select {
	case a := <-reply:
		return a.value, a.err
	case <-s.gone:
	}
	select {
	case a := <-reply: // it was the last thing that the session did
		return a.value, a.err
	default:
		return none, errStopping
	}
}

// visit is within, for something that has no result and does not matter if the session has gone.
func (s *Session) visit(do func()) {
	_, _ = within(s, func() (any, error) {
		do()
		return nil, nil
	})
}

// Now returns the latest moment.
func (s *Session) Now() *Moment { return s.moment.Load() }

// Watch counts a viewer until leave is called. The context ends then, or with the session.
func (s *Session) Watch(visitor string) (watching context.Context, leave func(), err error) {
	m, guest := s.manager, int32(1)
	if int(m.viewers.Add(1)) > m.limits.Viewers {
		m.viewers.Add(-1)
		return nil, nil, Refuse(Full, "the server has the %d viewers that it takes; try again later", m.limits.Viewers)
	}
	if s.OwnedBy(visitor) {
		guest = 0
	}
	s.viewers.Add(1)
	if s.guests.Add(guest) == 1 && guest == 1 { // it has been shared
		s.visit(func() {
			if !s.wanted && m.checkNewEntry(s.owner, 0) == nil {
				s.wanted = true
				s.save(false)
			}
		})
	}
	watching, cancel := context.WithCancel(s.alive)
	return watching, func() {
		cancel()
		s.guests.Add(-guest)
		s.viewers.Add(-1)
		m.viewers.Add(-1)
	}, nil
}

// Viewers is how many are watching.
func (s *Session) Viewers() int { return int(s.viewers.Load()) }
