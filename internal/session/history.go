package session

import (
	"cmp"
	"encoding/json"
	"slices"

	"autoencoder-playground/internal/experiment"
)

// Besides the last attempt, at most this many earlier ones are kept.
const maxUndos = 4

// attempt is one start of an experiment, as it is saved. Its weights are on the shelf.
type attempt struct {
	Experiment json.RawMessage `json:"experiment"`
	Upload     string          `json:"upload,omitempty"`
	Step       int             `json:"step"`
	Edited     bool            `json:"edited"` // live edits were made here, rather than read from its experiment
	// Checkpoint is a record of the training at Step or before. Without one, training begins at step 0.
	Checkpoint     string   `json:"checkpoint,omitempty"`
	CheckpointStep int      `json:"checkpoint_step"`
	Ghosts         string   `json:"ghosts,omitempty"` // the curves of the attempt before it
	Timeline       timeline `json:"timeline"`
}

// history is the present attempt, and those that undo and redo lead to.
type history struct {
	Present attempt   `json:"present"`
	Past    []attempt `json:"past"`
	Future  []attempt `json:"future"`
}

func (h history) attempts() []attempt { return slices.Concat(h.Past, h.Future, []attempt{h.Present}) }

func (s *Session) steps() int {
	taken, _ := s.training.Steps()
	return taken
}

func (s *Session) snapshot() *experiment.Snapshot {
	snapshot := s.training.Snapshot()
	snapshot.Ghosts = s.ghosts
	return snapshot
}

// noteProgress brings the present attempt up to date with its training, but for the weights.
func (s *Session) noteProgress() {
	e := s.training.Experiment()
	s.Present.Experiment, _ = json.Marshal(e) // it holds only what was read from JSON
	s.Present.Step = s.steps()
	if e.Source().Own != nil {
		s.Present.Upload = e.Source().Name
	}
}

func (s *Session) checkpoint() {
	s.noteProgress()
	if s.Present.CheckpointStep != s.steps() {
		s.Present.Checkpoint, s.Present.CheckpointStep, s.sinceCheckpoint = s.shelf.put(s.training.Record()), s.steps(), 0
	}
}

func (s *Session) restart(e experiment.Experiment) error {
	return s.begin(e, true, func() (*experiment.Training, error) { return experiment.Start(e), nil })
}

// begin makes a new attempt the present one, and keeps what had been trained so that this can be undone.
func (s *Session) begin(e experiment.Experiment, withGhosts bool, start func() (*experiment.Training, error)) error {
	if s.wanted {
		if err := s.manager.checkQuota(0); err != nil {
			return err
		}
	}
	training, err := s.withRoomFor(e, start)
	if err != nil {
		return err
	}
	// After an undo, what could be redone is kept too: nothing trained is lost to one click.
	past, ghosts := slices.Concat(s.Past, s.Future), s.ghosts
	if s.training != nil && s.steps() > 0 {
		s.checkpoint()
		past, ghosts = append(past, s.Present), s.training.Curves()
	}
	for len(past) > 1+maxUndos {
		leastTrained := slices.MinFunc(past[:len(past)-1], func(a, b attempt) int { return cmp.Compare(a.Step, b.Step) })
		past = slices.DeleteFunc(past, func(a attempt) bool { return a.Checkpoint == leastTrained.Checkpoint })
	}
	s.history = history{Past: past}
	if ghosts == nil || !withGhosts || !training.SameTestAs(s.training) {
		ghosts = nil
	} else {
		s.Present.Ghosts = s.shelf.put(ghosts)
	}
	s.training, s.ghosts, s.observed = training, ghosts, 0
	training.Settle()
	s.checkpoint()
	s.mark()
	return nil
}

// travel makes the last attempt of one list the present, and puts the present on the other.
func (s *Session) travel(from, to *[]attempt, name string) error {
	if len(*from) == 0 {
		return Refuse(Invalid, "there is no restart to %s", name)
	}
	last := len(*from) - 1
	s.checkpoint()
	leaving := s.Present
	if err := s.revive((*from)[last]); err != nil {
		return err
	}
	*to, *from = append(*to, leaving), (*from)[:last]
	s.playing = s.training.Done()
	return nil
}

// revive makes an attempt the present one. Training repeats exactly, so the steps since its checkpoint are
// simply taken again.
func (s *Session) revive(a attempt) error {
	e, err := experiment.Finder(s.manager.source).Parse(a.Experiment)
	if err != nil {
		return unreadable(err)
	}
	var ghosts [][]experiment.Point
	if a.Ghosts != "" {
		_ = s.shelf.get(a.Ghosts, &ghosts) // the session is of use without them
	}
	training, err := s.withRoomFor(e, func() (*experiment.Training, error) {
		if a.Checkpoint == "" {
			return experiment.Start(e), nil
		}
		var record experiment.Record
		if err := s.shelf.get(a.Checkpoint, &record); err != nil {
			return nil, unreadable(err)
		}
		training, err := experiment.Resume(e, record)
		return training, unreadable(err)
	})
	if err != nil {
		return err
	}
	s.Present, s.training, s.ghosts, s.observed = a, training, ghosts, 0
	defer s.job.Leave()
	for training.Observe(); s.steps() < a.Step && !training.Done(); training.Observe() {
		<-s.job.Ask(1)
		if s.alive.Err() != nil {
			return errStopping
		}
		training.Step()
	}
	return nil
}
