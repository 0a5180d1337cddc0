package session

import (
	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/memo"
	"autoencoder-playground/internal/render"
)

// The statuses.
const (
	Paused   = "paused"
	Running  = "running"
	Finished = "finished"
)

// State is what the API says of a session.
type State struct {
	ID         string                `json:"id"`
	Status     string                `json:"status"`
	Pace       string                `json:"pace"`
	Revision   int                   `json:"revision"` // how many commands have taken effect
	Step       int                   `json:"step"`
	Steps      int                   `json:"steps"`
	Images     int                   `json:"images"`
	Epoch      float64               `json:"epoch"`
	Inputs     int                   `json:"inputs"`
	Classes    int                   `json:"classes"`
	Experiment experiment.Experiment `json:"experiment"`
	Runs       []RunState            `json:"runs"`
	Showcase   []int                 `json:"showcase"`
	Timeline   []Mark                `json:"timeline"`
	Lesson     *LessonState          `json:"lesson"`
	Undos      int                   `json:"undos"`
	Redos      int                   `json:"redos"`
	Notice     string                `json:"notice,omitempty"` // only in the answer to a command
}

// RunState is what the API says of one run.
type RunState struct {
	Name       string              `json:"name"`
	Settings   experiment.Settings `json:"settings"`
	Phase      experiment.Phase    `json:"phase"`
	Epoch      float64             `json:"epoch"`
	TrainLoss  experiment.Reading  `json:"train_loss,omitzero"`
	TestError  experiment.Reading  `json:"test_error,omitzero"`
	PSNR       experiment.Reading  `json:"psnr,omitzero"`
	LabelError experiment.Reading  `json:"label_error,omitzero"`
	Exact      bool                `json:"exact"` // the errors are from the whole test set
	Stopped    bool                `json:"stopped"`
	Diverged   bool                `json:"diverged"`
	Trouble    string              `json:"trouble,omitempty"`
	Figures    []string            `json:"figures"`
}

// Moment is a session at one time. It never changes, and all its viewers share the figures drawn from it.
type Moment struct {
	State    State
	Snapshot *experiment.Snapshot
	Lesson   *lesson.Lesson // nil if none is open
	timeline timeline
	replaced chan struct{}
	frames   *memo.Memo[frameKey, Frame]
}

type frameKey struct {
	query  figure.Query
	format string
}

// Frame is a figure as a file.
type Frame struct {
	render.Figure
	File []byte
	Err  error
}

// Replaced is closed once there is a later moment.
func (m *Moment) Replaced() <-chan struct{} { return m.replaced }

// At returns the timeline's last snapshot at or before a step, or the present one for a step that is
// figure.Now or not yet past.
func (m *Moment) At(step int) *experiment.Snapshot {
	if step == figure.Now || step >= m.Snapshot.Step {
		return m.Snapshot
	}
	return m.timeline.at(step)
}

// Frame draws a figure in one of render.Formats.
func (m *Moment) Frame(query figure.Query, format string) Frame {
	return m.frames.Get(frameKey{query, format}, func() Frame {
		drawn, err := figure.Draw(m.At(query.Step), query)
		if err != nil {
			return Frame{Err: invalid(err)}
		}
		file, err := render.Formats[format].Encode(drawn)
		return Frame{drawn, file, err}
	})
}

func (s *Session) newMoment() *Moment {
	const framesKept = 32
	snapshot := s.snapshot()
	state := State{
		ID: s.ID, Status: Paused, Pace: s.pace.Name, Revision: s.commands, Step: snapshot.Step, Steps: snapshot.Steps,
		Images: snapshot.Images, Epoch: snapshot.Epoch(), Inputs: len(snapshot.Data.Mean),
		Classes: len(snapshot.Source().Classes), Experiment: snapshot.Experiment, Showcase: snapshot.Data.Showcase, Undos: len(s.past), Redos: len(s.future),
		Timeline: s.timeline.marks(), Lesson: s.lessonState(),
	}
	if s.running() {
		state.Status = Running
	} else if s.training.Done() {
		state.Status = Finished
	}
	for _, run := range snapshot.Runs {
		state.Runs = append(state.Runs, RunState{
			Name: run.Name, Settings: run.Settings, Phase: run.Phase, Epoch: run.Epoch(run.Step), TrainLoss: experiment.Reading(run.EpochCost),
			TestError: experiment.Reading(run.Latest.Error), PSNR: experiment.Reading(snapshot.PSNR(run.Latest.Error)),
			LabelError: experiment.Reading(run.Latest.LabelError), Exact: run.Exact, Stopped: run.Stopped,
			Diverged: run.DivergedAt > 0, Trouble: snapshot.Trouble(run), Figures: figure.For(run),
		})
	}
	return &Moment{state, snapshot, s.lesson, s.timeline, make(chan struct{}), memo.New[frameKey, Frame](framesKept)}
}
