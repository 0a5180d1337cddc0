package server

import (
	"encoding/json"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/session"
)

const (
	maxFeeds, maxFeedID = 48, 64
	// A socket's messages are read no faster than this. Drawing sends one for each run at every move of the pointer.
	messagesPerSecond, messageBurst = 2000, 2000
	// With many viewers, each one's frames wait a little for each other.
	lingerPerViewer, longestLinger = 100 * time.Microsecond, 40 * time.Millisecond
)

// stream is one viewer's connection to a session. docs/api.md describes its messages.
type stream struct {
	*socket
	session *session.Session
	visitor string
	owner   bool
	feeds   map[string]*feed
	running atomic.Int32 // feeds, with those that have been ended but are still busy
}

func (h handlers) serveStream(c echo.Context, s *session.Session) error {
	const wrongAsker = "this address takes a WebSocket, from this site's own pages or from a program"
	if !h.site.isOwnOrigin(c.Request()) {
		return session.Refuse(session.NotOwner, wrongAsker)
	}
	watching, leave, err := s.Watch(visitor(c))
	if err != nil {
		return err
	}
	defer leave()
	upgrader := websocket.Upgrader{CheckOrigin: h.site.isOwnOrigin, Error: func(_ http.ResponseWriter, _ *http.Request, status int, _ error) {
		_ = c.JSON(status, map[string]string{"error": wrongAsker})
	}}
	conn, err := upgrader.Upgrade(corkable{c.Response()}, c.Request(), nil)
	if err != nil {
		return nil //nolint:nilerr // the upgrader has answered
	}
	linger := func() time.Duration { return min(longestLinger, time.Duration(s.Viewers()-1)*lingerPerViewer) }
	st := &stream{socket: newSocket(watching, conn, linger), session: s, visitor: visitor(c), owner: s.OwnedBy(visitor(c)), feeds: map[string]*feed{}}
	go st.sendStates()
	if c.QueryParam("figures") != "none" {
		for _, name := range []string{"filters", "triples", "loss"} {
			query := figure.NewQuery(name)
			query.Height, query.Density = 540, 1
			st.startFeed(name, query)
		}
	}
	limiter := rate.NewLimiter(messagesPerSecond, messageBurst)
	for text, err := st.read(); err == nil && limiter.Wait(watching) == nil; text, err = st.read() {
		st.obey(text)
	}
	return nil
}

func (st *stream) sendStates() {
	for st.open.Err() == nil {
		moment := st.session.Now()
		replaced := moment.Replaced()
		state, err := moment.JSON()
		st.deliver(st.stateMessage(state, err, nil))
		select {
		case <-replaced:
		case <-st.open.Done():
		}
	}
}

func (st *stream) stateMessage(state []byte, err error, ref json.RawMessage) message {
	if err != nil {
		return errorMessage(err, ref, "")
	}
	return joined(struct {
		Type  string          `json:"type"`
		Ref   json.RawMessage `json:"ref,omitempty"`
		Owner bool            `json:"owner"`
	}{"state", ref, st.owner}, state)
}

// joined is one JSON object of a viewer's own members, and then those of an object that all viewers share.
func joined(own any, shared []byte) message {
	start := jsonMessage(own).data
	return message{websocket.TextMessage, slices.Concat(start[:len(start)-1], []byte(","), shared[1:])}
}

// errorMessage answers the command with a ref, or stands in for a frame of the feed with an id.
func errorMessage(err error, ref json.RawMessage, id string) message {
	status, words := explain(err)
	return jsonMessage(struct {
		Type   string          `json:"type"`
		Ref    json.RawMessage `json:"ref,omitempty"`
		ID     string          `json:"id,omitempty"`
		Status int             `json:"status"`
		Error  string          `json:"error"`
	}{"error", ref, id, status, words})
}

func jsonMessage(value any) message {
	data, err := json.Marshal(value)
	if err != nil {
		return errorMessage(err, nil, "")
	}
	return message{websocket.TextMessage, data}
}

func (st *stream) obey(text []byte) {
	command, err := session.ParseCommand(text)
	ref := command["ref"]
	delete(command, "ref")
	switch {
	case err != nil:
	case command.Text("type") == "watch":
		err = st.watch(command.Text("id"), command["figure"])
	default:
		var state session.State
		if state, err = st.session.Do(st.visitor, command); err == nil {
			text, err := json.Marshal(state)
			st.send(st.stateMessage(text, err, ref))
		}
	}
	if err != nil {
		st.send(errorMessage(err, ref, ""))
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
		return session.Refuse(session.Invalid, "%v", err)
	case id == "" || len(id) > maxFeedID:
		return session.Refuse(session.Invalid, `"id" must be text of 1 to %d bytes`, maxFeedID)
	case existing != nil:
		existing.ask(query)
	case len(st.feeds) == maxFeeds || st.running.Load() >= 4*maxFeeds:
		return session.Refuse(session.Invalid, "one socket may watch %d figures at most", maxFeeds)
	default:
		st.startFeed(id, query)
	}
	return nil
}
