package server

import (
	"io"
	"net/http"

	"github.com/labstack/echo/v5"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/protocol"
	"autoencoder-playground/internal/session"
)

func (h handlers) getCatalogue(c *echo.Context) error {
	return c.JSON(http.StatusOK, protocol.Catalogue(h.sessions.Library))
}

func (h handlers) getHealth(c *echo.Context) error { return c.JSON(http.StatusOK, h.sessions.Health()) }

func (h handlers) createSession(c *echo.Context) error {
	e, err := h.sessions.Finder(visitor(c)).Read(c.Request().Body)
	if err != nil {
		return errs.AsInvalid(err)
	}
	s, err := h.sessions.Create(e, h.identify(c), c.QueryParam("passing") == "true")
	return created(c, s, err)
}

func (h handlers) copySession(c *echo.Context, original *host.Session) error {
	s, err := original.Copy(h.identify(c))
	return created(c, s, err)
}

func created(c *echo.Context, s *host.Session, err error) error {
	if err != nil {
		return err
	}
	defer s.Release()
	return c.JSON(http.StatusCreated, s.Now().State(true))
}

func (h handlers) withSession(handle func(*echo.Context, *host.Session) error) echo.HandlerFunc {
	return func(c *echo.Context) error {
		s, err := h.sessions.Use(c.Param("id"))
		if err != nil {
			return err
		}
		defer s.Release()
		return handle(c, s)
	}
}

func getState(c *echo.Context, s *host.Session) error {
	return c.JSON(http.StatusOK, s.Now().State(s.OwnedBy(visitor(c))))
}

func getLesson(c *echo.Context, s *host.Session) error {
	if open := s.Now().Lesson; open != nil {
		return c.JSON(http.StatusOK, open)
	}
	return errs.New(errs.NotFound, "no lesson is open")
}

func readCommand(c *echo.Context) (session.Command, error) {
	text, err := io.ReadAll(io.LimitReader(c.Request().Body, config.MaxBytes+1))
	if err != nil {
		return nil, errs.New(errs.Invalid, "the request was cut short")
	}
	return session.ParseCommand(text)
}

func postCommand(c *echo.Context, s *host.Session) error {
	command, err := readCommand(c)
	if err != nil {
		return err
	}
	state, err := s.Do(visitor(c), command)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, state)
}
