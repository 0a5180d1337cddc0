// Package session keeps visitors' experiments: who owns each, what it is told to do, how fast it trains, what
// its viewers see, and its saving. Sessions share nothing but read-only data, the cores and the store.
package session

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/memo"
	"autoencoder-playground/internal/parallel"
	"autoencoder-playground/internal/store"
	"autoencoder-playground/internal/turns"
)

// Limits bounds what a server holds. docs/hosting.md explains each.
type Limits struct {
	Memory, Disk int // in bytes
	Entries      int // sessions and uploads in the store
	EntriesEach  int // of one visitor
	Viewers      int
	Idle         time.Duration // after which a session leaves memory
}

// DefaultLimits suits a laptop.
var DefaultLimits = Limits{Memory: 2 << 30, Disk: 20 << 30, Entries: 20_000, EntriesEach: 1000, Viewers: 2000, Idle: time.Minute}

// Manager holds a server's sessions.
type Manager struct {
	// Library is the lessons that sessions can open by name.
	Library lesson.Library

	store   *store.Store
	limits  Limits
	queue   *turns.Queue
	sources memo.Weak[string, dataset.Source]
	scratch
	spooled atomic.Int64
	viewers atomic.Int32
	unsaved atomic.Int32 // sessions that ended so
	running sync.WaitGroup

	mutex    sync.Mutex
	resident map[string]*Session
	crashed  map[string]bool
	closed   bool
}

// NewManager returns a manager of the sessions in a store.
func NewManager(saved *store.Store, limits Limits, library lesson.Library) *Manager {
	return &Manager{
		Library: library, store: saved, limits: limits, queue: turns.NewQueue(runtime.GOMAXPROCS(0), parallel.SetCallers),
		scratch:  newScratch(),
		resident: map[string]*Session{}, crashed: map[string]bool{},
	}
}

// Create starts a paused session, which only the visitor can change. One that is passing is not saved until
// they change or share it. Release it after use.
func (m *Manager) Create(e experiment.Experiment, visitor string, passing bool) (*Session, error) {
	return m.create(visitor, !passing, func(s *Session) error { return s.restart(e) })
}

func (m *Manager) create(visitor string, wanted bool, begin func(*Session) error) (*Session, error) {
	if wanted {
		if err := m.checkNewEntry(hashOf(visitor), 0); err != nil {
			return nil, err
		}
	}
	return m.hold(rand.Text(), hashOf(visitor), func(s *Session) error {
		if err := begin(s); err != nil || !wanted {
			return err
		}
		parts := s.parts()
		err := s.write(parts, s.shelf.keep(parts))
		s.wanted, s.stored = true, true
		s.shelf.keep(nil)
		return unwritable(err)
	})
}

// Use finds a session, and brings it into memory if need be. Release it after use.
func (m *Manager) Use(id string) (*Session, error) {
	switch entry, _ := m.store.Entry(id); entry.Kind {
	case store.Session:
		return m.hold(id, slices.Collect(maps.Keys(entry.Owners))[0], (*Session).restore)
	case store.Damaged:
		return nil, unreadable(store.ErrDamaged)
	}
	return m.hold(id, "", nil)
}

// hold returns the session in memory. If there is none, it starts one with begin.
func (m *Manager) hold(id, owner string, begin func(*Session) error) (*Session, error) {
	m.mutex.Lock()
	s, closed := m.resident[id], m.closed
	if s == nil && begin != nil && !closed {
		s = m.newSession(id, owner)
		m.resident[id] = s
		m.running.Go(func() { m.live(s, begin) })
	}
	if s != nil {
		s.holds++
	}
	m.mutex.Unlock()
	switch {
	case closed:
		return nil, errStopping
	case s == nil:
		return nil, errGone
	}
	select {
	case <-s.ready:
		return s, nil
	case <-s.gone:
		return nil, s.failure
	}
}

func (m *Manager) newSession(id, owner string) *Session {
	s := &Session{
		ID: id, owner: owner, manager: m, requests: make(chan func(), 1), limiter: rate.NewLimiter(commandsPerSecond, commandBurst),
		shelf: &shelf{store: m.store, id: id, pending: map[string][]byte{}}, recalls: memo.New[string, recalled](1),
		tenancy: tenancy{ready: make(chan struct{}), gone: make(chan struct{}), failure: errStopping},
		pace:    pacer{Pace: Paces[0]}, job: m.queue.NewJob(),
	}
	s.alive, s.end = context.WithCancel(context.Background())
	return s
}

// live is a session's goroutine. A panic ends only this session, which opens again as last saved, paused.
func (m *Manager) live(s *Session, begin func(*Session) error) {
	defer func() {
		fault := recover()
		if fault != nil {
			slog.Error("a session ended with a panic", "panic", fault, "stack", string(debug.Stack()))
			s.failure = fmt.Errorf("a session panicked: %v", fault)
		}
		s.end()
		s.job.Leave()
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.forget(s)
		if fault != nil {
			m.crashed[s.ID] = true
		}
		close(s.gone)
	}()
	if err := begin(s); err != nil {
		s.failure = err
		return
	}
	m.mutex.Lock()
	s.playing = s.playing && !m.crashed[s.ID]
	delete(m.crashed, s.ID)
	m.mutex.Unlock()
	s.publish()
	close(s.ready)
	s.run()
	if !s.retired && !s.save(true) {
		m.unsaved.Add(1)
	}
}

// Close saves and ends every session.
func (m *Manager) Close() error {
	m.mutex.Lock()
	m.closed = true
	for _, s := range m.resident {
		s.end()
	}
	m.mutex.Unlock()
	m.running.Wait()
	if unsaved := m.unsaved.Load(); unsaved > 0 {
		return fmt.Errorf("the latest work of %d sessions could not be saved; they will open as they last were", unsaved)
	}
	return nil
}

// Health is how a server stands.
type Health struct {
	Sessions   int `json:"sessions"` // in memory
	Training   int `json:"training"`
	Viewers    int `json:"viewers"`
	Goroutines int `json:"goroutines"`
	Stored     int `json:"stored_bytes"`
}

// Health counts what the server holds.
func (m *Manager) Health() Health {
	return Health{m.count(), m.queue.Crowd(), int(m.viewers.Load()), runtime.NumGoroutine(), m.store.Bytes()}
}

func (m *Manager) count() int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return len(m.resident)
}

func (m *Manager) watchedAndTraining() (count int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, s := range m.resident {
		if moment := s.Now(); moment != nil && moment.State.Status == Running && s.viewers.Load() > 0 {
			count++
		}
	}
	return count
}
