package server

import (
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/importer"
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
		"limits": map[string]int64{
			"runs": experiment.MaxRuns, "layers": experiment.MaxLayers, "lesson_bytes": lesson.MaxBytes,
			"upload_bytes": importer.MaxBytes, "upload_files": importer.MaxFiles,
		},
	})
}

func (h handlers) getHealth(c echo.Context) error { return c.JSON(http.StatusOK, h.sessions.Health()) }

func (h handlers) createSession(c echo.Context) error {
	e, err := h.sessions.Finder(visitor(c)).Read(c.Request().Body)
	if err != nil {
		return session.AsInvalid(err)
	}
	s, err := h.sessions.Create(e, h.identify(c), c.QueryParam("passing") == "true")
	return created(c, s, err)
}

func (h handlers) copySession(c echo.Context, original *session.Session) error {
	s, err := original.Copy(h.identify(c))
	return created(c, s, err)
}

func created(c echo.Context, s *session.Session, err error) error {
	if err != nil {
		return err
	}
	defer s.Release()
	return c.JSON(http.StatusCreated, seenState{s.Now().State, true})
}

func (h handlers) withSession(handle func(echo.Context, *session.Session) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		s, err := h.sessions.Use(c.Param("id"))
		if err != nil {
			return err
		}
		defer s.Release()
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

func readCommand(c echo.Context) (session.Command, error) {
	text, err := io.ReadAll(io.LimitReader(c.Request().Body, experiment.MaxBytes+1))
	if err != nil {
		return nil, session.Refuse(session.Invalid, "the request was cut short")
	}
	return session.ParseCommand(text)
}

func postCommand(c echo.Context, s *session.Session) error {
	command, err := readCommand(c)
	if err != nil {
		return err
	}
	state, err := s.Do(visitor(c), command)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, seenState{state, true})
}
