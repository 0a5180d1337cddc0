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

// Pieces is how many tasks each worker's share of a job should be cut into. A processor of more than two cores may
// have slow ones, and the fast ones can take over only what those have not begun.
func Pieces() int {
	if Workers > 2 {
		return 3
	}
	return 1
}

// job is a call of For.
type job struct {
	taken  atomic.Bool
	do     func(worker, task int)
	fault  atomic.Pointer[string] // a panic of a helper's, for the caller to raise
	shares [MaxWorkers]share
}

// share is the tasks that a worker starts on, padded so that no two lie in one cache line.
type share struct {
	next atomic.Int32 // the first unclaimed
	end  int32
	_    [120]byte
}

// helper is a goroutine that works on others' jobs.
type helper struct {
	state atomic.Int32
	wake  chan struct{}
	_     [128]byte
}

// A helper's state is one of these. The last two have a job's number added.
const idle, asleep, offered, working = 0, 1, MaxWorkers, 2 * MaxWorkers

var (
	jobs    [MaxWorkers]job
	helpers = startHelpers(Workers - 1)
	callers atomic.Int32
)

// SetCallers says how many goroutines have long work that calls For. Once they fill the cores by themselves,
// helpers would only be in their way.
func SetCallers(n int) { callers.Store(int32(n)) }

// For calls do for every task below n, and returns when all are done. No two of those calls at one time get
// the same worker, a number below Workers. It does not allocate. A task may call For too, and is then helped by
// those who have run out of other work.
func For(n int, do func(worker, task int)) {
	if n >= 2 && int(callers.Load()) <= max(1, Workers/2) && anyoneFree() {
		for number := range int32(len(jobs)) {
			if j := &jobs[number]; j.taken.CompareAndSwap(false, true) {
				j.run(number, n, do)
				return
			}
		}
	}
	for task := range n {
		do(0, task)
	}
}

// Share returns the bounds of one of several near-equal parts of n.
func Share(n, parts, part int) (from, to int) {
	return part * n / parts, (part + 1) * n / parts
}

func anyoneFree() bool {
	for i := range helpers {
		if helpers[i].state.Load() < offered {
			return true
		}
	}
	return false
}

func (j *job) run(number int32, n int, do func(worker, task int)) {
	defer j.finish(number)
	j.do = do
	// Each worker starts on the same share every time, so its data stays in its core's cache.
	for i := range Workers {
		from, to := Share(n, Workers, i)
		j.shares[i].next.Store(int32(from))
		j.shares[i].end = int32(to)
	}
	for i := range helpers {
		h := &helpers[i]
		if !h.state.CompareAndSwap(idle, offered+number) && h.state.CompareAndSwap(asleep, offered+number) {
			h.wake <- struct{}{}
		}
	}
	j.work(0, do)
}

func (j *job) work(worker int, do func(worker, task int)) {
	for offset := range Workers {
		s := &j.shares[(worker+offset)%Workers]
		for task := s.next.Add(1) - 1; task < s.end; task = s.next.Add(1) - 1 {
			do(worker, int(task))
		}
	}
}

// finish dismisses the helpers who have not begun, and waits for the others.
func (j *job) finish(number int32) {
	for i := range helpers {
		state := &helpers[i].state
		state.CompareAndSwap(offered+number, idle)
		for spins := 1; state.Load() == working+number; spins++ {
			if spins%(10*spinsPerYield) == 0 {
				runtime.Gosched()
			}
		}
	}
	j.do = nil
	fault := j.fault.Swap(nil)
	j.taken.Store(false)
	if fault != nil {
		panic(*fault)
	}
}

func startHelpers(count int) []helper {
	team := make([]helper, count)
	for i := range team {
		team[i].wake = make(chan struct{}, 1)
		go team[i].serve(func(j *job) { j.work(1+i, j.do) })
	}
	return team
}

// serve does its part in every job that it is offered in time.
func (h *helper) serve(part func(*job)) {
	for {
		if number := h.awaitOffer(); h.state.CompareAndSwap(offered+number, working+number) {
			jobs[number].forCaller(part)
			h.state.Store(idle)
		}
	}
}

func (j *job) forCaller(part func(*job)) {
	defer func() {
		if cause := recover(); cause != nil {
			j.fault.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
		}
	}()
	part(j)
}

// awaitOffer returns a job's number.
func (h *helper) awaitOffer() int32 {
	for spins, start := 1, time.Now(); ; spins++ {
		if state := h.state.Load(); state >= offered {
			return state - offered
		} else if spins%spinsPerYield != 0 {
			continue
		}
		if time.Since(start) > spinFor && h.state.CompareAndSwap(idle, asleep) {
			<-h.wake
			start = time.Now()
		} else {
			runtime.Gosched()
		}
	}
}
