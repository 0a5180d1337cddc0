package session

import (
	"cmp"
	"encoding/json"
	"sync"
	"time"

	"autoencoder-playground/internal/dataset"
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
	Name       string                `json:"name"`
	Status     string                `json:"status"`
	Pace       string                `json:"pace"`
	Revision   int                   `json:"revision"` // how many commands have taken effect
	Step       int                   `json:"step"`
	Steps      int                   `json:"steps"`
	Images     int                   `json:"images"`
	Epoch      float64               `json:"epoch"`
	Inputs     int                   `json:"inputs"`
	Classes    int                   `json:"classes"`
	Data       Data                  `json:"data"`
	Experiment experiment.Experiment `json:"experiment"`
	Runs       []RunState            `json:"runs"`
	Showcase   []int                 `json:"showcase"`
	Timeline   []Mark                `json:"timeline"`
	Lesson     *LessonState          `json:"lesson"`
	Undos      int                   `json:"undos"`
	Redos      int                   `json:"redos"`
	Busy       bool                  `json:"busy"` // others are slowing its training
	Warning    string                `json:"warning,omitempty"`
	Notice     string                `json:"notice,omitempty"` // only in the answer to a command
}

// Data is what the API says of a session's images.
type Data struct {
	dataset.Shape
	Label   string `json:"label"`
	Own     bool   `json:"own"`
	Patches bool   `json:"patches"`
	Presets string `json:"presets"` // the built-in data set whose presets it takes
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
	// ForCharts is true of every few moments of a training, so that all viewers of a slow figure draw the same.
	ForCharts bool
	// JSON is the state, encoded once for all its viewers.
	JSON func() ([]byte, error)

	session  *Session
	timeline timeline
	taken    map[string]taken
	replaced chan struct{}
	frames   *memo.Weak[frameKey, Frame]
}

type frameKey struct {
	query  figure.Query
	format string
}

// Frame is a figure as a file.
type Frame struct {
	File   []byte
	Layout []byte // the render.Figure, as JSON
	Step   int
	Took   time.Duration
	Err    error
}

// Replaced is closed once there is a later moment.
func (m *Moment) Replaced() <-chan struct{} { return m.replaced }

// Showing returns what a figure at a step shows: the last mark of the timeline at or before it, or the present
// for figure.Now and a step that is not yet past. It is the same from any moment that shows the same.
func (m *Moment) Showing(step int) any {
	if step == figure.Now || step >= m.Snapshot.Step {
		return m.replaced
	}
	return m.timeline.at(step)
}

// Frame draws a figure in one of render.Formats, unless another viewer holds the same.
func (m *Moment) Frame(query figure.Query, format string) *Frame {
	if !heapFits(0, 1) {
		return &Frame{Err: errNoMemoryToDraw}
	}
	return m.frames.Get(frameKey{query, format}, func() *Frame { return new(m.draw(query, format)) })
}

func (m *Moment) draw(query figure.Query, format string) (frame Frame) {
	memory := m.session.manager.frames
	if query.Bytes() > largeFrameBytes {
		memory = m.session.manager.largeFrames
	}
	defer memory.take(query.Bytes())()
	start, then := time.Now(), recalled{snapshot: m.Snapshot}
	if mark, past := m.Showing(query.Step).(savedMark); past {
		then = m.session.recalls.Get(mark.Part, func() recalled { return m.recall(mark) })
	}
	if then.err != nil {
		return Frame{Err: then.err}
	}
	drawn, err := figure.Draw(then.snapshot, query)
	if err != nil {
		return Frame{Err: AsInvalid(err)}
	}
	frame.File, frame.Err = render.Formats[format].Encode(drawn)
	if frame.Err == nil {
		frame.Layout, frame.Err = json.Marshal(drawn)
	}
	frame.Step, frame.Took = then.snapshot.Step, time.Since(start)
	return frame
}

// nameOf is what the owner has called a session or an upload, if anything.
func (s *Session) nameOf(id string) string {
	entry, _ := s.manager.store.Entry(id)
	return entry.Owners[s.owner]
}

func (s *Session) newMoment() *Moment {
	snapshot := s.snapshot()
	source := snapshot.Source()
	state := State{
		ID: s.ID, Status: Paused, Pace: s.pace.Name, Revision: s.commands, Step: snapshot.Step, Steps: snapshot.Steps,
		Images: snapshot.Images, Epoch: snapshot.Epoch(), Inputs: len(snapshot.Data.Mean),
		Classes: len(source.Classes), Experiment: snapshot.Experiment, Showcase: snapshot.Data.Showcase, Undos: len(s.Past), Redos: len(s.Future),
		Timeline: s.Present.Timeline.marks(), Lesson: s.lessonState(), Name: s.nameOf(s.ID), Busy: s.busy(), Warning: s.warning,
		Data: Data{snapshot.Data.Test.Shape, cmp.Or(s.nameOf(source.Name), source.Label), source.Own != nil, source.Patches, experiment.PresetsLike(source)},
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
	return &Moment{
		State: state, Snapshot: snapshot, Lesson: s.lesson, JSON: sync.OnceValues(func() ([]byte, error) { return json.Marshal(state) }),
		session: s, timeline: s.Present.Timeline, taken: s.course.Taken, replaced: make(chan struct{}), frames: new(memo.Weak[frameKey, Frame]),
	}
}
