// Package server translates between HTTP and sessions.
package server

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/store"
	"autoencoder-playground/web"
)

const (
	headerTimeout, readTimeout, writeTimeout, idleTimeout = 10 * time.Second, time.Minute, 2 * time.Minute, 2 * time.Minute
	importTimeout                                         = time.Hour
	maxHeaderBytes                                        = 128 << 10 // a drawing travels in a figure's address
)

type handlers struct {
	sessions *session.Manager
	site     Site
}

// New returns the playground's server.
func New(sessions *session.Manager, site Site) *http.Server {
	h, e := handlers{sessions, site}, echo.New()
	e.HTTPErrorHandler = writeError
	e.Use(middleware.RecoverWithConfig(middleware.RecoverConfig{DisablePrintStack: true}), site.guard)

	e.GET("/healthz", h.getHealth)
	e.GET("/api/catalogue", h.getCatalogue)
	e.GET("/api/addresses", h.getAddresses)
	e.GET("/api/qr.png", getQRCode)

	e.POST("/api/sessions", h.createSession)
	e.GET("/api/sessions/:id", h.withSession(getState))
	e.POST("/api/sessions/:id/commands", h.withSession(postCommand))
	e.POST("/api/sessions/:id/copy", h.withSession(h.copySession))
	e.POST("/api/sessions/:id/weights", h.withSession(postWeights))
	e.POST("/api/sessions/:id/picture", h.withSession(postPicture))
	e.GET("/api/sessions/:id/lesson", h.withSession(getLesson))
	e.GET("/api/sessions/:id/stream", h.withSession(h.serveStream))
	e.GET("/api/sessions/:id/figures/:file", h.withSession(getFigure))
	e.GET("/api/sessions/:id/files", h.withSession(listFiles))
	e.GET("/api/sessions/:id/files/:file", h.withSession(getFile))

	e.POST("/api/uploads", h.postUpload)
	e.GET("/api/uploads/:id", h.withUpload(getUpload))
	e.GET("/api/uploads/:id/preview.png", h.withUpload(getPreview))

	for path, kind := range map[string]string{"/api/sessions": store.Session, "/api/uploads": store.Upload} {
		e.GET(path, h.list(kind))
		e.PATCH(path+"/:id", h.rename(kind))
		e.DELETE(path+"/:id", h.delete(kind))
	}

	e.FileFS("/", "index.html", web.Page, h.welcome)
	for _, path := range web.Assets() {
		e.FileFS("/"+path, path, web.Page)
	}
	return &http.Server{
		Handler: e, MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
	}
}

// steadyBody is a body that may take as long as it likes, so long as it keeps coming.
type steadyBody struct {
	io.ReadCloser
	control *http.ResponseController
}

func steadily(c echo.Context) io.ReadCloser {
	return steadyBody{c.Request().Body, http.NewResponseController(c.Response())}
}

// Read drops the deadlines' errors, which show in the transfer. Once it is all there, there is time for the work.
func (b steadyBody) Read(data []byte) (int, error) {
	_ = b.control.SetReadDeadline(time.Now().Add(readTimeout))
	n, err := b.ReadCloser.Read(data)
	deadline := time.Now().Add(importTimeout)
	_ = b.control.SetWriteDeadline(deadline)
	if errors.Is(err, io.EOF) {
		_ = b.control.SetReadDeadline(deadline)
	}
	return n, err
}

var statuses = map[session.Reason]int{
	session.Invalid:    http.StatusBadRequest,
	session.NotFound:   http.StatusNotFound,
	session.NotOwner:   http.StatusForbidden,
	session.Full:       http.StatusTooManyRequests,
	session.Unreadable: http.StatusUnprocessableEntity,
	session.Stopping:   http.StatusConflict,
}

// explain turns any error into a status, and words that are safe to show.
func explain(err error) (status int, message string) {
	if refusal, ok := errors.AsType[*session.Error](err); ok {
		return statuses[refusal.Reason], refusal.Message
	}
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok {
		return routing.Code, strings.ToLower(http.StatusText(routing.Code))
	}
	slog.Error("a request failed", "error", err)
	return http.StatusInternalServerError, "something went wrong in the server"
}

func writeError(err error, c echo.Context) {
	if !c.Response().Committed {
		status, message := explain(err)
		_ = c.JSON(status, map[string]string{"error": message}) // fails only if the visitor has gone
	}
}
