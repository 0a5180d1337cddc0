package session

import (
	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/lesson"
)

// original is what a copy of a session starts from.
type original struct {
	experiment experiment.Experiment
	record     experiment.Record
	playing    bool
	edited     bool
	lesson     *lesson.Lesson
	state      *LessonState
}

// Copy starts a session of the visitor's own, which carries on from this one's weights and lesson step.
// Release it after use.
func (s *Session) Copy(visitor string) (*Session, error) {
	m, e := s.manager, s.Now().Snapshot.Experiment
	return m.create(visitor, true, func(own *Session) error {
		var from original
		err := own.begin(e, false, func() (training *experiment.Training, err error) {
			from, err = within(s, func() (original, error) {
				return original{
					experiment: s.training.Experiment(), record: s.training.Record(), playing: s.playing, edited: s.Present.Edited,
					lesson: s.lesson, state: s.lessonState(),
				}, nil
			})
			if err != nil {
				return nil, err
			}
			if needsOf(from.experiment) != needsOf(e) {
				return nil, Refuse(Stopping, "the session has just changed; try again")
			}
			return experiment.Resume(from.experiment, from.record)
		})
		if err != nil {
			return err
		}
		own.playing, own.Present.Edited = from.playing, from.edited
		if from.lesson != nil {
			own.take(from.lesson, from.state.Step)
			own.course.Taken[from.lesson.Name].Answers[from.state.Step].Stage = from.state.Answers[from.state.Step].Stage
		}
		if e.Source().Own != nil {
			return m.shareUpload(e.Source().Name, own.owner)
		}
		return nil
	})
}
