package session

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/lesson"
)

const maxLessons, maxAnswerBytes = 100, 8000 // in one session

// Answer is a student's part in one step of a lesson.
type Answer struct {
	Prediction string `json:"prediction"` // their words, or the number of the option chosen
	Note       string `json:"note"`
	Stage      int    `json:"stage"` // 0 while predicting, 1 once it is run, 2 once the reason shows
}

func (a Answer) given() bool { return a.Prediction != "" || a.Note != "" }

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
	Open   string `json:"open"` // the name of the open lesson, if any
	Serial int    `json:"serial"`
	Step   int    `json:"step"`
	// Taken is by name. Moments share it, so it is never changed in place.
	Taken map[string]taken `json:"taken"`
}

// taken is a lesson that has been opened. Its text is kept too, so that the answers outlive its file.
type taken struct {
	Part    string   `json:"part"`
	Answers []Answer `json:"answers"`
}

func (c *course) note(name string, lesson taken) {
	all := map[string]taken{}
	maps.Copy(all, c.Taken)
	all[name], c.Taken = lesson, all
}

func (s *Session) readLesson(name string, lessonTaken taken) (*lesson.Lesson, error) {
	var source []byte
	if err := s.shelf.get(lessonTaken.Part, &source); err != nil {
		return nil, err
	}
	return lesson.Parse(name+".md", source)
}

func (s *Session) lessonState() *LessonState {
	if s.lesson == nil {
		return nil
	}
	return &LessonState{s.course.Serial, s.lesson.Name, s.course.Step, s.course.Taken[s.lesson.Name].Answers, !s.isTraining(s.lesson.Steps[s.course.Step])}
}

func (s *Session) isTraining(step lesson.Step) bool {
	return reflect.DeepEqual(s.training.Experiment(), *step.Experiment)
}

// openLesson opens a lesson by its name, or from its Markdown. With neither, it closes the open one.
func (s *Session) openLesson(c Command) (notice string, err error) {
	next := s.manager.Library.Named(c.Text("name"))
	switch {
	case c["markdown"] != nil:
		if next, err = lesson.Parse(cmp.Or(c.Text("name"), "lesson.md"), []byte(c.Text("markdown"))); err != nil {
			return "", AsInvalid(err)
		}
	case c["name"] == nil:
		s.lesson, s.course.Open = nil, ""
		return "", nil
	case next == nil:
		return "", Refuse(NotFound, "there is no lesson named %.60q", c.Text("name"))
	}
	if next.Name == "" {
		return "", Refuse(Invalid, `a lesson's "name" needs more than an ending`)
	}
	if err := s.manager.checkQuota(0); err != nil {
		return "", err
	}
	if !s.hasTaken(next) && len(s.course.Taken) >= maxLessons {
		return "", Refuse(Full, "a session keeps the answers to %d lessons at most", maxLessons)
	}
	step, err := s.enter(next, c)
	if err == nil {
		s.playing = false
		s.take(next, step)
	}
	return "", err
}

func (s *Session) hasTaken(l *lesson.Lesson) bool {
	var source []byte
	before, known := s.course.Taken[l.Name]
	return known && s.shelf.get(before.Part, &source) == nil && bytes.Equal(source, l.Source)
}

// take opens a lesson. Answers to another text of the same name stay with their own questions, for the report.
func (s *Session) take(l *lesson.Lesson, step int) {
	if !s.hasTaken(l) {
		if other := s.course.Taken[l.Name]; slices.ContainsFunc(other.Answers, Answer.given) {
			s.course.note(fmt.Sprintf("%s (%s)", l.Name, other.Part), other)
		}
		s.course.note(l.Name, taken{s.shelf.put(l.Source), make([]Answer, len(l.Steps))})
	}
	s.lesson = l
	s.course.Open, s.course.Step = l.Name, step
	s.course.Serial++
}

func (s *Session) goToStep(c Command) (string, error) {
	step, err := s.enter(s.lesson, c)
	if err == nil {
		s.course.Step = step
	}
	return "", err
}

// enter starts a step's experiment. It opens paused, so that there is time to predict.
func (s *Session) enter(l *lesson.Lesson, c Command) (step int, err error) {
	if step, err = stepOf(l, c); err != nil || s.isTraining(l.Steps[step]) {
		return step, err
	}
	e := *l.Steps[step].Experiment
	err = s.begin(e, false, func() (*experiment.Training, error) { return experiment.Start(e), nil })
	s.playing = s.playing && err != nil
	return step, err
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
	before := s.course.Taken[s.lesson.Name]
	answers := slices.Clone(before.Answers)
	a := &answers[step]
	if json.Unmarshal(c["answer"], a) != nil || len(a.Prediction)+len(a.Note) > maxAnswerBytes || a.Stage < 0 || a.Stage > 2 {
		return "", Refuse(Invalid, `"answer" holds a "prediction" and a "note" of %d bytes in all, and a "stage" from 0 to 2`, maxAnswerBytes)
	}
	s.course.note(s.lesson.Name, taken{before.Part, answers})
	return "", nil
}
