// Package parallel spreads very short jobs over the cores.
//
// A training step lasts well under a millisecond and has several stages, so waking a sleeping thread
// for each stage would cost more than it saves. Helpers therefore spin briefly between jobs. They are
// only ever a bonus: the caller does whatever no helper has started, so a busy machine loses nothing.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// MaxWorkers bounds Workers, since a batch has too few images to feed more.
const MaxWorkers = 8

const (
	spinsPerYield = 20_000
	spinFor       = 300 * time.Microsecond
)

// Workers is how many goroutines can work on one job, the caller among them.
var Workers = min(runtime.GOMAXPROCS(0), MaxWorkers)

const (
	idle int32 = iota
	asleep
	offered
	working
)

// worker is a goroutine's part in the current job, padded so that no two share a cache line.
type worker struct {
	state atomic.Int32
	next  atomic.Int32 // its first unclaimed task
	end   int32
	wake  chan struct{}
	_     [128]byte
}

var (
	busy    sync.Mutex
	job     func(worker, task int)
	workers = startHelpers()
	callers atomic.Int32
	fault   atomic.Pointer[string] // a panic of a helper's, for the caller to raise
)

// SetCallers says how many goroutines have long work that calls For. Once they fill the cores by themselves,
// helpers would only be in their way.
func SetCallers(n int) { callers.Store(int32(n)) }

// For calls do for every task below n, and returns when all are done. No two calls at one time get
// the same worker, a number below Workers. It does not allocate.
func For(n int, do func(worker, task int)) {
	if n < 2 || int(callers.Load()) > max(1, Workers/2) || !busy.TryLock() {
		for task := range n {
			do(0, task)
		}
		return
	}
	defer dismissHelpers()
	job = do
	// Each worker starts on the same share every time, so its data stays in its core's cache.
	for i := range workers {
		workers[i].next.Store(int32(i * n / Workers))
		workers[i].end = int32((i + 1) * n / Workers)
	}
	for i := 1; i < Workers; i++ {
		if workers[i].state.Swap(offered) == asleep {
			workers[i].wake <- struct{}{}
		}
	}
	work(workers, 0)
}

// Share returns the bounds of one of several near-equal parts of n.
func Share(n, parts, part int) (from, to int) {
	return part * n / parts, (part + 1) * n / parts
}

func work(team []worker, id int) {
	for offset := range team {
		w := &team[(id+offset)%len(team)]
		for task := w.next.Add(1) - 1; task < w.end; task = w.next.Add(1) - 1 {
			job(id, int(task))
		}
	}
}

func dismissHelpers() {
	for i := 1; i < Workers; i++ {
		state := &workers[i].state
		state.CompareAndSwap(offered, idle)
		for spins := 1; state.Load() == working; spins++ {
			if spins%(10*spinsPerYield) == 0 {
				runtime.Gosched()
			}
		}
	}
	job = nil
	helpers := fault.Swap(nil)
	busy.Unlock()
	if helpers != nil {
		panic(*helpers)
	}
}

func startHelpers() []worker {
	team := make([]worker, Workers)
	for id := 1; id < Workers; id++ {
		team[id].wake = make(chan struct{}, 1)
		go help(team, id)
	}
	return team
}

func help(team []worker, id int) {
	w := &team[id]
	for {
		w.awaitOffer()
		if w.state.CompareAndSwap(offered, working) {
			workForCaller(team, id)
			w.state.Store(idle)
		}
	}
}

func workForCaller(team []worker, id int) {
	defer func() {
		if cause := recover(); cause != nil {
			fault.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
		}
	}()
	work(team, id)
}

func (w *worker) awaitOffer() {
	start := time.Now()
	for spins := 1; w.state.Load() != offered; spins++ {
		if spins%spinsPerYield != 0 {
			continue
		}
		if time.Since(start) > spinFor && w.state.CompareAndSwap(idle, asleep) {
			<-w.wake
			return
		}
		runtime.Gosched()
	}
}
