package session

import (
	"math"
	"testing"
	"testing/synctest"
	"time"
)

// This runs on a clock of its own, on which computing takes no time.
func TestTheWatchablePaceStartsSlowlyAndTakesAboutFifteenSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, taken := pacer{Pace: Paces[0]}, 0
		start := time.Now()
		for p.resume(); taken < 4690; time.Sleep(p.wait()) {
			for p.spend(taken, 4690) {
				taken++
			}
			if time.Since(start) <= time.Second && taken > 30 {
				t.Fatalf("%d steps in the first second", taken)
			}
		}
		if seconds := time.Since(start).Seconds(); math.Abs(seconds-15) > 2 {
			t.Errorf("it takes %v seconds", seconds)
		}
	})
}
