package server

import (
	"net/http"

	"autoencoder-playground/internal/errs"

	"github.com/labstack/echo/v5"
)

func (h handlers) list(kind string) echo.HandlerFunc {
	return func(c *echo.Context) error { return c.JSON(http.StatusOK, h.sessions.List(visitor(c), kind)) }
}

func (h handlers) rename(kind string) echo.HandlerFunc {
	return func(c *echo.Context) error {
		members, err := readCommand(c)
		if err != nil {
			return err
		}
		if name := members["name"]; len(members) != 1 || len(name) == 0 || name[0] != '"' {
			return errs.New(errs.Invalid, `a new name is given as {"name": "…"}`)
		}
		return done(c, h.sessions.Rename(visitor(c), kind, c.Param("id"), members.Text("name")))
	}
}

func (h handlers) delete(kind string) echo.HandlerFunc {
	return func(c *echo.Context) error { return done(c, h.sessions.Delete(visitor(c), kind, c.Param("id"))) }
}

func done(c *echo.Context, err error) error {
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
