package session

import (
	"cmp"
	"encoding/json"
	"slices"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/train"
)

// Besides the last attempt and those of the open lesson, at most this many earlier ones are kept.
const maxUndos = 4

// attempt is one start of an experiment, as it is saved. What is large is in the parts that it names.
type attempt struct {
	Experiment json.RawMessage `json:"experiment"`
	Upload     string          `json:"upload,omitempty"`
	Step       int             `json:"step"`
	Edited     bool            `json:"edited"`            // live edits were made here, rather than read from its experiment
	Opened     bool            `json:"opened,omitempty"`  // it began from saved weights, so training cannot make it again
	Thinned    bool            `json:"thinned,omitempty"` // to make room

	// Checkpoint and Curves are of the training at Step or before. Without a checkpoint, training begins at step 0.
	Checkpoint string   `json:"checkpoint,omitempty"`
	Curves     string   `json:"curves,omitempty"`
	Ghosts     string   `json:"ghosts,omitempty"` // the curves of the attempt before it
	Timeline   timeline `json:"timeline"`

	// Lesson is the part that holds the lesson whose step began it, if one did.
	Lesson     string `json:"lesson,omitempty"`
	LessonStep int    `json:"lesson_step,omitempty"`
}

// history is the present attempt, and those that undo and redo lead to.
type history struct {
	Present attempt   `json:"present"`
	Past    []attempt `json:"past"`
	Future  []attempt `json:"future"`
}

func (h history) attempts() []attempt { return slices.Concat(h.Past, h.Future, []attempt{h.Present}) }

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
	if s.noteProgress(); s.unsaved {
		s.Present.Checkpoint, s.Present.Curves, s.unsaved = s.putTensors(s.training.Checkpoint(), true), s.putJSON(s.training.Curves()), false
	}
}

func (s *Session) restart(e config.Experiment) error {
	return s.begin(e, false, func(data *train.Data) (*train.Training, error) { return train.Start(e, data), nil })
}

// begin makes a new attempt the present one, and keeps what had been trained so that this can be undone.
func (s *Session) begin(e config.Experiment, opened bool, start func(*train.Data) (*train.Training, error)) error {
	if err := s.host.Admit(); err != nil {
		return err
	}
	data, err := s.host.Prepare(e)
	if err != nil {
		return err
	}
	training, err := start(data)
	if err != nil {
		return err
	}
	next := attempt{Opened: opened}
	if s.training == nil || !sameTest(e.SettingsAt(0)[0], s.training.Experiment().SettingsAt(s.steps())[0]) {
		s.ghosts = nil
	} else if s.steps() > 0 {
		s.training.Settle()
		s.ghosts = s.training.Curves()
	}
	if s.ghosts != nil {
		next.Ghosts = s.putJSON(s.ghosts)
	}
	s.leave()
	s.Present, s.training = next, training
	s.unsaved = opened || s.steps() > 0
	training.Settle()
	s.checkpoint()
	s.mark()
	return nil
}

func sameTest(a, b config.Settings) bool {
	return a.Dataset == b.Dataset && a.Options() == b.Options() && a.Holdout == b.Holdout && a.TestCorruption() == b.TestCorruption()
}

// leave puts the present attempt last in the past, if it holds any work. What could be redone is kept too: nothing
// trained is lost to one click.
func (s *Session) leave() {
	if s.training != nil {
		s.checkpoint()
		s.archive(s.Present, slices.Concat(s.Past, s.Future))
	}
}

// returnTo makes an attempt the present one, and keeps the others.
func (s *Session) returnTo(a attempt, others []attempt) error {
	s.checkpoint()
	leaving := s.Present
	if err := s.revive(a); err != nil {
		return err
	}
	s.archive(leaving, others)
	s.Playing = s.training.Done()
	return nil
}

func (s *Session) archive(leaving attempt, earlier []attempt) {
	if s.Past, s.Future = earlier, nil; leaving.Curves != "" {
		s.Past = append(s.Past, leaving)
	}
	for i := range s.Past {
		if a := &s.Past[i]; i < len(s.Past)-1 || a.Lesson != "" {
			a.Timeline = a.Timeline.within(marksLeft)
		}
	}
	for spare := s.spareAttempts(); len(spare) > maxUndos; spare = s.spareAttempts() {
		leastTrained := slices.MinFunc(spare, func(a, b int) int { return cmp.Compare(s.Past[a].Step, s.Past[b].Step) })
		s.Past = slices.Delete(s.Past, leastTrained, leastTrained+1)
	}
}

// spareAttempts finds those in the past that are neither the last, nor the latest of a step of the open lesson.
func (s *Session) spareAttempts() (spare []int) {
	for i := 0; i < len(s.Past)-1; i++ {
		sameStep := func(later attempt) bool { return s.beganWith(later, s.Past[i].LessonStep) }
		if !sameStep(s.Past[i]) || slices.ContainsFunc(s.Past[i+1:], sameStep) {
			spare = append(spare, i)
		}
	}
	return spare
}

// travel makes the last attempt of one list the present, and puts the present on the other.
func (s *Session) travel(from, to *[]attempt, name string) error {
	if len(*from) == 0 {
		return errs.New(errs.Invalid, "there is no restart to %s", name)
	}
	last := len(*from) - 1
	s.checkpoint()
	leaving := s.Present
	if err := s.revive((*from)[last]); err != nil {
		return err
	}
	*to, *from = append(*to, leaving), (*from)[:last]
	s.Playing = s.training.Done()
	return nil
}

// revive makes an attempt the present one. Training repeats exactly, so the steps since its checkpoint are
// simply taken again.
func (s *Session) revive(a attempt) error {
	e, err := config.Finder(s.host.Find).Parse(a.Experiment)
	if err != nil {
		return errs.AsUnreadable(err)
	}
	data, err := s.host.Prepare(e)
	if err != nil {
		return err
	}
	training, err := s.resume(a, e, data)
	if err != nil {
		return errs.AsUnreadable(err)
	}
	unsaved := false
	for training.Observe(); !training.Done(); training.Observe() {
		if taken, _ := training.Steps(); taken >= a.Step {
			break
		} else if err := s.host.Yield(); err != nil {
			return err
		}
		training.Step()
		unsaved = true
	}
	s.Present, s.training, s.unsaved, s.ghosts = a, training, unsaved, nil
	if a.Ghosts != "" && s.parts.getJSON(a.Ghosts, &s.ghosts) != nil { // the session is of use without them
		s.ghosts = nil
	} else if a.Ghosts != "" && a.Ghosts == a.Curves { // it was thinned, and is back at the test that it began with
		s.ghosts = s.ghosts.OnFirstTest()
		s.Present.Ghosts = s.putJSON(s.ghosts)
	}
	return nil
}

func (s *Session) resume(a attempt, e config.Experiment, data *train.Data) (*train.Training, error) {
	if a.Checkpoint == "" {
		return train.Start(e, data), nil
	}
	var curves train.Curves
	if err := s.parts.getJSON(a.Curves, &curves); err != nil {
		return nil, err
	}
	checkpoint, err := s.parts.get(a.Checkpoint)
	if err != nil {
		return nil, err
	}
	return train.Resume(e, data, checkpoint, curves)
}
