package session

import (
	"math"
	"testing"
	"testing/synctest"
	"time"
)

// This runs on a clock of its own, on which computing takes no time.
func TestTheWatchablePaceStartsSlowlyAndTakesAboutFifteenSecondsUnlessHeavy(t *testing.T) {
	for stepWork, seconds := range map[float64]float64{1e7: 15, 1e8: 15.0 / 4} {
		synctest.Test(t, func(t *testing.T) {
			p, taken := pacer{Pace: Paces[0]}, 0
			start := time.Now()
			for p.resume(); taken < 4690; time.Sleep(p.wait()) {
				for p.spend(taken, 4690, stepWork) {
					taken++
				}
				if time.Since(start).Seconds() <= seconds/15 && taken > 30 {
					t.Fatalf("%d steps at the very start", taken)
				}
			}
			if took := time.Since(start).Seconds(); math.Abs(took/seconds-1) > 0.13 {
				t.Errorf("steps of %v take %v seconds", stepWork, took)
			}
		})
	}
}
