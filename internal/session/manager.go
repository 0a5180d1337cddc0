// Package session keeps visitors' live experiments: who owns each, what it is told to do, how fast it
// trains, and what its viewers see. Sessions share nothing but read-only data and the cores.
package session

import (
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/lesson"
)

// Limits bounds what all sessions together may hold.
type Limits struct {
	Bytes int
	// When room is needed, sessions that nobody has used or watched for this long give way, oldest first.
	AbandonedAfter time.Duration
}

// DefaultLimits holds about 150 sessions of the page's opening experiment, and half as many once
// each has a restart to undo.
var DefaultLimits = Limits{Bytes: 4 << 30, AbandonedAfter: time.Hour}

// Manager holds a server's sessions.
type Manager struct {
	// Library is the lessons that sessions can open by name.
	Library lesson.Library

	limits  Limits
	running sync.WaitGroup

	mutex    sync.Mutex
	sessions map[string]*Session
	bytes    map[*Session]int
}

// NewManager returns a manager with no sessions.
func NewManager(limits Limits, library lesson.Library) *Manager {
	return &Manager{Library: library, limits: limits, sessions: map[string]*Session{}, bytes: map[*Session]int{}}
}

// Create starts a paused session, which only those who know the owner's secret can change.
func (m *Manager) Create(e experiment.Experiment, owner string) (*Session, error) {
	s := newSession(rand.Text(), owner)
	s.course = course{library: m.Library, answers: map[string][]Answer{}}
	s.reserve = func(bytes int) error { return m.reserve(s, bytes) }
	if err := s.restart(e); err != nil {
		return nil, err
	}
	s.publish()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.sessions[s.ID] = s
	m.running.Go(func() {
		defer m.forget(s)
		s.run()
	})
	return s, nil
}

// Get finds a session.
func (m *Manager) Get(id string) (*Session, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	s, ok := m.sessions[id]
	if !ok {
		return nil, errGone
	}
	s.touch()
	return s, nil
}

// Close ends every session, and waits until they have stopped.
func (m *Manager) Close() {
	m.mutex.Lock()
	for _, s := range m.sessions {
		s.end()
	}
	m.mutex.Unlock()
	m.running.Wait()
}

func (m *Manager) forget(s *Session) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	delete(m.sessions, s.ID)
	delete(m.bytes, s)
}

// reserve sets how much memory a session holds, if there is room or room can be made.
func (m *Manager) reserve(s *Session, bytes int) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	over := bytes - m.bytes[s] - m.limits.Bytes
	for _, held := range m.bytes {
		over += held
	}
	var leaving []*Session
	if over > 0 {
		byLastUse := func(a, b *Session) int { return cmp.Compare(a.lastUsed.Load(), b.lastUsed.Load()) }
		for _, other := range slices.SortedFunc(maps.Values(m.sessions), byLastUse) {
			if over > 0 && other != s && other.unusedFor() > m.limits.AbandonedAfter {
				leaving, over = append(leaving, other), over-m.bytes[other]
			}
		}
	}
	if over > 0 {
		return Refuse(Full, "the server has no memory left for this; try smaller \"layers\" or fewer runs, or try again later")
	}
	for _, other := range leaving {
		other.end()
		delete(m.sessions, other.ID)
		delete(m.bytes, other)
	}
	m.bytes[s] = bytes
	return nil
}
