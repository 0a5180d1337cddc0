package session

import (
	"math"
	"slices"

	"autoencoder-playground/internal/experiment"
)

const (
	// A timeline holds this much of weights, but at least a few snapshots however large they are.
	timelineBytes, fewestMarks, mostMarks = 16 << 20, 3, 60
	// The timelines that are not on disk share this much.
	unsavedTimelineBytes = 192 << 20
)

// Mark is a time that the figures can go back to.
type Mark struct {
	Step  int     `json:"step"`
	Epoch float64 `json:"epoch"`
}

type savedMark struct {
	Mark
	Part string `json:"part"` // a snapshot's record
}

// timeline is marks from the first step on. Moments share it, so it is never changed in place.
//
// Marks are spread evenly in the cube root of the step, which keeps them densest at the start without leaving
// later phases bare.
type timeline []savedMark

func (s *Session) roomForMarks() int {
	bytes := timelineBytes
	if !s.stored {
		bytes = min(bytes, unsavedTimelineBytes/(1+s.manager.count()))
	}
	return max(fewestMarks, min(mostMarks, bytes/s.training.Experiment().WeightBytes()))
}

// markIsDue is false so near the last mark that a new one would soon be dropped.
func (s *Session) markIsDue() bool {
	taken, all := s.training.Steps()
	last := s.Present.Timeline[len(s.Present.Timeline)-1].Step
	return math.Cbrt(float64(taken))-math.Cbrt(float64(last)) >= 0.9*math.Cbrt(float64(all))/float64(s.roomForMarks())
}

func (s *Session) mark() {
	t, room := s.Present.Timeline, s.roomForMarks()
	snapshot := s.training.Snapshot()
	t = append(slices.Clip(t), savedMark{Mark{snapshot.Step, snapshot.Epoch()}, s.shelf.put(snapshot.Record())})
	for len(t) > room {
		t = t.thinned()
	}
	s.Present.Timeline = t
}

// thinned drops the mark that leaves the smallest gap.
func (t timeline) thinned() timeline {
	gap := func(i int) float64 { return math.Cbrt(float64(t[i+1].Step)) - math.Cbrt(float64(t[i-1].Step)) }
	drop := 1
	for i := 2; i < len(t)-1; i++ {
		if gap(i) < gap(drop) {
			drop = i
		}
	}
	return slices.Delete(t, drop, drop+1)
}

// at returns the last mark at or before a step.
func (t timeline) at(step int) savedMark {
	after, _ := slices.BinarySearchFunc(t, step+1, func(m savedMark, step int) int { return m.Step - step })
	return t[max(0, after-1)]
}

func (t timeline) marks() (marks []Mark) {
	for _, m := range t {
		marks = append(marks, m.Mark)
	}
	return marks
}

// recalled is a mark's snapshot, or why it cannot be had.
type recalled struct {
	snapshot *experiment.Snapshot
	err      error
}

func (m *Moment) recall(mark savedMark) recalled {
	var record experiment.Record
	if err := m.session.shelf.get(mark.Part, &record); err != nil {
		return recalled{err: Refuse(NotFound, "this time on the timeline cannot be read: %v", err)}
	}
	snapshot, err := record.Snapshot(m.Snapshot.Experiment)
	if err == nil {
		snapshot.Ghosts = m.Snapshot.Ghosts
	}
	return recalled{snapshot, err}
}
