package parallel

import (
	"sync"
	"sync/atomic"
)

// spare has a place for each core but one, for all calls of Ahead together.
var spare = make(chan struct{}, Workers-1)

// Ahead sets at most so many spare cores on n long tasks that the caller is going to do in order. They work from the
// last to meet it, and give up as soon as anything trains. Each task must run only once and repeat its outcome, a
// panic included, as those of sync.OnceValue do. stop leaves the rest undone, and waits for those under way.
func Ahead(n, most int, do func(task int)) (stop func()) {
	var left atomic.Int64
	var helpers sync.WaitGroup
	left.Store(int64(n))
	for range min(n, most, cap(spare)) {
		select {
		case spare <- struct{}{}:
			helpers.Go(func() {
				defer func() { _ = recover(); <-spare }() // the caller meets the panic when it comes to that task
				for task := left.Add(-1); task >= 0 && callers.Load() == 0; task = left.Add(-1) {
					do(int(task))
				}
			})
		default:
		}
	}
	return func() {
		left.Store(0)
		helpers.Wait()
	}
}
