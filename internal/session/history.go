package session

import (
	"cmp"
	"slices"

	"autoencoder-playground/internal/experiment"
)

// At most this many earlier attempts are kept, and beyond the last one at most this much of them.
const maxUndos, maxUndoBytes = 4, 64 << 20

// attempt is one start of an experiment.
type attempt struct {
	training *experiment.Training
	ghosts   [][]experiment.Point // the curves of the attempt before it
	timeline timeline
	edited   bool // live edits were made here, rather than read from its experiment
}

func (a attempt) steps() int {
	taken, _ := a.training.Steps()
	return taken
}

func (a attempt) snapshot() *experiment.Snapshot {
	snapshot := a.training.Snapshot()
	snapshot.Ghosts = a.ghosts
	return snapshot
}

// history is the present attempt, and those that undo and redo lead to.
type history struct {
	attempt
	past, future []attempt
}

func bytesFor(e experiment.Experiment) int { return e.Bytes() + marksFor(e)*e.WeightBytes() }

func bytesOf(attempts []attempt) (bytes int) {
	for _, a := range attempts {
		e := a.training.Experiment()
		bytes += e.Bytes() + len(a.timeline)*e.WeightBytes()
	}
	return bytes
}

// restart starts an experiment, and keeps what had been trained so that the restart can be undone.
func (s *Session) restart(e experiment.Experiment) error {
	// After an undo, what could be redone is kept too: nothing trained is lost to one click.
	past, ghosts := slices.Concat(s.past, s.future), s.ghosts
	if s.training != nil && s.steps() > 0 {
		past, ghosts = append(past, s.attempt), s.training.Curves()
	}
	// Earlier attempts give way before anything is refused, but never the last.
	for len(past) > 1 && (len(past) > 1+maxUndos || bytesOf(past[:len(past)-1]) > maxUndoBytes || s.reserve(bytesFor(e)+bytesOf(past)) != nil) {
		leastTrained := slices.MinFunc(past[:len(past)-1], func(a, b attempt) int { return cmp.Compare(a.steps(), b.steps()) })
		past = slices.DeleteFunc(past, func(a attempt) bool { return a.training == leastTrained.training })
	}
	if err := s.reserve(bytesFor(e) + bytesOf(past)); err != nil {
		return err
	}
	training := experiment.Start(e)
	if s.training != nil && !training.SameTestAs(s.training) {
		ghosts = nil
	}
	training.Settle()
	s.history = history{attempt: attempt{training: training, ghosts: ghosts}, past: past}
	s.timeline = timeline{s.snapshot()}
	return nil
}

// travel makes the last attempt of one list the present, and puts the present on the other.
func (s *Session) travel(from, to *[]attempt, name string) error {
	if len(*from) == 0 {
		return Refuse(Invalid, "there is no restart to %s", name)
	}
	last := len(*from) - 1
	*to, s.attempt, *from = append(*to, s.attempt), (*from)[last], (*from)[:last]
	s.playing = s.training.Done()
	return nil
}
