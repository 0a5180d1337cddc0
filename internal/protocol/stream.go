// Package protocol is what a page and its sessions say to each other, over any transport: commands and watches in,
// states and frames out. docs/api.md describes the messages.
package protocol

import (
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"

	"golang.org/x/time/rate"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/session"
)

const (
	maxFeeds, maxFeedID = 48, 64
	// A viewer's messages are read no faster than this. Drawing sends one for each run at every move of the pointer.
	messagesPerSecond, messageBurst = 2000, 2000
)

// Message is JSON for a viewer. A frame's has a picture too.
type Message struct{ JSON, PNG []byte }

// Transport leads to one viewer. Any goroutine may send, and both ways of sending return if it closes.
type Transport interface {
	Receive() ([]byte, error)
	// Send returns once a message is on its way.
	Send(Message)
	// Deliver returns once the viewer has taken a message, so that a slow one gets no backlog.
	Deliver(Message)
}

// stream is one viewer's connection to a session.
type stream struct {
	Transport
	open    context.Context
	session *host.Session
	visitor string
	feeds   map[string]*feed
	running atomic.Int32 // feeds, with those that have been ended but are still busy
}

// Serve talks with a viewer until the transport fails. The context is that of host.Session.Watch.
func Serve(open context.Context, t Transport, s *host.Session, visitor string, withFigures bool) {
	st := &stream{Transport: t, open: open, session: s, visitor: visitor, feeds: map[string]*feed{}}
	go st.sendStates()
	if withFigures {
		for _, name := range []string{"filters", "triples", "loss"} {
			query := figure.NewQuery(name)
			query.Height, query.Density = 540, 1
			st.startFeed(name, query)
		}
	}
	limiter := rate.NewLimiter(messagesPerSecond, messageBurst)
	for text, err := st.Receive(); err == nil && limiter.Wait(open) == nil; text, err = st.Receive() {
		st.obey(text)
	}
}

func (st *stream) sendStates() {
	for owner := st.session.OwnedBy(st.visitor); st.open.Err() == nil; {
		view := st.session.Now()
		replaced := view.Replaced()
		state, err := view.JSON(owner)
		st.Deliver(stateMessage(state, err, nil))
		select {
		case <-replaced:
		case <-st.open.Done():
		}
	}
}

func stateMessage(state []byte, err error, ref json.RawMessage) Message {
	if err != nil {
		return errorMessage(err, ref, "")
	}
	return Message{JSON: joined(struct {
		Type string          `json:"type"`
		Ref  json.RawMessage `json:"ref,omitempty"`
	}{"state", ref}, state)}
}

// joined is one JSON object of a viewer's own members, and then those of an object that all viewers share.
func joined(own any, shared []byte) []byte {
	start, _ := json.Marshal(own) // it holds only text, numbers, and JSON that has been read
	return slices.Concat(start[:len(start)-1], []byte(","), shared[1:])
}

// errorMessage answers the command with a ref, or stands in for a frame of the feed with an id.
func errorMessage(err error, ref json.RawMessage, id string) Message {
	refusal := errs.Explain(err)
	text, _ := json.Marshal(struct {
		Type   string          `json:"type"`
		Ref    json.RawMessage `json:"ref,omitempty"`
		ID     string          `json:"id,omitempty"`
		Status errs.Code       `json:"status"`
		Error  string          `json:"error"`
	}{"error", ref, id, refusal.Code, refusal.Message})
	return Message{JSON: text}
}

func (st *stream) obey(text []byte) {
	command, err := session.ParseCommand(text)
	ref, id := command["ref"], ""
	delete(command, "ref")
	switch {
	case err != nil:
	case command.Text("type") == "watch":
		id = command.Text("id")
		err = st.watch(id, command["figure"])
	default:
		var state host.State
		if state, err = st.session.Do(st.visitor, command); err == nil {
			text, err := json.Marshal(state)
			st.Send(stateMessage(text, err, ref))
		}
	}
	if err != nil {
		st.Send(errorMessage(err, ref, id))
	}
}

// watch starts a feed or changes its figure. Without a figure, it ends it.
func (st *stream) watch(id string, wanted json.RawMessage) error {
	existing, query := st.feeds[id], figure.NewQuery("")
	if wanted == nil {
		if existing != nil {
			close(existing.queries)
			delete(st.feeds, id)
		}
		return nil
	}
	switch err := query.Read(wanted); {
	case err != nil:
		return errs.AsInvalid(err)
	case id == "" || len(id) > maxFeedID:
		return errs.New(errs.Invalid, `"id" must be text of 1 to %d bytes`, maxFeedID)
	case existing != nil:
		existing.ask(query)
	case len(st.feeds) == maxFeeds || st.running.Load() >= 4*maxFeeds:
		return errs.New(errs.Invalid, "one socket may watch %d figures at most", maxFeeds)
	default:
		st.startFeed(id, query)
	}
	return nil
}
