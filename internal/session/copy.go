package session

import (
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/train"
)

// Original is what a copy of a session starts from. It shares nothing that changes with the session.
type Original struct {
	Experiment config.Experiment
	checkpoint []byte
	curves     train.Curves
	present    attempt
	playing    bool
	lesson     *lesson.Lesson
	state      *LessonState
	ofLesson   bool // its training is that of the lesson's step
}

// Original returns the session's weights and lesson step, without its owner's answers.
func (s *Session) Original() Original {
	file := s.training.Checkpoint()
	return Original{
		Experiment: s.training.Experiment(), checkpoint: (&part{file.Size(), file.Write}).data(), curves: s.training.Curves(),
		present: s.Present, playing: s.Playing, lesson: s.lesson, state: s.lessonState(), ofLesson: s.beganWith(s.Present, s.Progress.Step),
	}
}

// Copy starts a session that carries on from another's.
func Copy(host Host, from Original) (*Session, error) {
	s := newSession(host)
	err := s.begin(from.Experiment, from.present.Opened, func(data *train.Data) (*train.Training, error) {
		return train.Resume(from.Experiment, data, from.checkpoint, from.curves)
	})
	s.Playing, s.Present.Edited = from.playing, from.present.Edited
	if from.lesson != nil {
		s.take(from.lesson, s.put(partOf(from.lesson.Source)), from.state.Step)
		s.Progress.Taken[from.lesson.Name].Answers[from.state.Step].Stage = from.state.Answers[from.state.Step].Stage
	}
	if from.ofLesson {
		s.claimForLesson()
	}
	s.pace.resume()
	return s, err
}

// OpenWeights restarts the session from weights that a playground has saved.
func (s *Session) OpenWeights(weights export.Weights) (notice string, err error) {
	return s.change(func() (string, error) {
		err := s.begin(weights.Experiment, true, weights.Open)
		err = errs.AsInvalid(err)
		s.Playing = s.Playing && err != nil
		return "These are the saved weights. If they train on, the optimizer starts afresh.", err
	})
}
