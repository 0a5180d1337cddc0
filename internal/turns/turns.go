// Package turns shares the cores fairly among jobs that each want a lot of them.
//
// It is stride scheduling: a job is charged the time that it uses, divided by its weight, and the next turn
// goes to the waiting job that has been charged least.
package turns

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"
)

// Length is how long a turn should be.
const Length = 10 * time.Millisecond

// A job that cannot stop within this time, such as one step of a huge model, no longer keeps others waiting.
const overrun = 5 * Length

// Queue hands out turns.
type Queue struct {
	cores   int
	onCrowd func(jobs int)

	mutex   sync.Mutex
	waiting []*Job
	playing []*Job // within their time
	crowd   int
	clock   float64 // the charge of the job that last began a turn
}

// NewQueue returns a queue for some cores. It calls onCrowd whenever the number of jobs that want one changes.
func NewQueue(cores int, onCrowd func(jobs int)) *Queue {
	return &Queue{cores: cores, onCrowd: onCrowd}
}

// Crowd is the number of jobs that have a turn or are waiting for one.
func (q *Queue) Crowd() int {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return q.crowd
}

// Job is one goroutine's place in a queue.
type Job struct {
	queue   *Queue
	turn    chan struct{}
	inQueue bool
	weight  float64
	charged float64
	began   time.Time     // zero unless it has a turn
	away    time.Duration // in this turn
	most    time.Duration // that this turn can be charged
	timer   *time.Timer
}

// NewJob returns a job that wants no turn yet.
func (q *Queue) NewJob() *Job { return &Job{queue: q, turn: make(chan struct{}, 1)} }

// Ask ends the job's turn, if it has one, and returns a channel that says when the next begins.
func (j *Job) Ask(weight float64) <-chan struct{} {
	q := j.queue
	q.mutex.Lock()
	defer q.mutex.Unlock()
	j.stop()
	if !j.inQueue {
		j.charged = max(j.charged, q.clock) // resting earns no credit
		j.inQueue, q.crowd = true, q.crowd+1
		q.onCrowd(q.crowd)
	}
	if debt := j.charged - q.clock; debt > 0 { // what was run up at a low weight is forgiven at a high one
		j.charged = q.clock + debt*min(1, j.weight/weight)
	}
	j.weight = weight
	q.waiting = append(q.waiting, j)
	q.handOut()
	return j.turn
}

// Begin says that the job has woken for its turn. It is not charged for the time that that took.
func (j *Job) Begin() { j.away = time.Since(j.began) }

// GiveWay lets other goroutines run during a turn. The job is not charged for that.
func (j *Job) GiveWay() {
	start := time.Now()
	runtime.Gosched()
	j.away += time.Since(start)
}

// ChargeAtMost is for a job that knows its turn to have been short, whatever else kept the processor from it.
func (j *Job) ChargeAtMost(longest time.Duration) { j.most = longest }

// Leave ends the job's turn, or its wait.
func (j *Job) Leave() {
	q := j.queue
	q.mutex.Lock()
	defer q.mutex.Unlock()
	j.stop()
	if j.inQueue {
		j.inQueue, q.crowd = false, q.crowd-1
		q.onCrowd(q.crowd)
	}
	q.handOut()
}

func (j *Job) stop() {
	isThis := func(other *Job) bool { return other == j }
	j.queue.waiting, j.queue.playing = slices.DeleteFunc(j.queue.waiting, isThis), slices.DeleteFunc(j.queue.playing, isThis)
	if j.began.IsZero() {
		return
	}
	j.timer.Stop()
	select {
	case <-j.turn: // it never took it
	default:
		j.charged += min(j.most, time.Since(j.began)-j.away).Seconds() / j.weight
	}
	j.began, j.away = time.Time{}, 0
}

func (q *Queue) handOut() {
	for len(q.playing) < q.cores && len(q.waiting) > 0 {
		next := slices.MinFunc(q.waiting, func(a, b *Job) int { return cmp.Compare(a.charged, b.charged) })
		q.waiting = slices.DeleteFunc(q.waiting, func(j *Job) bool { return j == next })
		q.playing, q.clock = append(q.playing, next), max(q.clock, next.charged)
		next.began, next.most, next.timer = time.Now(), math.MaxInt64, time.AfterFunc(overrun, q.passOverruns)
		next.turn <- struct{}{}
	}
}

func (q *Queue) passOverruns() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.playing = slices.DeleteFunc(q.playing, func(j *Job) bool { return time.Since(j.began) >= overrun })
	q.handOut()
}
