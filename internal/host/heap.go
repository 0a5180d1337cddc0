package host

import (
	"runtime"
	"runtime/metrics"
	"time"

	"golang.org/x/time/rate"
)

// Sessions reserve their memory. Whatever else can grow large, such as an import or the frames that viewers
// have yet to take, is held against the heap as it is, and the limit that the runtime has been given.

// New work may fill this share of the limit, which leaves room for those who are already there to draw and save.
const newWorkShare = 0.85

// heapFits reports whether some more bytes keep the heap within a share of its limit.
func heapFits(bytes int, share float64) bool {
	return fitsWith("/memory/classes/heap/objects:bytes", bytes, share)
}

func fitsWith(measure string, bytes int, share float64) bool {
	samples := []metrics.Sample{{Name: measure}, {Name: "/gc/gomemlimit:bytes"}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64())+float64(bytes) <= share*float64(samples[1].Value.Uint64())
}

var collections = rate.Sometimes{Interval: time.Second}

// mayDraw goes by what the last collection found, since frames are too many for each to wait for one.
func mayDraw() bool {
	const live = "/gc/heap/live:bytes"
	if !fitsWith(live, 0, 1) {
		collections.Do(runtime.GC)
	}
	return fitsWith(live, 0, 1)
}

// hasRoom reports whether there is memory for new work, once the garbage is gone.
func hasRoom(bytes int) bool {
	if heapFits(bytes, newWorkShare) {
		return true
	}
	runtime.GC()
	return heapFits(bytes, newWorkShare)
}

// makeRoom is for work that is about to allocate some bytes. It has unused sessions leave memory if need be, and
// refuses if that is not enough.
func (h *Host) makeRoom(bytes int) error { return h.freeUntil(func() bool { return hasRoom(bytes) }) }
