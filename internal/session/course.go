package session

import (
	"encoding/json"
	"reflect"
	"slices"

	"autoencoder-playground/internal/lesson"
)

const maxLessons, maxAnswerBytes = 100, 8000 // in one session

// Answer is a student's part in one step of a lesson.
type Answer struct {
	Prediction string `json:"prediction"` // their words, or the number of the option chosen
	Note       string `json:"note"`
	Stage      int    `json:"stage"` // 0 while predicting, 1 once it is run, 2 once the reason shows
}

// LessonState is what the API says of the lesson that is open.
type LessonState struct {
	Serial  int      `json:"serial"` // it changes whenever a lesson is opened
	Name    string   `json:"name"`
	Step    int      `json:"step"`
	Answers []Answer `json:"answers"`
	Altered bool     `json:"altered"` // the experiment is no longer the step's
}

// course is a session's way through lessons.
type course struct {
	library    lesson.Library
	lesson     *lesson.Lesson // nil if none is open
	serial     int
	lessonStep int
	answers    map[string][]Answer // by lesson; moments share the lists, so they are never changed in place
}

func (s *Session) lessonState() *LessonState {
	if s.lesson == nil {
		return nil
	}
	return &LessonState{s.serial, s.lesson.Name, s.lessonStep, s.answers[s.lesson.Name], !s.isTraining(s.lesson.Steps[s.lessonStep])}
}

func (s *Session) isTraining(step lesson.Step) bool {
	return reflect.DeepEqual(s.training.Experiment(), *step.Experiment)
}

// openLesson opens a lesson by its name, or from its Markdown. With neither, it closes the open one.
func (s *Session) openLesson(c Command) (notice string, err error) {
	next := s.library.Named(c.Text("name"))
	switch {
	case c["markdown"] != nil:
		if next, err = lesson.Parse(c.Text("name"), []byte(c.Text("markdown"))); err != nil {
			return "", invalid(err)
		}
	case c["name"] == nil:
		s.lesson = nil
		return "", nil
	case next == nil:
		return "", Refuse(NotFound, "there is no lesson named %.60q", c.Text("name"))
	}
	answers, known := s.answers[next.Name]
	if !known && len(s.answers) == maxLessons {
		return "", Refuse(Full, "a session keeps the answers to %d lessons at most", maxLessons)
	}
	if err := s.enter(next, c); err != nil {
		return "", err
	}
	s.serial, s.playing = s.serial+1, false
	s.answers[next.Name] = slices.Concat(answers, make([]Answer, max(0, len(next.Steps)-len(answers))))
	return "", nil
}

func (s *Session) goToStep(c Command) (string, error) { return "", s.enter(s.lesson, c) }

// enter goes to a step. Its experiment opens paused, so that there is time to predict.
func (s *Session) enter(l *lesson.Lesson, c Command) error {
	step, err := stepOf(l, c)
	if err != nil {
		return err
	}
	if !s.isTraining(l.Steps[step]) {
		if err := s.restart(*l.Steps[step].Experiment); err != nil {
			return err
		}
		s.playing, s.ghosts = false, nil
		s.timeline = timeline{s.snapshot()}
	}
	s.lesson, s.lessonStep = l, step
	return nil
}

func stepOf(l *lesson.Lesson, c Command) (step int, err error) {
	if l == nil {
		return 0, Refuse(Invalid, "no lesson is open")
	}
	if raw, given := c["step"]; given && json.Unmarshal(raw, &step) != nil || step < 0 || step >= len(l.Steps) {
		return 0, Refuse(Invalid, `"step" must be a whole number from 0 to %d`, len(l.Steps)-1)
	}
	return step, nil
}

// recordAnswer changes the parts of a step's answer that the command gives.
func (s *Session) recordAnswer(c Command) (string, error) {
	step, err := stepOf(s.lesson, c)
	if err != nil {
		return "", err
	}
	answers := slices.Clone(s.answers[s.lesson.Name])
	a := &answers[step]
	if json.Unmarshal(c["answer"], a) != nil || len(a.Prediction)+len(a.Note) > maxAnswerBytes || a.Stage < 0 || a.Stage > 2 {
		return "", Refuse(Invalid, `"answer" holds a "prediction" and a "note" of %d bytes in all, and a "stage" from 0 to 2`, maxAnswerBytes)
	}
	s.answers[s.lesson.Name] = answers
	return "", nil
}
