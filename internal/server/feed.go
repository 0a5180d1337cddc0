package server

import (
	"bytes"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/gorilla/websocket"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/session"
)

const (
	slowGap = 250 * time.Millisecond // between the frames of a slow figure, during training
	// During training a figure rests this many times as long as it took, so that drawing never takes over.
	restFactor = 4
)

// feed sends one figure to one viewer: always the newest frame, once the last has been taken. Each has its
// own goroutine, so a slow figure holds up no other.
type feed struct {
	*stream
	id      string
	queries chan figure.Query
	last    session.Frame
}

func (st *stream) startFeed(id string, query figure.Query) {
	st.feeds[id] = &feed{stream: st, id: id, queries: make(chan figure.Query, 1)}
	go st.feeds[id].run(query)
}

// ask replaces the figure, and any request that has not been seen yet.
func (f *feed) ask(query figure.Query) {
	select {
	case <-f.queries:
	default:
	}
	f.queries <- query
}

func (f *feed) run(query figure.Query) {
	var due time.Time
	var drawn *experiment.Snapshot
	revision := 0
	for f.open.Err() == nil {
		moment := f.session.Now()
		state, snapshot := moment.State, moment.At(query.Step)
		if snapshot != drawn && (state.Status != session.Running || state.Revision != revision || time.Now().After(due)) {
			start := time.Now()
			frame := draw(moment, query)
			drawn, due, revision = snapshot, start.Add(min(5*time.Second, restFactor*time.Since(start))), state.Revision
			if kind, _ := figure.Named(query.Name); kind.Slow && due.Sub(start) < slowGap {
				due = start.Add(slowGap)
			}
			f.show(frame, query.Name, snapshot.Step)
		}
		select {
		case next, ok := <-f.queries:
			if !ok {
				return
			}
			query, drawn, due, f.last = next, nil, time.Time{}, session.Frame{}
		case <-moment.Replaced():
		case <-f.open.Done():
		}
	}
}

func draw(moment *session.Moment, query figure.Query) (frame session.Frame) {
	defer func() {
		if fault := recover(); fault != nil {
			frame.Err = fmt.Errorf("drawing %s: %v\n%s", query.Name, fault, debug.Stack())
		}
	}()
	return moment.Frame(query, "png")
}

// show sends a frame, unless the viewer has the same one.
func (f *feed) show(frame session.Frame, name string, step int) {
	last := f.last
	switch f.last = frame; {
	case frame.Err != nil && last.Err == nil:
		f.deliver(errorMessage(frame.Err, nil, f.id))
	case frame.Err == nil && (!bytes.Equal(frame.File, last.File) || !frame.SameLayoutAs(last.Figure)):
		f.deliver(jsonMessage(struct {
			Type string `json:"type"`
			ID   string `json:"id"`
			Name string `json:"name"`
			Step int    `json:"step"`
			render.Figure
		}{"frame", f.id, name, step, frame.Figure}), message{websocket.BinaryMessage, frame.File})
	}
}
