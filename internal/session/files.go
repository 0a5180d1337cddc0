package session

import (
	"context"
	"io"
	"iter"
	"maps"
	"slices"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/importer"
)

// MaxPictureBytes bounds a single picture for a model to reconstruct.
const MaxPictureBytes = 64 << 20

// Fit reads a picture, and makes it into one image of the moment's data.
func (m *Moment) Fit(file io.Reader) (pixels []byte, err error) {
	err = m.session.manager.withFile(file, MaxPictureBytes, func(data []byte) error {
		picture, err := importer.Picture(data, m.session.manager.makeRoom)
		if err == nil {
			pixels = m.Snapshot.Fit(picture)
		}
		return err
	})
	return pixels, err
}

// OpenWeights restarts the session from a safetensors file that a playground wrote.
func (s *Session) OpenWeights(visitor string, file io.Reader) (State, error) {
	if err := s.CheckOwner(visitor); err != nil {
		return State{}, err
	}
	var training *experiment.Training
	if err := s.manager.withFile(file, export.MaxWeightsBytes, func(data []byte) (err error) {
		training, err = export.Open(data, s.manager.finderOf(s.owner))
		return err
	}); err != nil {
		return State{}, err
	}
	return s.change(visitor, "weights", func() (string, error) {
		err := s.begin(training.Experiment(), true, func() (*experiment.Training, error) { return training, nil })
		s.playing = s.playing && err != nil
		return "These are the saved weights. If they train on, the optimizer starts afresh.", err
	})
}

func (m *Manager) withFile(file io.Reader, limit int, use func(data []byte) error) error {
	spool, err := m.NewSpool()
	if err != nil {
		return err
	}
	defer spool.Close()
	arrived, err := spool.Add(io.LimitReader(file, int64(limit)+1))
	if err != nil {
		return err
	} else if arrived.Size() > int64(limit) {
		return Refuse(Invalid, "this file may be %d MB at most", limit>>20)
	}
	defer m.opening.take(1)()
	if err := m.makeRoom(4 * int(arrived.Size())); err != nil { // the file, and about what is made of it
		return err
	}
	data := make([]byte, arrived.Size())
	if _, err := io.ReadFull(arrived, data); err != nil {
		return err
	}
	return AsInvalid(use(data))
}

// Export writes a file once there is memory for it. It needs no disk, so work can be saved from a full one.
func (m *Moment) Export(ctx context.Context, file export.File, w io.Writer) error {
	const drawing = 10 << 20
	giveBack, err := m.session.manager.exporting.takeUnless(ctx, drawing+4*m.Snapshot.Experiment.WeightBytes())
	if err != nil {
		return err
	}
	defer giveBack()
	return file.Write(w)
}

// Subject is what the moment's exports are made from.
func (m *Moment) Subject(baselines bool) export.Subject {
	subject := export.Subject{Snapshot: m.Snapshot, Timeline: m.earlier(), Baselines: baselines}
	for _, name := range slices.Sorted(maps.Keys(m.taken)) {
		taken := m.taken[name]
		if l, err := m.session.readLesson(name, taken); err == nil && slices.ContainsFunc(taken.Answers, Answer.given) {
			answered := export.Answered{Title: l.Title}
			for i, step := range l.Steps {
				answered.Answers = append(answered.Answers, export.Answer{Step: step, Prediction: taken.Answers[i].Prediction, Note: taken.Answers[i].Note})
			}
			subject.Lessons = append(subject.Lessons, answered)
		}
	}
	return subject
}

// earlier leaves out any mark that training has dropped meanwhile.
func (m *Moment) earlier() iter.Seq[*experiment.Snapshot] {
	return func(yield func(*experiment.Snapshot) bool) {
		for _, mark := range m.timeline {
			if then := m.recall(mark); then.err == nil && mark.Step < m.Snapshot.Step && !yield(then.snapshot) {
				return
			}
		}
	}
}
