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
	m, before, asked := s.manager, s.needs, map[*Session]bool{}
	for {
		fits, unused := m.reserve(s, needsOf(e), asked)
		if fits {
			break
		}
		if unused == nil {
			return nil, errNoMemory
		}
		asked[unused] = true
		unused.visit(func() { unused.retire(0) })
	}
	training, err := start()
	if err != nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		s.needs = before
	}
	return training, err
}

// reserve sets a session's needs if they fit, and otherwise names the next session to ask for its room.
func (m *Manager) reserve(s *Session, wanted needs, asked map[*Session]bool) (fits bool, unused *Session) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	before, held := s.needs, m.held()
	s.needs = wanted
	if m.held() <= max(held, m.sessionBytes()) {
		return true, nil
	}
	s.needs = before
	for _, other := range slices.SortedFunc(maps.Values(m.resident), func(a, b *Session) int { return cmp.Or(a.lastUsed.Compare(b.lastUsed), cmp.Compare(a.ID, b.ID)) }) {
		if other.holds > 0 || asked[other] {
			continue
		}
		if _, stored := m.store.Entry(other.ID); time.Since(other.lastUsed) > grace || stored && other.Now().State.Status != Running {
			return false, other
		}
	}
	return false, nil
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
