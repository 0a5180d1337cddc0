package session

import (
	"math"
	"slices"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/train"
)

// The statuses.
const (
	Paused   = "paused"
	Running  = "running"
	Finished = "finished"
)

// State is what the API says of a session. docs/api.md describes it.
type State struct {
	Status     string            `json:"status"`
	Pace       string            `json:"pace"`
	Revision   int               `json:"revision"` // how many commands have taken effect
	Step       int               `json:"step"`
	Steps      int               `json:"steps"`
	Images     int               `json:"images"`
	Epoch      float64           `json:"epoch"`
	MoreEpochs int               `json:"more_epochs"` // the setting that trains on after the end
	Inputs     int               `json:"inputs"`
	Classes    int               `json:"classes"`
	Data       Data              `json:"data"`
	Experiment config.Experiment `json:"experiment"`
	Compared   []string          `json:"compared"`
	Runs       []RunState        `json:"runs"`
	Showcase   []int             `json:"showcase"`
	Timeline   []Mark            `json:"timeline"`
	Lesson     *LessonState      `json:"lesson"`
	Undos      int               `json:"undos"`
	Redos      int               `json:"redos"`
	Untried    string            `json:"untried,omitempty"`
	Thinned    string            `json:"thinned,omitempty"`
}

// Data is what the API says of a session's images.
type Data struct {
	dataset.Shape
	Label      string   `json:"label"`
	Own        bool     `json:"own"`
	Patches    bool     `json:"patches"`
	Points     bool     `json:"points"`
	Presets    string   `json:"presets"`    // the built-in data set whose presets it takes
	Starts     []string `json:"starts"`     // the kinds of those that suit it
	Irrelevant []string `json:"irrelevant"` // settings
	Classes    []string `json:"classes"`
}

// RunState is what the API says of one run.
type RunState struct {
	Name        string            `json:"name"`
	Settings    config.Settings   `json:"settings"`
	Widths      []int             `json:"widths"` // the units, or the channels, of the encoder's blocks
	Code        int               `json:"code"`   // its numbers
	Tied        bool              `json:"tied"`
	Phase       config.Phase      `json:"phase"`
	Epoch       float64           `json:"epoch"`
	TrainLoss   measure.Reading   `json:"train_loss,omitzero"`
	TestError   measure.Reading   `json:"test_error,omitzero"`
	PSNR        measure.Reading   `json:"psnr,omitzero"`
	LabelError  measure.Reading   `json:"label_error,omitzero"`
	Exact       bool              `json:"exact"` // the errors are from the whole test set
	Stopped     bool              `json:"stopped"`
	Diverged    bool              `json:"diverged"`
	Trouble     string            `json:"trouble,omitempty"`
	Remedy      string            `json:"remedy,omitempty"` // the end of the trouble, if the command of that name can do it
	Figures     []string          `json:"figures"`
	Unavailable map[string]string `json:"unavailable,omitempty"` // why each other tool does not apply
}

// Public is the state without the owner's predictions and notes.
func (s State) Public() State {
	if s.Lesson != nil {
		s.Lesson = new(*s.Lesson)
		s.Lesson.Answers = slices.Clone(s.Lesson.Answers)
		for i, answer := range s.Lesson.Answers {
			s.Lesson.Answers[i] = Answer{Stage: answer.Stage}
		}
	}
	return s
}

func (s *Session) state(snapshot *train.Snapshot) State {
	scorer, e, source := measure.Scorer{Snapshot: snapshot}, snapshot.Experiment, snapshot.Source()
	state := State{
		Status: Paused, Pace: s.pace.Name, Revision: s.Revision, Step: snapshot.Step, Steps: snapshot.Steps, Images: snapshot.Images,
		Epoch: snapshot.Epoch(), MoreEpochs: moreEpochs(snapshot), Inputs: len(snapshot.Data.Mean), Classes: len(source.Classes),
		Experiment: e, Compared: e.Compared(snapshot.Step), Showcase: snapshot.Data.Showcase, Timeline: s.Present.Timeline.marks(),
		Lesson: s.lessonState(), Undos: len(s.Past), Redos: len(s.Future), Untried: scorer.Untried(), Thinned: s.Present.thinnedNote(),
		Data: Data{
			snapshot.Data.Test.Shape, source.Label, source.Own != nil, source.Patches, source.Points, config.PresetsLike(source),
			config.Starts(source), config.Irrelevant(source), append([]string{}, source.Classes...),
		},
	}
	if s.Running() {
		state.Status = Running
	} else if s.training.Done() {
		state.Status = Finished
	}
	for _, run := range snapshot.Runs {
		state.Runs = append(state.Runs, runState(scorer, run))
	}
	return state
}

func runState(scorer measure.Scorer, run train.Run) RunState {
	advice := scorer.Advise(run)
	state := RunState{
		Name: run.Name, Settings: run.Next, Code: run.Whole.CodeSize(), Tied: run.Whole.Tied(), Phase: run.Phase, Epoch: run.Epoch(run.Step), TrainLoss: measure.Reading(run.EpochCost),
		TestError: measure.Reading(run.Latest.Error), PSNR: measure.Reading(scorer.PSNR(run.Latest.Error)), LabelError: measure.Reading(run.Latest.LabelError),
		Exact: run.Exact, Stopped: run.Stopped, Diverged: run.DivergedAt > 0, Trouble: advice.String(),
	}
	if advice.Set != nil {
		state.Remedy = advice.Remedy
	}
	for _, block := range run.Whole.Encoder {
		state.Widths = append(state.Widths, block.Maps().Channels)
	}
	state.Figures, state.Unavailable = figure.For(run)
	return state
}

// moreEpochs adds as many as the experiment began with, to those that the furthest run has had.
func moreEpochs(snapshot *train.Snapshot) int {
	done := 0
	for _, run := range snapshot.Runs {
		done = max(done, run.Epochs, int(math.Ceil(run.Epoch(run.Step)))-(run.TotalEpochs()-run.Epochs))
	}
	return min(config.MaxEpochs, done+snapshot.Experiment.Top["epochs"].(int))
}

func (a attempt) thinnedNote() string {
	switch {
	case !a.Thinned:
		return ""
	case a.Checkpoint == "" && a.Curves != "":
		return "The server was nearly full, so it dropped these weights while the session was unused. Play trains the very same ones again."
	}
	return "The server was nearly full, so it dropped this session's timeline and the weights of its undone attempts. Its settings, answers, curves and present weights are whole."
}
