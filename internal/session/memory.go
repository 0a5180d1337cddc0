package session

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/experiment"
)

const (
	// Sessions may hold this share of the memory limit. The rest is for drawing, saving, importing and the collector.
	sessionShare = 0.55
	// When room is needed, a session that is training or unsaved gives way only once it has been unused for this long.
	grace = 10 * time.Second
)

// tenancy is a session's stay in memory.
type tenancy struct {
	ready, gone chan struct{}
	failure     error // why it has gone
	retired     bool

	holds    int // by requests and sockets
	lastUsed time.Time
	needs    needs
}

// needs is the memory that an experiment takes. Sessions on the same images share those.
type needs struct {
	bytes  int
	images images
}

type images struct {
	source  *dataset.Source
	options dataset.Options
}

func needsOf(e experiment.Experiment) needs {
	return needs{e.Bytes(), images{e.Source(), e.SettingsAt(0)[0].Options()}}
}

// Release ends a use of the session.
func (s *Session) Release() {
	s.manager.mutex.Lock()
	defer s.manager.mutex.Unlock()
	s.holds, s.lastUsed = s.holds-1, time.Now()
}

func (m *Manager) idleAt(s *Session) time.Time {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if s.holds > 0 {
		return time.Now().Add(m.limits.Idle)
	}
	return s.lastUsed.Add(m.limits.Idle)
}

// retire saves the session and ends it, if nobody has used it for a while.
func (s *Session) retire(unusedFor time.Duration) {
	m := s.manager
	saved := s.stored && s.warning == "" && s.Present.CheckpointStep == s.steps()
	if !saved {
		saved = s.save(true)
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !saved {
		s.lastUsed = time.Now() // so that it tries again later
	} else if s.holds == 0 && time.Since(s.lastUsed) >= unusedFor {
		s.retired = true
		m.forget(s)
		s.end()
	}
}

func (m *Manager) forget(s *Session) {
	if m.resident[s.ID] == s {
		delete(m.resident, s.ID)
	}
}

// withRoomFor makes a training, if there is memory for its experiment or some can be freed.
func (s *Session) withRoomFor(e experiment.Experiment, start func() (*experiment.Training, error)) (*experiment.Training, error) {
	m, before := s.manager, s.needs
	err := m.freeUntil(func() bool {
		held, growth := m.setNeeds(s, needsOf(e))
		fits := growth <= 0 || held <= m.sessionBytes() && heapFits(growth, newWorkShare)
		if !fits {
			m.setNeeds(s, before)
		}
		return fits
	})
	if err != nil {
		return nil, err
	}
	training, err := start()
	if err != nil {
		m.setNeeds(s, before)
	}
	return training, err
}

// freeUntil asks unused sessions to leave memory, one by one, until something fits.
func (m *Manager) freeUntil(fits func() bool) error {
	for asked := map[string]bool{}; !fits(); {
		unused := m.longestUnused(asked)
		if unused == nil {
			return errNoMemory
		}
		asked[unused.ID] = true
		unused.visit(func() { unused.retire(0) })
		if unused.alive.Err() != nil {
			<-unused.gone
		}
	}
	return nil
}

// setNeeds returns what all sessions then hold, and how much that has grown.
func (m *Manager) setNeeds(s *Session, wanted needs) (held, growth int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	before := m.held()
	s.needs = wanted
	held = m.held()
	return held, held - before
}

func (m *Manager) longestUnused(except map[string]bool) *Session {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, s := range slices.SortedFunc(maps.Values(m.resident), func(a, b *Session) int { return cmp.Or(a.lastUsed.Compare(b.lastUsed), cmp.Compare(a.ID, b.ID)) }) {
		if s.holds > 0 || except[s.ID] {
			continue
		}
		if _, stored := m.store.Entry(s.ID); time.Since(s.lastUsed) > grace || stored && s.Now().State.Status != Running {
			return s
		}
	}
	return nil
}

func (m *Manager) sessionBytes() int { return int(sessionShare * float64(m.limits.Memory)) }

func (m *Manager) held() (bytes int) {
	shared := map[any]int{}
	for _, s := range m.resident {
		bytes += s.needs.bytes + s.shelf.bytes()
		if of := s.needs.images; of.source != nil && of.source.Own != nil {
			shared[of.source], shared[of] = len(of.source.Own.Bytes), of.source.Own.PreparedBytes(of.options)
		}
	}
	for _, size := range shared {
		bytes += size
	}
	return bytes
}
