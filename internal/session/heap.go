package session

import (
	"runtime"
	"runtime/metrics"
)

// Sessions reserve their memory. Whatever else can grow large, such as an import or the frames that viewers
// have yet to take, is held against the heap as it is, and the limit that the runtime has been given.

// New work may fill this share of the limit, which leaves room for those who are already there to draw and save.
const newWorkShare = 0.85

// heapFits reports whether some more bytes keep the heap within a share of its limit.
func heapFits(bytes int, share float64) bool {
	fits := func() bool {
		samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/gomemlimit:bytes"}}
		metrics.Read(samples)
		return float64(samples[0].Value.Uint64())+float64(bytes) <= share*float64(samples[1].Value.Uint64())
	}
	if fits() {
		return true
	}
	runtime.GC() // since garbage was counted too
	return fits()
}

// makeRoom is for work that is about to allocate some bytes. It has unused sessions leave memory if need be, and
// refuses if that is not enough.
func (m *Manager) makeRoom(bytes int) error {
	return m.freeUntil(func() bool { return heapFits(bytes, newWorkShare) })
}
