package server

import (
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/session"
)

// readQuery reads a figure's options from the address, each as the stream reads it: in JSON.
func readQuery(c echo.Context, query *figure.Query, except ...string) error {
	for parameter := range c.QueryParams() {
		if slices.Contains(except, parameter) {
			continue
		}
		member, err := json.Marshal(map[string]json.RawMessage{parameter: []byte(c.QueryParam(parameter))})
		if err != nil {
			return session.Refuse(session.Invalid, "a figure's %.40q must be written as in JSON", parameter)
		}
		if err := query.Read(member); err != nil {
			return session.AsInvalid(err)
		}
	}
	return nil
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
	if err := readQuery(c, &query); err != nil {
		return err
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

func filesOf(c echo.Context, moment *session.Moment) []export.File {
	subject := moment.Subject(c.QueryParam("baselines") == "true")
	return append(export.Files(subject), export.File{
		Name: "results.zip", Label: "Everything, with every figure", Run: figure.All, MediaType: "application/zip",
		Write: func(w io.Writer) error { return export.Zip(w, subject) },
	})
}

func listFiles(c echo.Context, s *session.Session) error {
	var list []map[string]any
	for _, file := range filesOf(c, s.Now()) {
		list = append(list, map[string]any{"name": file.Name, "label": file.Label, "run": file.Run})
	}
	return c.JSON(http.StatusOK, list)
}

func getFile(c echo.Context, s *session.Session) error {
	moment := s.Now()
	files := filesOf(c, moment)
	i := slices.IndexFunc(files, func(file export.File) bool { return file.Name == c.Param("file") })
	if i < 0 {
		return session.Refuse(session.NotFound, "this session has no file %.40q", c.Param("file"))
	}
	err := moment.Export(c.Request().Context(), files[i], download{c.Response(), files[i]})
	if err != nil && c.Response().Committed {
		panic(http.ErrAbortHandler) // so that half a file is not taken for a whole one
	}
	return err
}

// download sends a file as it is made, for as long as the visitor keeps taking it.
type download struct {
	response *echo.Response
	file     export.File
}

func (d download) Write(data []byte) (written int, err error) {
	const pieceBytes = 256 << 10
	if header := d.response.Header(); !d.response.Committed {
		header.Set(echo.HeaderContentType, d.file.MediaType)
		header.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": d.file.Name}))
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

func postWeights(c echo.Context, s *session.Session) error {
	state, err := s.OpenWeights(visitor(c), steadily(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, seenState{state, true})
}

// postPicture changes nothing. It answers with what the figure "drawing" takes as its "picture".
func postPicture(c echo.Context, s *session.Session) error {
	pixels, err := s.Now().Fit(steadily(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string][]byte{"picture": pixels})
}
