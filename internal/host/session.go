package host

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/memo"
	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/train"
	"autoencoder-playground/internal/turns"
)

// A session takes this many commands a second, after a burst of more.
const commandsPerSecond, commandBurst = 100, 1000

// Session is a visitor's session, in memory. Its own goroutine does all the training and carries out all the
// commands; everyone else sees only the views that it publishes.
type Session struct {
	ID    string
	owner string // the hash of their secret
	host  *Host

	requests    chan func()
	limiter     *rate.Limiter
	alive       context.Context
	end         context.CancelFunc
	ready, gone chan struct{}
	failure     error // why it has gone

	view            atomic.Pointer[View]
	recalled        *memo.Memo[recall, *train.Snapshot]
	answering       atomic.Bool  // a request, and so perhaps waiting for another session
	viewers, guests atomic.Int32 // all who watch, and those of them who are not the owner

	// The host's mutex guards these.
	holds    int // by requests and sockets
	lastUsed time.Time
	needs    needs

	// The rest belongs to the session's goroutine.
	live            *session.Session
	job             *turns.Job
	kept, stored    bool // its owner wants it kept; it is in the store
	retired         bool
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
func (s *Session) Do(visitor string, command session.Command) (State, error) {
	return s.change(visitor, command.Text("type"), func() (string, error) { return s.live.Do(command) })
}

// keptAfter reports whether the session is to be kept after a type of command. Where there is no room for it, it can
// still be played and paused.
func (s *Session) keptAfter(command string) (bool, error) {
	if s.kept || command == "play" { // which the page presses by itself
		return s.kept, nil
	}
	err := s.host.admitEntry(s.owner, 0)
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
		return State{}, errs.New(errs.Full, "a session takes %d commands a second at most; slow down", commandsPerSecond)
	}
	return s.within(func() (State, error) {
		kept, err := s.keptAfter(command)
		if err != nil {
			return State{}, err
		}
		defer s.account()
		s.commandBegan = time.Now()
		notice, err := apply()
		if err != nil {
			return State{}, err
		}
		s.kept, s.restingSince, s.nextCharts = kept, time.Now(), time.Time{}
		s.publish()
		s.save(false)
		state := s.Now().State(true)
		state.Notice = notice
		return state, nil
	})
}

// within has the session's goroutine do something between two steps.
func (s *Session) within[T any](do func() (T, error)) (T, error) { return s.withinTime(nil, do) }

// withinTime may give up waiting, though the thing may still be done.
func (s *Session) withinTime[T any](late <-chan time.Time, do func() (T, error)) (none T, err error) {
	type answer struct {
		value T
		err   error
	}
	reply := make(chan answer, 1)
	select {
	case s.requests <- func() {
		s.answering.Store(true)
		value, err := do()
		s.answering.Store(false)
		reply <- answer{value, err}
	}:
	case <-s.gone:
	case <-late:
		return none, errStopping
	}
	select {
	case a := <-reply:
		return a.value, a.err
	case <-s.gone:
	case <-late:
	}
	select {
	case a := <-reply: // it was the last thing that the session did
		return a.value, a.err
	default:
		return none, errStopping
	}
}

// visit is within, for something that has no result and does not matter if the session has gone. The visitor may be
// another session that this one is waiting for, so it does not wait for ever.
func (s *Session) visit(do func()) {
	const patience = 5 * time.Second
	_, _ = s.withinTime(time.After(patience), func() (any, error) {
		do()
		return nil, nil
	})
}

// Now returns the latest view.
func (s *Session) Now() *View { return s.view.Load() }

func (s *Session) isTraining() bool { return s.Now() != nil && s.Now().Status() == session.Running }

// Watch counts a viewer until leave is called. The context ends then, or with the session.
func (s *Session) Watch(visitor string) (watching context.Context, leave func(), err error) {
	h, guest := s.host, int32(1)
	if int(h.viewers.Add(1)) > h.limits.Viewers {
		h.viewers.Add(-1)
		return nil, nil, errs.New(errs.Full, "the server has the %d viewers that it takes; try again later", h.limits.Viewers)
	}
	if s.OwnedBy(visitor) {
		guest = 0
	}
	s.viewers.Add(1)
	if s.guests.Add(guest) == 1 && guest == 1 { // it has been shared
		s.visit(func() {
			if !s.kept && h.admitEntry(s.owner, 0) == nil {
				s.kept = true
				s.save(false)
			}
		})
	}
	watching, cancel := context.WithCancel(s.alive)
	return watching, func() {
		cancel()
		s.guests.Add(-guest)
		s.viewers.Add(-1)
		h.viewers.Add(-1)
	}, nil
}

// Viewers is how many are watching.
func (s *Session) Viewers() int { return int(s.viewers.Load()) }
