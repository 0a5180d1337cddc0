// Package server translates between HTTP and sessions.
package server

import (
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"autoencoder-playground/internal/session"
	"autoencoder-playground/web"
)

const contentPolicy = "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'"

type handlers struct {
	sessions *session.Manager
}

// New returns the playground's server.
func New(sessions *session.Manager) *http.Server {
	h, e := handlers{sessions}, echo.New()
	e.HTTPErrorHandler = writeError
	e.Use(middleware.RecoverWithConfig(middleware.RecoverConfig{DisablePrintStack: true}), secure)

	e.GET("/api/catalogue", h.getCatalogue)
	e.POST("/api/sessions", h.createSession)
	e.GET("/api/sessions/:id", h.withSession(getState))
	e.POST("/api/sessions/:id/commands", h.withSession(postCommand))
	e.GET("/api/sessions/:id/lesson", h.withSession(getLesson))
	e.GET("/api/sessions/:id/stream", h.withSession(serveStream))
	e.GET("/api/sessions/:id/figures/:file", h.withSession(getFigure))
	e.FileFS("/", "index.html", web.Page, welcome)
	for _, path := range web.Assets() {
		e.FileFS("/"+path, path, web.Page)
	}
	return &http.Server{Handler: e, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: 2 * time.Minute, IdleTimeout: 2 * time.Minute}
}

func secure(next echo.HandlerFunc) echo.HandlerFunc {
	origins := http.NewCrossOriginProtection()
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin") // a session's address lets anyone watch it
		header.Set("Cache-Control", "no-cache")
		if origins.Check(c.Request()) != nil {
			return session.Refuse(session.NotOwner, "requests from other web sites are refused")
		}
		return next(c)
	}
}

var statuses = map[session.Reason]int{
	session.Invalid:  http.StatusBadRequest,
	session.NotFound: http.StatusNotFound,
	session.NotOwner: http.StatusForbidden,
	session.Full:     http.StatusTooManyRequests,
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
