package parallel

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestEveryTaskRunsOnceAndWorkersNeverOverlap(t *testing.T) {
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			for round := range 2000 {
				runs, inside := make([]int, round%40), make([]atomic.Int32, Workers)
				For(len(runs), func(worker, task int) {
					if inside[worker].Add(1) != 1 {
						t.Errorf("worker %d ran two tasks at once", worker)
					}
					runs[task]++
					inside[worker].Add(-1)
				})
				for task, count := range runs {
					if count != 1 {
						t.Errorf("task %d of %d ran %d times", task, len(runs), count)
					}
				}
				if round%200 == 0 {
					time.Sleep(2 * spinFor)
				}
			}
		})
	}
	group.Wait()
}

func TestASleepingHelperJoinsIn(t *testing.T) {
	if Workers < 2 {
		t.Skip("one core")
	}
	for helpers[0].state.Load() != asleep {
		time.Sleep(spinFor)
	}
	meeting := make(chan struct{})
	For(2, func(_, _ int) {
		select {
		case meeting <- struct{}{}:
		case <-meeting:
		case <-time.After(30 * time.Second):
			t.Error("the two tasks never ran at once")
		}
	})
}

func TestAHelpersPanicReachesTheCaller(t *testing.T) {
	if Workers < 2 {
		t.Skip("one core")
	}
	defer func() {
		if recover() == nil {
			t.Error("the caller noticed nothing")
		}
	}()
	helped := make(chan struct{}, Workers)
	For(Workers, func(worker, _ int) {
		if worker > 0 {
			helped <- struct{}{}
			panic("in a helper")
		}
		helped <- <-helped
	})
}
