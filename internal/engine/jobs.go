package engine

import (
	"cmp"
	"slices"

	"autoencoder-playground/internal/parallel"
)

// Jobs does several jobs at once, each of which could also use all the cores by itself.
type Jobs[T any] struct {
	work  func(T) int
	do    func(T)
	queue []T
	task  func(worker, job int)
}

// NewJobs takes how long a job is, and how to do it.
func NewJobs[T any](work func(T) int, do func(T)) *Jobs[T] {
	j := &Jobs[T]{work: work, do: do}
	j.task = func(_, job int) { do(j.queue[job]) }
	return j
}

// Run gives each core whole jobs where those share out evenly, since their numbers then stay in its cache. A job
// that outweighs a core's share gets all of them instead. It reorders the jobs, and does not allocate.
func (j *Jobs[T]) Run(jobs []T) {
	slices.SortStableFunc(jobs, func(a, b T) int { return cmp.Compare(j.work(a), j.work(b)) })
	for ; len(jobs) > 0 && !j.shareEvenly(jobs); jobs = jobs[:len(jobs)-1] {
		j.do(jobs[len(jobs)-1])
	}
	slices.Reverse(jobs)
	j.queue = jobs
	parallel.For(len(jobs), j.task)
}

// shareEvenly deals out jobs, the largest first, each to the core that has the least.
func (j *Jobs[T]) shareEvenly(smallestFirst []T) bool {
	var room [parallel.MaxWorkers]int
	loads := room[:parallel.Workers]
	for _, job := range slices.Backward(smallestFirst) {
		loads[slices.Index(loads, slices.Min(loads))] += j.work(job)
	}
	return 4*slices.Min(loads) >= 3*slices.Max(loads)
}
