package turns

import (
	"math"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

type habit struct {
	weight     float64
	turn, rest time.Duration
}

// play runs jobs for a minute on a clock of its own, and returns the seconds that each got and its longest wait.
func play(t *testing.T, cores int, habits ...habit) (got []float64, longest []time.Duration) {
	got, longest = make([]float64, len(habits)), make([]time.Duration, len(habits))
	synctest.Test(t, func(t *testing.T) {
		queue, start := NewQueue(cores, func(int) {}), time.Now()
		var playing sync.WaitGroup
		for i, h := range habits {
			playing.Go(func() {
				job := queue.NewJob()
				defer job.Leave()
				for time.Sleep(h.rest); time.Since(start) < time.Minute; got[i] += h.turn.Seconds() {
					asked := time.Now()
					<-job.Ask(h.weight)
					longest[i] = max(longest[i], time.Since(asked))
					time.Sleep(h.turn)
				}
			})
		}
		playing.Wait()
		if queue.Crowd() != 0 {
			t.Errorf("%d jobs are left", queue.Crowd())
		}
	})
	return got, longest
}

func TestTimeIsSharedByWeightWhateverTheLengthOfTurns(t *testing.T) {
	got, _ := play(t, 2, habit{1, Length, 0}, habit{1, 4 * Length, 0}, habit{1, Length / 3, 0}, habit{2.9, Length, 0}, habit{0.1, Length, 0})
	for i, want := range []float64{20, 20, 20, 58, 2} {
		if math.Abs(got[i]-want) > 0.5 {
			t.Errorf("job %d got %.1f s, want %v", i, got[i], want)
		}
	}
}

func TestHugeStepsKeepNobodyWaiting(t *testing.T) {
	if got, longest := play(t, 2, habit{1, 9 * time.Second, 0}, habit{1, 9 * time.Second, 0}, habit{1, Length, 0}); longest[2] > overrun || got[2] < 50 {
		t.Errorf("the small job got %.1f s, and waited for up to %v", got[2], longest[2])
	}
}

func TestALateJobDoesNotMakeUpForLostTime(t *testing.T) {
	if got, longest := play(t, 1, habit{1, Length, 0}, habit{1, Length, 30 * time.Second}); math.Abs(got[1]-15) > 0.1 || longest[0] > 3*Length {
		t.Errorf("the late job got %.1f s, and the other waited for up to %v", got[1], longest[0])
	}
}

func TestATurnThatWasNeverTakenCostsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		job := NewQueue(1, func(int) {}).NewJob()
		job.Ask(1)
		time.Sleep(time.Second)
		job.Leave()
		if job.charged != 0 {
			t.Errorf("it is charged %v s", job.charged)
		}
	})
}

func TestAShortTurnIsNotChargedForAStallAtItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		job := NewQueue(1, func(int) {}).NewJob()
		<-job.Ask(1)
		job.ChargeAtMost(Length)
		time.Sleep(time.Second)
		<-job.Ask(1)
		time.Sleep(time.Second) // the next turn has no such limit
		job.Leave()
		if want := Length.Seconds() + 1; job.charged != want {
			t.Errorf("it is charged %v s, want %v", job.charged, want)
		}
	})
}
