package server

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/session"
)

// seenState is a state, with whether whoever sees it may change it.
type seenState struct {
	session.State
	Owner bool `json:"owner"`
}

func (h handlers) getCatalogue(c echo.Context) error {
	lessons := []map[string]any{}
	for _, l := range h.sessions.Library {
		lessons = append(lessons, map[string]any{"name": l.Name, "title": l.Title, "steps": len(l.Steps)})
	}
	return c.JSON(http.StatusOK, map[string]any{
		"settings": experiment.Declared,
		"presets":  experiment.Presets(),
		"figures":  figure.Kinds,
		"lessons":  lessons,
		"paces":    session.Paces,
		"themes":   map[string]*render.Theme{"light": render.Light, "dark": render.Dark},
		"limits":   map[string]int{"runs": experiment.MaxRuns, "layers": experiment.MaxLayers, "lesson_bytes": lesson.MaxBytes},
	})
}

func (h handlers) createSession(c echo.Context) error {
	e, err := experiment.Finder(nil).Read(c.Request().Body)
	if err != nil {
		return session.Refuse(session.Invalid, "%v", err)
	}
	s, err := h.sessions.Create(e, identify(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, seenState{s.Now().State, true})
}

func (h handlers) withSession(handle func(echo.Context, *session.Session) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		s, err := h.sessions.Get(c.Param("id"))
		if err != nil {
			return err
		}
		return handle(c, s)
	}
}

func getState(c echo.Context, s *session.Session) error {
	return c.JSON(http.StatusOK, seenState{s.Now().State, s.OwnedBy(visitor(c))})
}

func getLesson(c echo.Context, s *session.Session) error {
	if open := s.Now().Lesson; open != nil {
		return c.JSON(http.StatusOK, open)
	}
	return session.Refuse(session.NotFound, "no lesson is open")
}

func postCommand(c echo.Context, s *session.Session) error {
	text, err := io.ReadAll(io.LimitReader(c.Request().Body, experiment.MaxBytes+1))
	if err != nil {
		return session.Refuse(session.Invalid, "the command was cut short")
	}
	command, err := session.ParseCommand(text)
	if err != nil {
		return err
	}
	state, err := s.Do(visitor(c), command)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, seenState{state, true})
}

func getFigure(c echo.Context, s *session.Session) error {
	name, extension, _ := strings.Cut(c.Param("file"), ".")
	if _, err := figure.Named(name); err != nil {
		return session.Refuse(session.NotFound, "%v", err)
	}
	format, ok := render.Formats[extension]
	if !ok {
		return session.Refuse(session.NotFound, "a figure's name must end in .png, .svg or .pdf")
	}
	query := figure.NewQuery(name)
	for parameter := range c.QueryParams() { // each is read as the stream reads it, in JSON
		member, err := json.Marshal(map[string]json.RawMessage{parameter: []byte(c.QueryParam(parameter))})
		if err != nil {
			return session.Refuse(session.Invalid, "a figure's %.40q must be written as in JSON", parameter)
		}
		if err := query.Read(member); err != nil {
			return session.Refuse(session.Invalid, "%v", err)
		}
	}
	frame := s.Now().Frame(query, extension)
	if frame.Err != nil {
		return frame.Err
	}
	if extension == "svg" { // which has styles and pictures inside it, and must never run a script
		c.Response().Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	}
	return c.Blob(http.StatusOK, format.MediaType, frame.File)
}
