package parallel_test

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
	"autoencoder-playground/internal/train"
	"autoencoder-playground/internal/train/traintest"
)

func weights(training *train.Training) (all string) {
	for _, run := range training.Snapshot().Runs {
		all += traintest.Weights(run.Model)
	}
	return all
}

// withSlowWorker repeats some work until a slow worker has joined in a few of its jobs, and returns how often. In each,
// that worker must get no further than the task it began, and that must be half of an even share at most, if cut says so.
func withSlowWorker(t *testing.T, workers int, cut bool, work func()) (times int) {
	var joined atomic.Int64
	parallel.UseWorkers(t, workers, func(did, of int) {
		if joined.Add(1); did > 1 || cut && of < 2*workers {
			t.Errorf("of %d workers, the slow one did %d of %d tasks", workers, did, of)
		}
	})
	for ; times < 4 || joined.Load() < 10; times++ {
		work()
	}
	return times
}

func TestASlowWorkerChangesNoWeight(t *testing.T) {
	for _, c := range []struct {
		sharedBy, settings string
		cut                bool // every job is large enough for that
	}{
		{"image", `"layers": [200], "batch": 128`, true},
		{"weights", `"layers": [100], "batch": 25, "tied": false`, false},
		{"run", `"layers": [8], "runs": [{}, {"level": 0.1}, {"level": 0.2}, {"rate": 0.01}, {"rate": 0.02}]`, false},
	} {
		e := traintest.Parse(t, nil, `{"train_size": 6400, "epochs": 1000, `+c.settings+`}`)
		for _, workers := range []int{5, parallel.MaxWorkers} {
			delayed := traintest.Start(e)
			steps := withSlowWorker(t, workers, c.cut, delayed.Step)
			parallel.UseWorkers(t, 1, nil)
			alone := traintest.Start(e)
			for range steps {
				alone.Step()
			}
			if weights(delayed) != weights(alone) {
				t.Errorf("shared by %s, %d workers have other weights than one after %d steps", c.sharedBy, workers, steps)
			}
		}
	}
}

func TestASlowWorkerLosesMostOfItsShareOfAProduct(t *testing.T) {
	w, a, c := engine.Wrap(kernel.NewMatrix(200, 200)), kernel.NewMatrix(20, 200), kernel.NewMatrix(20, 200)
	for _, w := range []engine.Parameter{w, w.T()} {
		m := engine.NewMultiplier(a.Rows, w)
		withSlowWorker(t, parallel.MaxWorkers, true, func() { m.Mul(c, a, w, nil) })
	}
}

func TestOthersTakeTheRestOfAStalledWorkersImages(t *testing.T) {
	const workers, images = 8, 128
	parallel.UseWorkers(t, workers, nil)
	var stalled int // the size of the first slice to begin, which waits for all the other images
	var first atomic.Bool
	var done atomic.Int64
	inUse := make([]atomic.Bool, engine.Slots())
	engine.NewStage(nil, func(s engine.Slice) {
		if inUse[s.Slot].Swap(true) {
			t.Errorf("two slices have slot %d", s.Slot)
		}
		if !first.Swap(true) {
			for stalled = s.To - s.From; int(done.Load()) < images-stalled; {
				runtime.Gosched()
			}
		}
		runtime.Gosched()
		done.Add(int64(s.To - s.From))
		inUse[s.Slot].Store(false)
	}).Run(images)
	if stalled > images/workers/2 {
		t.Errorf("it kept %d images of %d", stalled, images)
	}
}

func TestWorkersWhoseRunsAreDoneHelpWithTheLast(t *testing.T) {
	parallel.UseWorkers(t, 4, nil)
	var helped atomic.Bool
	giveUp := time.Now().Add(30 * time.Second)
	engine.NewJobs(func(int) int { return 1 }, func(run int) {
		for run == 3 && !helped.Load() && time.Now().Before(giveUp) {
			parallel.For(8, func(worker, _ int) {
				helped.CompareAndSwap(false, worker > 0)
				runtime.Gosched()
			})
		}
	}).Run([]int{0, 1, 2, 3})
	if !helped.Load() {
		t.Error("the last run had only its own worker")
	}
}
