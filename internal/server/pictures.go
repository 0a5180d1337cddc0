package server

import (
	"encoding/json"
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v5"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/protocol"
)

func (h handlers) holdPicture(c *echo.Context) error {
	ctx, secret := c.Request().Context(), h.identify(c)
	answer := func(p *host.Picture, err error) error {
		if err != nil {
			return err
		}
		return c.JSON(http.StatusCreated, protocol.Picture(p))
	}
	if c.QueryParam("sample") == "true" {
		return answer(h.sessions.HoldSample(ctx, secret))
	}
	return h.withBody(c, host.MaxWholeBytes, func(file *io.SectionReader) error { return answer(h.sessions.HoldPicture(ctx, secret, file)) })
}

func (h handlers) dropPicture(c *echo.Context) error {
	if err := h.sessions.DropPicture(visitor(c), c.Param("picture")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// withCleaning finds a session and a picture of the visitor's, and reads the options from the address, each in JSON.
func (h handlers) withCleaning(handle func(*echo.Context, *host.View, *host.Picture, host.Cleaning) error) echo.HandlerFunc {
	return h.withSession(func(c *echo.Context, s *host.Session) error {
		c.Response().Header().Set("Cache-Control", "no-store")
		picture, err := h.sessions.Picture(visitor(c), c.Param("picture"))
		if err != nil {
			return err
		}
		members := map[string]json.RawMessage{}
		for name := range c.QueryParams() {
			members[name] = []byte(c.QueryParam(name))
		}
		delete(members, "progress")
		text, err := json.Marshal(members)
		if err != nil {
			return errs.New(errs.Invalid, `options must be written as in JSON, such as method="blur" with its quotes`)
		}
		cleaning, err := host.ReadCleaning(text)
		if err != nil {
			return err
		}
		return handle(c, s.Now(), picture, cleaning)
	})
}

func getVerdict(c *echo.Context, view *host.View, picture *host.Picture, cleaning host.Cleaning) error {
	verdict, err := view.Judge(picture, cleaning)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, verdict)
}

// getCleaned answers with a PNG. If progress is asked for, lines of JSON come first.
func getCleaned(c *echo.Context, view *host.View, picture *host.Picture, cleaning host.Cleaning) error {
	control, answer := http.NewResponseController(c.Response()), download{c.Response(), export.File{Name: "cleaned.png", MediaType: "image/png"}}
	_ = control.SetReadDeadline(time.Now().Add(importTimeout)) // whose passing would end the request's context
	say, said := func(any) {}, time.Now()
	if c.QueryParam("progress") == "true" {
		answer.file.MediaType = echo.MIMEOctetStream
		c.Response().Header().Set("X-Accel-Buffering", "no")
		say = func(line any) {
			if json.NewEncoder(answer).Encode(line) == nil {
				_ = control.Flush() // a failure shows in the next write
			}
		}
	}
	cleaned, err := view.Clean(c.Request().Context(), picture, cleaning, func(fraction float64) {
		if time.Since(said) > 100*time.Millisecond {
			say(map[string]float64{"progress": fraction})
			said = time.Now()
		}
	})
	if err != nil {
		_ = control.SetWriteDeadline(time.Now().Add(writeWait))
		return err
	}
	say(cleaned)
	return cleaned.WritePNG(answer)
}
