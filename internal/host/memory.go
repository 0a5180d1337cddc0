package host

import (
	"cmp"
	"slices"
	"time"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/train"
)

const (
	// Sessions may hold this share of the memory limit. The rest is for drawing, saving, importing and the collector.
	sessionShare = 0.55
	// A session is large if it holds more than one share of that, and several large ones may hold the other together.
	largeAbove, largeShare = 0.1, 0.5
	// When room is needed, a session that is training or unsaved gives way only once it has been unused for this long.
	grace = 10 * time.Second
	// Once a small session has been refused, large ones give way for longer than the page waits to try again. They
	// come back meanwhile only if all then fit in a share.
	shortFor, shortShare = 30 * time.Second, 0.75
)

var errNoMemory = errs.New(errs.Full, `the server has no memory left for this; try again later, or with smaller "layers" or "conv", fewer runs or fewer images`)

// needs is the memory that a session takes. Sessions on the same images share those.
type needs struct {
	training, other int // the other is its view, and its parts that are not saved
	images          images
}

type images struct {
	source  *dataset.Source
	options dataset.Options
}

func needsOf(e config.Experiment) needs {
	const perWeight, perValue, perRun = 4 * 6, 4 * 4, 1 << 19 // copies of float32, and scratch
	size := e.Size()
	return needs{perWeight*size.Weights + perValue*size.Values + perRun*len(e.Runs)*e.SettingsAt(0)[0].Repeats + train.MapBytes(e), 4 * size.Weights, images{e.Source(), e.SettingsAt(0)[0].Options()}}
}

// Release ends a use of the session.
func (s *Session) Release() {
	s.host.mutex.Lock()
	defer s.host.mutex.Unlock()
	s.holds, s.lastUsed = s.holds-1, time.Now()
}

func (h *Host) idleAt(s *Session) time.Time {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if s.holds > 0 {
		return time.Now().Add(h.limits.Idle)
	}
	return s.lastUsed.Add(h.limits.Idle)
}

// saveIfNeeded reports whether the session may leave memory.
func (s *Session) saveIfNeeded() bool {
	return s.stored && s.warning == "" && s.live.Checkpointed() || s.save(true)
}

// retire saves the session and ends it, if nobody has used it for a while.
func (s *Session) retire(unusedFor time.Duration) {
	h, saved := s.host, s.saveIfNeeded()
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if !saved {
		s.lastUsed = time.Now() // so that it tries again later
	} else if s.holds == 0 && time.Since(s.lastUsed) >= unusedFor {
		s.retired = true
		h.forget(s)
		s.end()
	}
}

// unload keeps only the view of a session that rests with its page open, until its next command.
func (s *Session) unload() {
	if s.live.Training() != nil && !s.live.Running() && !s.live.Unscored() && s.saveIfNeeded() {
		s.live.Unload()
		s.account()
	}
}

func (h *Host) forget(s *Session) {
	if h.resident[s.ID] == s {
		delete(h.resident, s.ID)
	}
}

// account notes what the session now takes.
func (s *Session) account() {
	now := needsOf(s.Now().Snapshot.Experiment)
	if now.other += s.live.PendingBytes(); s.live.Training() == nil {
		now.training = 0
	}
	s.host.mutex.Lock()
	defer s.host.mutex.Unlock()
	s.needs = now
}

// reserve finds the memory to train an experiment instead of the present one.
func (s *Session) reserve(e config.Experiment) error {
	h, wanted, budget := s.host, needsOf(e), s.host.sessionBytes()
	if h.isLarge(wanted) && h.isShort() {
		budget *= shortShare
	}
	err := h.freeUntil(func() bool {
		h.mutex.Lock()
		before := s.needs
		was, _ := h.held()
		s.needs = wanted
		all, large := h.held()
		h.mutex.Unlock()
		crowdsOut := h.isLarge(wanted) && large > wanted.training && float64(large) > largeShare*h.sessionBytes()
		if (all <= was || float64(all) <= budget && !crowdsOut) && (all <= was && !h.isLarge(wanted) || hasRoom(max(all-was, 2*wanted.other))) {
			return true
		}
		h.mutex.Lock()
		defer h.mutex.Unlock()
		s.needs = before
		return false
	})
	if err != nil && !h.isLarge(wanted) {
		h.shortUntil.Store(new(time.Now().Add(shortFor)))
	}
	return err
}

func (h *Host) isShort() bool {
	until := h.shortUntil.Load()
	return until != nil && time.Now().Before(*until)
}

// giveWay is for a large session that is too busy with commands for freeUntil to catch it resting.
func (s *Session) giveWay() {
	if s.host.isShort() && s.host.isLarge(s.needs) {
		s.unload()
	}
}

// freeUntil has other sessions give up memory, one by one, until something fits: first the large ones that are
// resting, and then the unused ones, which leave.
func (h *Host) freeUntil(fits func() bool) error {
	if fits() {
		return nil
	}
	for _, s := range h.inMemory(func(s *Session) bool {
		return !s.answering.Load() && h.isLarge(s.needs) && s.Now() != nil && !s.isTraining()
	}) {
		if s.visit(s.unload); fits() {
			return nil
		}
	}
	for _, s := range h.unused() {
		if s.leave(); fits() {
			return nil
		}
	}
	return errNoMemory
}

// leave asks an unused session to retire at once.
func (s *Session) leave() {
	if s.visit(func() { s.retire(0) }); s.alive.Err() != nil {
		<-s.gone
	}
}

// unused lists the sessions that may be asked to leave, the longest unused first.
func (h *Host) unused() []*Session {
	since := map[*Session]time.Time{}
	unused := h.inMemory(func(s *Session) bool {
		_, stored := h.store.Entry(s.ID)
		since[s] = s.lastUsed
		return s.holds == 0 && (time.Since(s.lastUsed) > grace || stored && !s.isTraining())
	})
	slices.SortFunc(unused, func(a, b *Session) int { return cmp.Or(since[a].Compare(since[b]), cmp.Compare(a.ID, b.ID)) })
	return unused
}

func (h *Host) sessionBytes() float64 { return sessionShare * float64(h.limits.Memory) }

func (h *Host) isLarge(n needs) bool {
	return float64(n.training) > max(largeAbove*h.sessionBytes(), largeWorkBytes)
}

// held is what all sessions take, and what the large ones' training does.
func (h *Host) held() (all, large int) {
	shared := map[any]int{}
	for _, s := range h.resident {
		if all += s.needs.training + s.needs.other; h.isLarge(s.needs) {
			large += s.needs.training
		}
		if of := s.needs.images; of.source != nil && of.source.Own != nil {
			shared[of.source], shared[of] = len(of.source.Own.Bytes), of.source.Own.PreparedBytes(of.options)
		}
	}
	for _, size := range shared {
		all += size
	}
	return all, large
}
