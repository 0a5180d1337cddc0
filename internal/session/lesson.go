package session

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/lesson"
)

const maxLessons, maxAnswerBytes = 100, 8000 // in one session

// The stages of a step.
const (
	predicting = iota
	looking
	explained
)

// Answer is a student's part in one step of a lesson.
type Answer struct {
	Prediction string `json:"prediction"` // their words, or the number of the option chosen
	Note       string `json:"note"`
	Stage      int    `json:"stage"`
}

func (a Answer) given() bool { return a.Prediction != "" || a.Note != "" }

// LessonState is what the API says of the lesson that is open.
type LessonState struct {
	Serial  int      `json:"serial"` // it changes whenever a lesson is opened
	Name    string   `json:"name"`
	Step    int      `json:"step"`
	Answers []Answer `json:"answers"`
	Altered bool     `json:"altered"` // the experiment is no longer the step's
	InMenu  bool     `json:"in_menu"` // its name opens this very lesson
}

// progress is a session's way through lessons.
type progress struct {
	Open   string `json:"open"` // the name of the open lesson, if any
	Serial int    `json:"serial"`
	Step   int    `json:"step"`
	// Taken is by name. Views share it, so it is never changed in place.
	Taken map[string]taken `json:"taken"`
}

// taken is a lesson that has been opened. Its text is kept too, so that the answers outlive its file.
type taken struct {
	Part    string         `json:"part"`
	Answers []Answer       `json:"answers"`
	Seen    map[int]string `json:"seen,omitempty"` // by step, the part with its figures for the report
}

// suffix ends its name once another try has taken its place.
func (t taken) suffix() string { return " (" + t.Part + ")" }

func (p *progress) note(name string, lesson taken) {
	p.Taken = with(p.Taken, name, lesson)
}

func with[K comparable, V any](before map[K]V, key K, value V) map[K]V {
	after := map[K]V{}
	maps.Copy(after, before)
	after[key] = value
	return after
}

func (p *parts) lesson(name string, t taken) (*lesson.Lesson, error) {
	source, err := p.get(t.Part)
	if err != nil {
		return nil, err
	}
	return lesson.Reread(name+".md", source)
}

func (s *Session) lessonState() *LessonState {
	if s.lesson == nil {
		return nil
	}
	offered := s.host.Lesson(s.lesson.Name)
	return &LessonState{
		Serial: s.Progress.Serial, Name: s.lesson.Name, Step: s.Progress.Step, Answers: s.Progress.Taken[s.lesson.Name].Answers,
		Altered: !reflect.DeepEqual(s.training.Experiment(), *s.lesson.Steps[s.Progress.Step].Experiment),
		InMenu:  offered != nil && bytes.Equal(offered.Source, s.lesson.Source),
	}
}

// openLesson opens a lesson by its name, or from its Markdown. With neither, it closes the open one.
func (s *Session) openLesson(c Command) (notice string, err error) {
	next, afresh := s.host.Lesson(c.Text("name")), string(c["afresh"]) == "true"
	switch {
	case c["markdown"] != nil:
		if next, err = lesson.Parse(cmp.Or(c.Text("name"), "lesson.md"), []byte(c.Text("markdown"))); err != nil {
			return "", errs.AsInvalid(err)
		}
	case c["name"] == nil && afresh:
		next = s.lesson
	case c["name"] == nil:
		s.keepFigures()
		s.lesson, s.Progress.Open = nil, ""
		return "", nil
	case next == nil:
		return "", errs.New(errs.NotFound, "there is no lesson named %.60q", c.Text("name"))
	}
	step, err := stepOf(next, c)
	if err != nil {
		return "", err
	} else if next.Name == "" {
		return "", errs.New(errs.Invalid, `a lesson's "name" needs more than an ending`)
	} else if err := s.host.Admit(); err != nil {
		return "", err
	}
	part := s.Progress.Taken[next.Name].Part
	if source, _ := s.parts.get(part); afresh || !bytes.Equal(source, next.Source) {
		if len(s.Progress.Taken) >= maxLessons {
			return "", errs.New(errs.Full, "a session keeps the answers to %d lessons at most", maxLessons)
		}
		part = s.put(partOf(next.Source))
	}
	err = s.moveOn(false, func() { s.take(next, part, step) })
	s.Playing = s.Playing && (err != nil || s.training.Done())
	return "", err
}

// take opens a lesson. Answers to another text of the same name, or from an earlier try, are kept for the report.
func (s *Session) take(l *lesson.Lesson, part string, step int) {
	if other := s.Progress.Taken[l.Name]; other.Part != part {
		if slices.ContainsFunc(other.Answers, Answer.given) {
			s.Progress.note(l.Name+other.suffix(), other)
		}
		s.Progress.note(l.Name, taken{Part: part, Answers: make([]Answer, len(l.Steps))})
	}
	s.lesson, s.Progress.Open, s.Progress.Step = l, l.Name, step
	s.Progress.Serial++
}

// goToStep puts back the step's own settings, if that is the step which it is at.
func (s *Session) goToStep(c Command) (string, error) {
	step, err := stepOf(s.lesson, c)
	if err != nil {
		return "", err
	}
	return "", s.moveOn(step == s.Progress.Step, func() { s.Progress.Step = step })
}

// moveOn leaves a step for another, whose experiment it brings back as it was trained, or else starts.
func (s *Session) moveOn(unaltered bool, move func()) error {
	before, open := s.Progress, s.lesson
	s.keepFigures()
	move()
	err := s.enterStep(unaltered)
	if err != nil {
		s.Progress, s.lesson = before, open
	}
	return err
}

func (s *Session) enterStep(unaltered bool) error {
	e := *s.lesson.Steps[s.Progress.Step].Experiment
	text, _ := json.Marshal(e) // it holds only what was read from JSON
	fits := func(a attempt) bool {
		return s.beganWith(a, s.Progress.Step) && (!unaltered || bytes.Equal(a.Experiment, text))
	}
	if s.noteProgress(); fits(s.Present) {
		return nil
	}
	left := slices.Concat(s.Past, s.Future)
	for i, a := range slices.Backward(left) {
		if fits(a) {
			return s.returnTo(a, slices.Delete(left, i, i+1))
		}
	}
	if err := s.restart(e); err != nil {
		return err
	}
	s.Playing, s.Present.Ghosts, s.ghosts = false, "", nil // so that there is time to predict, and nothing else to explain
	s.claimForLesson()
	return nil
}

func (s *Session) claimForLesson() {
	s.Present.Lesson, s.Present.LessonStep = s.Progress.Taken[s.lesson.Name].Part, s.Progress.Step
}

// beganWith reports whether an attempt began as the experiment of a step of the open lesson.
func (s *Session) beganWith(a attempt, step int) bool {
	return s.lesson != nil && a.Lesson == s.Progress.Taken[s.lesson.Name].Part &&
		reflect.DeepEqual(s.lesson.Steps[a.LessonStep].Experiment, s.lesson.Steps[step].Experiment)
}

// showsStep reports whether the training is something that the report should have of the open step.
func (s *Session) showsStep() bool {
	if s.lesson == nil || s.steps() == 0 {
		return false
	}
	return s.beganWith(s.Present, s.Progress.Step) || s.Progress.Taken[s.lesson.Name].Seen[s.Progress.Step] == ""
}

// keepFigures draws the open step's figures while its weights are at hand.
func (s *Session) keepFigures() {
	if !s.showsStep() {
		return
	}
	if seen, err := export.Capture(s.snapshot(), s.lesson.Steps[s.Progress.Step].View); err == nil {
		t := s.Progress.Taken[s.lesson.Name]
		t.Seen = with(t.Seen, s.Progress.Step, s.putJSON(seen))
		s.Progress.note(s.lesson.Name, t)
	}
}

func stepOf(l *lesson.Lesson, c Command) (step int, err error) {
	if l == nil {
		return 0, errs.New(errs.Invalid, "no lesson is open")
	}
	return c.index("step", len(l.Steps))
}

// recordAnswer changes the parts of a step's answer that the command gives.
func (s *Session) recordAnswer(c Command) (string, error) {
	step, err := stepOf(s.lesson, c)
	if err != nil {
		return "", err
	}
	t := s.Progress.Taken[s.lesson.Name]
	before, after := t.Answers[step], t.Answers[step]
	if json.Unmarshal(c["answer"], &after) != nil || len(after.Prediction)+len(after.Note) > maxAnswerBytes || after.Stage < predicting || after.Stage > explained {
		return "", errs.New(errs.Invalid, `"answer" holds a "prediction" and a "note" of %d bytes in all, and a "stage" from 0 to 2`, maxAnswerBytes)
	} else if before.Stage == explained && (after.Prediction != before.Prediction || after.Stage != explained) {
		return "", errs.New(errs.Invalid, "a prediction stands once its reason has been shown; start the lesson afresh to predict again")
	}
	t.Answers = slices.Clone(t.Answers)
	t.Answers[step] = after
	s.Progress.note(s.lesson.Name, t)
	return "", nil
}
