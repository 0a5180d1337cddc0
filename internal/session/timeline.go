package session

import (
	"math"
	"slices"
)

// A timeline has at least a few snapshots however large they are, and keeps a few once its attempt is left behind.
const fewestMarks, mostMarks, marksLeft = 3, 60, 5

// Mark is a time that the figures can go back to.
type Mark struct {
	Step  int     `json:"step"`
	Epoch float64 `json:"epoch"`
}

type savedMark struct {
	Mark
	Part string `json:"part"` // a snapshot; none is needed for the random weights of step 0
}

// timeline is marks from the first step on. Views share it, so it is never changed in place.
//
// Marks are spread evenly in the cube root of the step, which keeps them densest at the start without leaving
// later phases bare.
type timeline []savedMark

func (s *Session) roomForMarks() int {
	return max(fewestMarks, min(mostMarks, s.host.TimelineBytes()/(4*s.training.Size().Weights)))
}

// markIsDue is false so near the last mark that a new one would soon be dropped.
func (s *Session) markIsDue() bool {
	taken, all := s.training.Steps()
	last := s.Present.Timeline[len(s.Present.Timeline)-1].Step
	return math.Cbrt(float64(taken))-math.Cbrt(float64(last)) >= 0.9*math.Cbrt(float64(all))/float64(s.roomForMarks())
}

func (s *Session) mark() {
	var mark savedMark
	if s.steps() > 0 || s.Present.Opened {
		snapshot := s.training.Snapshot()
		mark = savedMark{Mark{snapshot.Step, snapshot.Epoch()}, s.putTensors(snapshot.File(), false)}
	}
	s.Present.Timeline = append(slices.Clip(s.Present.Timeline), mark).within(s.roomForMarks())
}

// within drops the marks that leave the smallest gaps, until there is room.
func (t timeline) within(room int) timeline {
	for t = slices.Clone(t); len(t) > room; {
		gap := func(i int) float64 { return math.Cbrt(float64(t[i+1].Step)) - math.Cbrt(float64(t[i-1].Step)) }
		drop := 1
		for i := 2; i < len(t)-1; i++ {
			if gap(i) < gap(drop) {
				drop = i
			}
		}
		t = slices.Delete(t, drop, drop+1)
	}
	return t
}

// thinTimeline leaves only the start.
func (a *attempt) thinTimeline() {
	a.Thinned = a.Thinned || len(a.Timeline) > 1
	if a.Timeline = a.Timeline[:1]; !a.Opened {
		a.Timeline[0] = savedMark{}
	}
}

// until returns the marks at or before a step, and at least the first.
func (t timeline) until(step int) timeline {
	after, _ := slices.BinarySearchFunc(t, step+1, func(m savedMark, step int) int { return m.Step - step })
	return t[:max(1, after)]
}

func (t timeline) marks() (marks []Mark) {
	for _, m := range t {
		marks = append(marks, m.Mark)
	}
	return marks
}
