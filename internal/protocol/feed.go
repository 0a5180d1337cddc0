package protocol

import (
	"bytes"
	"fmt"
	"runtime/debug"
	"time"

	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/session"
)

// During training a figure rests this many times as long as it took, so that drawing never takes over.
const restFactor, longestRest, longestLiveRest = 3, 5 * time.Second, 200 * time.Millisecond

// feed sends one figure to one viewer: always the newest frame, once the last has been taken. Each has its
// own goroutine, so a slow figure holds up no other.
type feed struct {
	*stream
	id      string
	queries chan figure.Query
	last    *host.Frame
}

func (st *stream) startFeed(id string, query figure.Query) {
	st.feeds[id] = &feed{stream: st, id: id, queries: make(chan figure.Query, 1), last: &host.Frame{}}
	st.running.Add(1)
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
	defer f.running.Add(-1)
	var rested time.Time
	var shown any
	revision := 0
	for f.open.Err() == nil {
		view := f.session.Now()
		replaced := view.Replaced() // so that a stalled viewer does not keep the view's weights in memory
		kind, _ := figure.Named(query.Name)
		showing := view.Showing(query.Step)
		urgent := shown == nil || view.Status() != session.Running || view.Revision() != revision
		if showing != shown && (urgent || time.Now().After(rested) && (view.ForCharts || !kind.Slow)) {
			frame := safelyDraw(view, query)
			rest := min(longestRest, restFactor*min(frame.Took, f.last.Took)) // one slow drawing may only have waited for a core
			if !kind.Slow {
				rest = min(rest, longestLiveRest)
			}
			shown, revision, rested = showing, view.Revision(), time.Now().Add(rest)
			f.show(frame, query.Name)
		}
		if len(f.queries) > 0 {
			replaced = nil // or the old query might be drawn again first
		}
		select {
		case next, ok := <-f.queries:
			if !ok {
				return
			}
			query, shown, f.last = next, nil, &host.Frame{}
		case <-replaced:
		case <-f.open.Done():
		}
	}
}

func safelyDraw(view *host.View, query figure.Query) (frame *host.Frame) {
	defer func() {
		if fault := recover(); fault != nil {
			frame = &host.Frame{Err: fmt.Errorf("drawing %s: %v\n%s", query.Name, fault, debug.Stack())}
		}
	}()
	return view.Frame(query, "png")
}

// show sends a frame, unless the viewer has the same one.
func (f *feed) show(frame *host.Frame, name string) {
	last := f.last
	switch f.last = frame; {
	case frame.Err != nil && last.Err == nil:
		f.Deliver(errorMessage(frame.Err, nil, f.id))
	case frame.Err == nil && (!bytes.Equal(frame.File, last.File) || !bytes.Equal(frame.Layout, last.Layout)):
		f.Deliver(Message{joined(struct {
			Type string `json:"type"`
			ID   string `json:"id"`
			Name string `json:"name"`
			Step int    `json:"step"`
		}{"frame", f.id, name, frame.Step}, frame.Layout), frame.File})
	}
}
