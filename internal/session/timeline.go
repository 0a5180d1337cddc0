package session

import (
	"math"
	"slices"

	"autoencoder-playground/internal/experiment"
)

// A timeline holds this much of weights, but at least a few snapshots however large they are.
const timelineBytes, fewestMarks, mostMarks = 16 << 20, 3, 60

// timeline is snapshots from the first step on. Moments share it, so it is never changed in place.
type timeline []*experiment.Snapshot

// Mark is a time that the figures can go back to.
type Mark struct {
	Step  int     `json:"step"`
	Epoch float64 `json:"epoch"`
}

func marksFor(e experiment.Experiment) int {
	return max(fewestMarks, min(mostMarks, timelineBytes/e.WeightBytes()))
}

// with adds a snapshot. When full, it drops the one that leaves the smallest gap in the cube root of the
// step, which keeps the marks densest at the start without leaving later phases bare.
func (t timeline) with(snapshot *experiment.Snapshot) timeline {
	t = append(slices.Clip(t), snapshot)
	if len(t) <= marksFor(snapshot.Experiment) {
		return t
	}
	gap := func(i int) float64 { return math.Cbrt(float64(t[i+1].Step)) - math.Cbrt(float64(t[i-1].Step)) }
	drop := 1
	for i := 2; i < len(t)-1; i++ {
		if gap(i) < gap(drop) {
			drop = i
		}
	}
	return slices.Delete(t, drop, drop+1)
}

// at returns the last snapshot at or before a step.
func (t timeline) at(step int) *experiment.Snapshot {
	after, _ := slices.BinarySearchFunc(t, step+1, func(s *experiment.Snapshot, step int) int { return s.Step - step })
	return t[max(0, after-1)]
}

func (t timeline) marks() (marks []Mark) {
	for _, snapshot := range t {
		marks = append(marks, Mark{snapshot.Step, snapshot.Epoch()})
	}
	return marks
}
