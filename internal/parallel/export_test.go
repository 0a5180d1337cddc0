package parallel

import (
	"runtime"
	"testing"
)

// UseWorkers gives one test so many workers, whatever the cores. If there is a report, the last worker is as slow as
// can be: it finishes no task until the others have begun all the rest, and then reports how many it did, of how many.
func UseWorkers(t *testing.T, workers int, report func(did, of int)) {
	before, team := Workers, helpers
	t.Cleanup(func() { Workers, helpers = before, team })
	Workers, helpers = workers, make([]helper, workers-1)
	for i := range helpers {
		part := func(j *job) {
			j.work(1+i, func(worker, task int) {
				runtime.Gosched() // so that the others get to join in
				j.do(worker, task)
			})
		}
		if report != nil && i == len(helpers)-1 {
			part = func(j *job) { j.workSlowly(1+i, report) }
		}
		helpers[i].wake = make(chan struct{}, 1)
		go helpers[i].serve(part)
	}
}

func (j *job) workSlowly(worker int, report func(did, of int)) {
	did := 0
	j.work(worker, func(worker, task int) {
		for i := range Workers {
			for j.shares[i].next.Load() < j.shares[i].end {
				runtime.Gosched()
			}
		}
		j.do(worker, task)
		did++
	})
	if did > 0 {
		report(did, int(j.shares[Workers-1].end))
	}
}
