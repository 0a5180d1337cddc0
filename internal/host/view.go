package host

import (
	"cmp"
	"encoding/json"
	"sync"
	"time"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/memo"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/train"
)

// State is what the API says of a session.
type State struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Owner bool   `json:"owner"` // whoever asks may change it
	session.State
	Busy    bool   `json:"busy"` // others are slowing its training
	Warning string `json:"warning,omitempty"`
	Notice  string `json:"notice,omitempty"` // only in the answer to a command
}

// View is a session at one time. It never changes, and all its viewers share the figures drawn from it.
type View struct {
	*session.View
	// ForCharts is true of every few views of a training, so that all viewers of a slow figure draw the same.
	ForCharts bool

	state       State
	weightBytes int
	encoded     map[bool]func() ([]byte, error) // for the owner, and for the others
	session     *Session
	replaced    chan struct{}
	frames      *memo.Weak[frameKey, Frame]
}

type frameKey struct {
	query  figure.Query
	format string
}

// recall names a time on the timeline. Another command may bring another timeline.
type recall struct {
	mark     session.Mark
	revision int
}

// Frame is a figure as a file.
type Frame struct {
	File   []byte
	Layout []byte // the render.Figure, as JSON
	Step   int
	Took   time.Duration
	Err    error
}

func (s *Session) newView(of *session.View) *View {
	v := &View{View: of, session: s, replaced: make(chan struct{}), frames: new(memo.Weak[frameKey, Frame]), encoded: map[bool]func() ([]byte, error){}}
	v.state = State{ID: s.ID, Name: s.nameOf(s.ID), State: of.State, Busy: s.busy(), Warning: s.warning}
	v.state.Data.Label = cmp.Or(s.nameOf(of.Snapshot.Source().Name), of.State.Data.Label)
	v.weightBytes = of.Snapshot.Experiment.WeightBytes()
	for _, owner := range []bool{true, false} {
		v.encoded[owner] = sync.OnceValues(func() ([]byte, error) { return json.Marshal(v.State(owner)) })
	}
	return v
}

// nameOf is what the owner has called a session or an upload, if anything.
func (s *Session) nameOf(id string) string {
	entry, _ := s.host.store.Entry(id)
	return entry.Owners[s.owner]
}

// State is for the owner, or for anyone else.
func (v *View) State(owner bool) State {
	state := v.state
	if state.Owner = owner; !owner {
		state.State = state.Public()
	}
	return state
}

// JSON is the state, encoded once for all its viewers.
func (v *View) JSON(owner bool) ([]byte, error) { return v.encoded[owner]() }

// Status is that of the state.
func (v *View) Status() string { return v.state.Status }

// Revision is that of the state.
func (v *View) Revision() int { return v.state.Revision }

// Replaced is closed once there is a later view.
func (v *View) Replaced() <-chan struct{} { return v.replaced }

// Showing identifies what a figure at a step shows. It is the same from any view that shows the same.
func (v *View) Showing(step int) any {
	if mark, past := v.MarkAt(step); past {
		return recall{mark, v.Revision()}
	}
	return v.replaced
}

// Frame draws a figure in one of render.Formats, unless another viewer holds the same.
func (v *View) Frame(query figure.Query, format string) *Frame {
	return v.frames.Get(frameKey{query, format}, func() *Frame { return new(v.draw(query, format)) })
}

func (v *View) snapshotAt(step int) (*train.Snapshot, error) {
	if then, past := v.Showing(step).(recall); past {
		return v.session.recalled.Try(then, func() (*train.Snapshot, error) { return v.Recall(then.mark) })
	}
	return v.Snapshot, nil
}

func (v *View) draw(query figure.Query, format string) (frame Frame) {
	if !mayDraw() {
		return Frame{Err: errs.New(errs.Full, "the server has no memory left to draw this; try again later")}
	}
	defer v.session.host.drawing.take(query.Bytes() + 2*v.weightBytes + train.MapBytes(v.Snapshot.Experiment))()
	start := time.Now()
	snapshot, err := v.snapshotAt(query.Step)
	if err != nil {
		return Frame{Err: err}
	}
	drawn, err := figure.Draw(snapshot, query)
	if err != nil {
		return Frame{Err: errs.AsInvalid(err)}
	}
	frame.File, frame.Err = render.Formats[format].Encode(drawn)
	if frame.Err == nil {
		frame.Layout, frame.Err = json.Marshal(drawn)
	}
	frame.Step, frame.Took = snapshot.Step, time.Since(start)
	return frame
}
