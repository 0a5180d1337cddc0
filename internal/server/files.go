package server

import (
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v5"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/protocol"
	"autoencoder-playground/internal/render"
)

// readQuery reads a figure's options from the address, each as the stream reads it: in JSON.
func readQuery(c *echo.Context, query *figure.Query, except ...string) error {
	for parameter := range c.QueryParams() {
		if slices.Contains(except, parameter) {
			continue
		}
		member, err := json.Marshal(map[string]json.RawMessage{parameter: []byte(c.QueryParam(parameter))})
		if err != nil {
			return errs.New(errs.Invalid, "a figure's %.40q must be written as in JSON", parameter)
		}
		if err := query.Read(member); err != nil {
			return errs.AsInvalid(err)
		}
	}
	return nil
}

func getFigure(c *echo.Context, s *host.Session) error {
	name, extension, _ := strings.Cut(c.Param("file"), ".")
	if _, err := figure.Named(name); err != nil {
		return errs.New(errs.NotFound, "%v", err)
	}
	format, ok := render.Formats[extension]
	if !ok {
		return errs.New(errs.NotFound, "a figure's name must end in .png, .svg or .pdf")
	}
	query := figure.NewQuery(name)
	if err := readQuery(c, &query); err != nil {
		return err
	}
	frame := s.Now().Frame(query, extension)
	if frame.Err != nil {
		return frame.Err
	}
	return sendFigure(c, format, frame.File)
}

// sendFigure lets an SVG have styles and pictures inside it, and never run a script.
func sendFigure(c *echo.Context, format render.Format, file []byte) error {
	c.Response().Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	return c.Blob(http.StatusOK, format.MediaType, file)
}

func subjectOf(c *echo.Context, s *host.Session, view *host.View) export.Subject {
	return view.Subject(s.OwnedBy(visitor(c)), c.QueryParam("baselines") == "true")
}

func listFiles(c *echo.Context, s *host.Session) error {
	var list []map[string]any
	for _, file := range protocol.Files(subjectOf(c, s, s.Now())) {
		list = append(list, map[string]any{"name": file.Name, "label": file.Label, "run": file.Run})
	}
	return c.JSON(http.StatusOK, list)
}

func getFile(c *echo.Context, s *host.Session) error {
	view := s.Now()
	file, err := protocol.File(subjectOf(c, s, view), c.Param("file"))
	if err != nil {
		return err
	} else if c.Request().Method == http.MethodHead {
		download{c.Response(), file}.describe()
		return c.NoContent(http.StatusOK)
	}
	return view.Export(c.Request().Context(), file, download{c.Response(), file})
}

// download sends a file as it is made, for as long as the visitor keeps taking it.
type download struct {
	response http.ResponseWriter
	file     export.File
}

func (d download) describe() {
	d.response.Header().Set(echo.HeaderContentType, d.file.MediaType)
	d.response.Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": d.file.Name}))
}

func (d download) Write(data []byte) (written int, err error) {
	const pieceBytes = 256 << 10
	if !hasBegun(d.response) {
		d.describe()
	}
	for piece := range slices.Chunk(data, pieceBytes) {
		_ = http.NewResponseController(d.response).SetWriteDeadline(time.Now().Add(writeWait)) // a failure shows in the write
		n, err := d.response.Write(piece)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func (h handlers) postWeights(c *echo.Context, s *host.Session) error {
	if err := s.CheckOwner(visitor(c)); err != nil {
		return err
	}
	return h.withBody(c, export.MaxWeightsBytes, func(file *io.SectionReader) error {
		state, err := s.OpenWeights(visitor(c), file)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, state)
	})
}

// postPicture changes nothing. It answers with what the figure "drawing" takes as its "picture".
func (h handlers) postPicture(c *echo.Context, s *host.Session) error {
	return h.withBody(c, host.MaxPictureBytes, func(file *io.SectionReader) error {
		pixels, err := s.Now().Fit(file)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, map[string][]byte{"picture": pixels})
	})
}
