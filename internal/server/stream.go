package server

import (
	"encoding/json"
	"net/http"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"

	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/session"
)

const maxFeeds, maxFeedID = 48, 64

// stream is one viewer's connection to a session. docs/api.md describes its messages.
type stream struct {
	*socket
	session *session.Session
	visitor string
	feeds   map[string]*feed
}

func serveStream(c echo.Context, s *session.Session) error {
	upgrader := websocket.Upgrader{Error: func(_ http.ResponseWriter, _ *http.Request, status int, _ error) {
		_ = c.JSON(status, map[string]string{"error": "this address takes a WebSocket, from this site's own pages or from a program"})
	}}
	conn, err := upgrader.Upgrade(c.Response(), c.Request(), nil)
	if err != nil {
		return nil //nolint:nilerr // the upgrader has answered
	}
	watching, leave := s.Watch()
	defer leave()
	st := &stream{newSocket(watching, conn), s, visitor(c), map[string]*feed{}}
	go st.keepAlive()
	go st.sendStates()
	if c.QueryParam("figures") != "none" {
		for _, name := range []string{"filters", "triples", "loss"} {
			query := figure.NewQuery(name)
			query.Height, query.Density = 540, 1
			st.startFeed(name, query)
		}
	}
	for text, err := st.read(); err == nil; text, err = st.read() {
		st.obey(text)
	}
	return nil
}

func (st *stream) sendStates() {
	for st.open.Err() == nil {
		moment := st.session.Now()
		st.deliver(st.stateMessage(moment.State, nil))
		select {
		case <-moment.Replaced():
		case <-st.open.Done():
		}
	}
}

func (st *stream) stateMessage(state session.State, ref json.RawMessage) message {
	return jsonMessage(struct {
		Type string          `json:"type"`
		Ref  json.RawMessage `json:"ref,omitempty"`
		seenState
	}{"state", ref, seenState{state, st.session.OwnedBy(st.visitor)}})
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
			st.send(st.stateMessage(state, ref))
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
	case len(st.feeds) == maxFeeds:
		return session.Refuse(session.Invalid, "one socket may watch %d figures at most", maxFeeds)
	default:
		st.startFeed(id, query)
	}
	return nil
}
