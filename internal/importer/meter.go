package importer

import (
	"sync"
)

// unpackingShare is how much of the progress is spent on finding out what the files are.
const unpackingShare = 0.1

// meter turns bytes read into a fraction that only grows.
type meter struct {
	sync.Mutex
	report          func(float64)
	from, to, shown float64
	done, total     int64
}

func (m *meter) begin(from, to float64, total int64) {
	m.Lock()
	defer m.Unlock()
	m.from, m.to, m.done, m.total = from, to, 0, total
}

func (m *meter) add(bytes int) {
	const step = 0.005
	if m.report == nil {
		return
	}
	m.Lock()
	defer m.Unlock()
	m.done += int64(bytes)
	if now := m.from + (m.to-m.from-step)*min(1, float64(m.done)/float64(max(1, m.total))); now >= m.shown+step {
		m.shown = now
		m.report(now)
	}
}

func (m *meter) finish() {
	if m.report != nil {
		m.report(1)
	}
}
