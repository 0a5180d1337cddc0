package session

import (
	"context"
	"crypto/subtle"
	"log/slog"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

const (
	watchedGap   = 56 * time.Millisecond // between the moments that are published during training
	unwatchedGap = 250 * time.Millisecond
	scoreAfter   = 250 * time.Millisecond // of quiet, so that dragging a slider does not wait for whole test sets
)

// Session is one visitor's experiment. Its own goroutine does all the training and carries out all the
// commands; everyone else sees only the moments that it publishes.
type Session struct {
	ID    string
	owner string

	requests chan request
	alive    context.Context
	end      context.CancelFunc
	reserve  func(bytes int) error
	moment   atomic.Pointer[Moment]
	viewers  atomic.Int32
	lastUsed atomic.Int64

	// The rest belongs to the session's goroutine.
	history
	course
	playing     bool // it stays so at the end, so that more epochs or a restart carry on
	pace        pacer
	commands    int
	nextPublish time.Time
}

type request struct {
	command Command
	reply   chan reply
}

type reply struct {
	state State
	err   error
}

func newSession(id, owner string) *Session {
	s := &Session{ID: id, owner: owner, requests: make(chan request, 1), pace: pacer{Pace: Paces[0]}}
	s.alive, s.end = context.WithCancel(context.Background())
	s.touch()
	return s
}

// OwnedBy reports whether a visitor's secret is the owner's.
func (s *Session) OwnedBy(visitor string) bool {
	return subtle.ConstantTimeCompare([]byte(visitor), []byte(s.owner)) == 1
}

// Do carries out a visitor's command, and returns the state once it has taken effect.
func (s *Session) Do(visitor string, command Command) (State, error) {
	if !s.OwnedBy(visitor) {
		return State{}, Refuse(NotOwner, "only the browser that started this session can change it")
	}
	r := request{command, make(chan reply, 1)}
	select {
	case s.requests <- r:
	case <-s.alive.Done():
	}
	select {
	case answer := <-r.reply:
		return answer.state, answer.err
	case <-s.alive.Done():
		return State{}, errGone
	}
}

// Now returns the latest moment.
func (s *Session) Now() *Moment { return s.moment.Load() }

// Watch counts a viewer until leave is called. The context ends then, or with the session.
func (s *Session) Watch() (watching context.Context, leave func()) {
	watching, cancel := context.WithCancel(s.alive)
	s.viewers.Add(1)
	context.AfterFunc(watching, func() {
		s.touch()
		s.viewers.Add(-1)
	})
	return watching, cancel
}

func (s *Session) touch() { s.lastUsed.Store(time.Now().UnixNano()) }

func (s *Session) unusedFor() time.Duration {
	if s.viewers.Load() > 0 {
		return 0
	}
	return time.Since(time.Unix(0, s.lastUsed.Load()))
}

func (s *Session) running() bool { return s.playing && !s.training.Done() }

func (s *Session) run() {
	defer s.end()
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a session ended with a panic", "panic", fault, "stack", string(debug.Stack()))
		}
	}()
	for {
		var work <-chan time.Time // nil at rest, so that a paused session costs nothing
		if s.running() {
			work = time.After(s.pace.wait())
		} else if s.training.Unscored() {
			work = time.After(scoreAfter)
		}
		select {
		case r := <-s.requests:
			r.reply <- s.answer(r.command)
		case <-work:
			s.work()
		case <-s.alive.Done():
			return
		}
	}
}

func (s *Session) answer(command Command) reply {
	wasRunning := s.running()
	notice, err := command.apply(s)
	if err != nil {
		return reply{err: err}
	}
	if s.commands++; !wasRunning {
		s.pace.resume()
	}
	s.publish()
	state := s.Now().State
	state.Notice = notice
	return reply{state: state}
}

// work trains until it is time to show the result, the pace says to wait, or a command has come.
func (s *Session) work() {
	if s.running() {
		s.pace.earn(s.training.Steps())
	}
	stepped := false
	for end := time.Now().Add(watchedGap); s.running() && len(s.requests) == 0 && time.Now().Before(end) && s.pace.spend(); {
		s.step()
		stepped = true
		runtime.Gosched() // a figure that someone is waiting for goes before the next step
	}
	if !s.running() {
		s.training.ScoreStopped()
		s.publish()
	} else if stepped && time.Now().After(s.nextPublish) {
		s.publish()
	}
}

func (s *Session) step() {
	s.training.Step()
	s.training.Observe()
	if s.training.AtEpochEnd() {
		s.training.ScoreStopped()
	}
	if s.training.AtMilestone() {
		s.timeline = s.timeline.with(s.snapshot())
	}
}

func (s *Session) publish() {
	if s.running() {
		s.training.Observe()
	} else {
		s.training.Settle()
	}
	start := time.Now()
	if old := s.moment.Swap(s.newMoment()); old != nil {
		close(old.replaced)
	}
	// Copying a large model takes a while, and must not take over from training it.
	gap := max(watchedGap/2, 10*time.Since(start))
	if s.viewers.Load() == 0 {
		gap = max(gap, unwatchedGap)
	}
	s.nextPublish = start.Add(gap)
}
