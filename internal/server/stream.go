package server

import (
	"net/http"
	"time"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v5"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/protocol"
)

// With many viewers, each one's frames wait a little for each other.
const lingerPerViewer, longestLinger = 100 * time.Microsecond, 40 * time.Millisecond

func (h handlers) serveStream(c *echo.Context, s *host.Session) error {
	const wrongAsker = "this address takes a WebSocket, from this site's own pages or from a program"
	if !h.site.isOwnOrigin(c.Request()) {
		return errs.New(errs.Forbidden, wrongAsker)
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
	protocol.Serve(watching, newSocket(watching, conn, linger), s, visitor(c), c.QueryParam("figures") != "none")
	return nil
}
