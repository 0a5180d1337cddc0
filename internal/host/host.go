// Package host keeps many sessions on one machine: who owns each, which stay in memory, their turns on the cores,
// their saving, and the quotas. Sessions share nothing but read-only data, the cores and the store.
package host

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

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/memo"
	"autoencoder-playground/internal/parallel"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/store"
	"autoencoder-playground/internal/train"
	"autoencoder-playground/internal/turns"
)

// Limits bounds what a host holds. docs/hosting.md explains each.
type Limits struct {
	Memory, Disk int // in bytes
	Entries      int // sessions and uploads in the store
	EntriesEach  int // of one visitor
	Viewers      int
	Idle         time.Duration // after which a session leaves memory
}

// DefaultLimits suits a laptop.
var DefaultLimits = Limits{Memory: 2 << 30, Disk: 20 << 30, Entries: 20_000, EntriesEach: 1000, Viewers: 2000, Idle: time.Minute}

var (
	errGone     = errs.New(errs.NotFound, "there is no such session on this server; it may have been deleted")
	errNotOwner = errs.New(errs.Forbidden, "only the browser that started this session can change it")
	errStopping = errs.New(errs.Stopping, "the session has stopped for now; try again in a moment")
	errOutdated = errs.New(errs.Unreadable, "an earlier version saved this, and it could not be upgraded, so it has been left as it is; "+
		"if the server's disk was full, its host can make room and start it again")
)

// Host holds a machine's sessions.
type Host struct {
	// Library is the lessons that sessions can open by name.
	Library lesson.Library

	store   *store.Store
	loader  *train.Loader
	limits  Limits
	queue   *turns.Queue
	sources memo.Weak[string, dataset.Source]
	scratch
	pictures *pictures
	viewers  atomic.Int32
	unsaved  atomic.Int32 // sessions that ended so
	running  sync.WaitGroup
	thinning sync.RWMutex // so that no session is opened while it is being thinned

	shortUntil atomic.Pointer[time.Time] // of memory for small sessions

	mutex    sync.Mutex
	resident map[string]*Session
	crashed  map[string]bool
	closed   bool
}

// New returns a host of the sessions in a store.
func New(saved *store.Store, loader *train.Loader, limits Limits, library lesson.Library) *Host {
	return &Host{
		Library: library, store: saved, loader: loader, limits: limits, queue: turns.NewQueue(runtime.GOMAXPROCS(0), parallel.SetCallers),
		scratch: newScratch(), pictures: newPictures(), resident: map[string]*Session{}, crashed: map[string]bool{},
	}
}

// opener makes the experiment that a session holds.
type opener func(*Session) (*session.Session, error)

// Create starts a paused session, which only the visitor can change. One that is temporary is not saved until
// they change or share it. Release it after use.
func (h *Host) Create(e config.Experiment, visitor string, temporary bool) (*Session, error) {
	return h.create(visitor, !temporary, func(s *Session) (*session.Session, error) { return session.New(services{s}, e) })
}

// Copy starts a session of the visitor's own, which carries on from this one's weights and lesson step.
// Release it after use.
func (s *Session) Copy(visitor string) (*Session, error) {
	h := s.host
	return h.create(visitor, true, func(own *Session) (*session.Session, error) {
		if err := own.reserve(s.Now().Snapshot.Experiment); err != nil { // before the weights are copied
			return nil, err
		}
		original, err := s.within(func() (session.Original, error) {
			if err := s.live.Load(); err != nil {
				return session.Original{}, err
			}
			return s.live.Original(), nil
		})
		if err != nil {
			return nil, err
		}
		copied, err := session.Copy(services{own}, original)
		if source := original.Experiment.Source(); err == nil && source.Own != nil {
			err = h.shareUpload(source.Name, own.owner)
		}
		return copied, err
	})
}

func (h *Host) create(visitor string, kept bool, open opener) (*Session, error) {
	if kept {
		if err := h.admitEntry(hashOf(visitor), 0); err != nil {
			return nil, err
		}
	}
	return h.hold(rand.Text(), hashOf(visitor), func(s *Session) (live *session.Session, err error) {
		if s.live, err = open(s); err != nil || !kept {
			return s.live, err
		}
		s.kept = true
		return s.live, Unwritable(s.write(s.live.Record(false)))
	})
}

// Use finds a session, and brings it into memory if need be. Release it after use.
func (h *Host) Use(id string) (*Session, error) {
	switch entry, _ := h.store.Entry(id); {
	case entry.Kind == store.Session && entry.Format < store.Version:
		return nil, errOutdated
	case entry.Kind == store.Session:
		return h.hold(id, slices.Collect(maps.Keys(entry.Owners))[0], (*Session).restore)
	case entry.Kind == store.Damaged:
		return nil, errs.AsUnreadable(store.ErrDamaged)
	}
	return h.hold(id, "", nil)
}

// hold returns the session in memory. If there is none, it opens one.
func (h *Host) hold(id, owner string, open opener) (*Session, error) {
	h.mutex.Lock()
	s, closed := h.resident[id], h.closed
	if s == nil && open != nil && !closed {
		s = &Session{
			ID: id, owner: owner, host: h, requests: make(chan func(), 1), limiter: rate.NewLimiter(commandsPerSecond, commandBurst),
			recalled: memo.New[recall, *train.Snapshot](1), job: h.queue.NewJob(),
			ready: make(chan struct{}), gone: make(chan struct{}), failure: errStopping,
		}
		s.alive, s.end = context.WithCancel(context.Background())
		h.resident[id] = s
		h.running.Go(func() { h.serve(s, open) })
	}
	if s != nil {
		s.holds++
	}
	h.mutex.Unlock()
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

// serve is a session's goroutine. A panic ends only this session, which opens again as last saved, paused.
func (h *Host) serve(s *Session, open opener) {
	defer func() {
		fault := recover()
		if fault != nil {
			slog.Error("a session ended with a panic", "panic", fault, "stack", string(debug.Stack()))
			s.failure = fmt.Errorf("a session panicked: %v", fault)
		}
		s.end()
		s.job.Leave()
		s.live = nil // whoever still points at the session must not keep its training in memory
		h.mutex.Lock()
		defer h.mutex.Unlock()
		h.forget(s)
		if fault != nil {
			h.crashed[s.ID] = true
		}
		close(s.gone)
	}()
	var err error
	if s.live, err = open(s); err != nil {
		s.failure = err
		return
	}
	h.mutex.Lock()
	s.live.Playing = s.live.Playing && !h.crashed[s.ID]
	delete(h.crashed, s.ID)
	h.mutex.Unlock()
	s.publish()
	close(s.ready)
	s.run()
	if !s.retired && !s.save(true) {
		h.unsaved.Add(1)
	}
}

// Close saves and ends every session.
func (h *Host) Close() error {
	h.mutex.Lock()
	h.closed = true
	for _, s := range h.resident {
		s.end()
	}
	h.mutex.Unlock()
	h.running.Wait()
	if unsaved := h.unsaved.Load(); unsaved > 0 {
		return fmt.Errorf("the latest work of %s could not be saved; what was saved before will open", plural.Of(int(unsaved), "session"))
	}
	return nil
}

// Health is how a host stands.
type Health struct {
	Sessions   int `json:"sessions"` // in memory
	Training   int `json:"training"`
	Viewers    int `json:"viewers"`
	Goroutines int `json:"goroutines"`
	Stored     int `json:"stored_bytes"`
}

// Health counts what the host holds.
func (h *Host) Health() Health {
	return Health{len(h.inMemory(nil)), h.queue.Crowd(), int(h.viewers.Load()), runtime.NumGoroutine(), h.store.Bytes()}
}

// inMemory returns the sessions that pass a test, or all. The test may read what the host's mutex guards.
func (h *Host) inMemory(wanted func(*Session) bool) (found []*Session) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, s := range h.resident {
		if wanted == nil || wanted(s) {
			found = append(found, s)
		}
	}
	return found
}

func (h *Host) watchedAndTraining() int {
	return len(h.inMemory(func(s *Session) bool { return s.viewers.Load() > 0 && s.isTraining() }))
}
