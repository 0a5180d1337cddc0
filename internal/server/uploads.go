package server

import (
	"bytes"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/labstack/echo/v5"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/importer"
	"autoencoder-playground/internal/protocol"
	"autoencoder-playground/internal/render"
)

const linesOfJSON = "application/x-ndjson"

var imageSettings = []string{"size", "invert", "transpose", "patch"}

func (h handlers) postUpload(c *echo.Context) error {
	size, secret := c.Request().ContentLength, h.identify(c)
	if size > importer.MaxBytes {
		return errs.New(errs.Invalid, "an upload may be %d GB at most", importer.MaxBytes>>30)
	}
	if err := h.sessions.CheckRoom(secret); err != nil {
		return err
	}
	spool, err := h.newSpool()
	if err != nil {
		return err
	}
	defer spool.close()
	c.Request().Body = http.MaxBytesReader(c.Response(), steadily(c), importer.MaxBytes)
	files, err := receive(c.Request(), spool)
	if err != nil {
		return err
	}
	if c.Request().Header.Get("Accept") != linesOfJSON {
		source, err := h.sessions.Import(c.Request().Context(), secret, files, nil)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusCreated, protocol.Upload(source, config.UsualOptions()))
	}

	say, said := startLines(c), time.Now()
	source, err := h.sessions.Import(c.Request().Context(), secret, files, func(fraction float64) {
		if time.Since(said) > 100*time.Millisecond {
			say(map[string]float64{"progress": fraction})
			said = time.Now()
		}
	})
	if err != nil {
		say(map[string]string{"error": errs.Explain(err).Message})
	} else {
		say(protocol.Upload(source, config.UsualOptions()))
	}
	return nil
}

func startLines(c *echo.Context) (say func(line any)) {
	c.Response().Header().Set(echo.HeaderContentType, linesOfJSON)
	c.Response().Header().Set("X-Accel-Buffering", "no") // or nginx would hold the lines back
	return func(line any) {
		if json.NewEncoder(c.Response()).Encode(line) == nil {
			_ = http.NewResponseController(c.Response()).Flush() // fails only if the visitor has gone
		}
	}
}

// section is one file of a spool.
type section struct{ *io.SectionReader }

func (section) Close() error { return nil }

// tail remembers the last few bytes written.
type tail struct{ last []byte }

func (t *tail) Write(data []byte) (int, error) {
	const kept = 16
	t.last = append(t.last, data[max(0, len(data)-kept):]...)
	t.last = t.last[max(0, len(t.last)-kept):]
	return len(data), nil
}

// receive copies a form's files into one spool, so that their names never meet the file system.
func receive(request *http.Request, spool *spool) (files []importer.File, err error) {
	// The reader takes a form that stops within a part's headers for a whole one, so the end is checked here.
	end := &tail{}
	request.Body = io.NopCloser(io.TeeReader(request.Body, end))
	ended := func() bool { return bytes.HasSuffix(bytes.TrimSpace(end.last), []byte("--")) }
	form, err := request.MultipartReader()
	if err != nil {
		return nil, errs.New(errs.Invalid, "an upload is a multipart form of files, as curl -F file=@images.zip sends")
	}
	for parts := 0; parts <= importer.MaxFiles; parts++ {
		part, err := form.NextPart()
		if err == io.EOF && len(files) > 0 && ended() { //nolint:errorlint // a wrapped one means that the form was cut short
			return files, nil
		} else if err != nil {
			return nil, errCutShort
		}
		content, err := spool.add(part)
		if err != nil {
			return nil, err
		}
		_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition")) // FileName would drop the folders
		if name := disposition["filename"]; name != "" {
			files = append(files, importer.File{Name: name, Size: content.Size(), Open: func() (importer.Content, error) { return section{content}, nil }})
		}
	}
	return nil, errs.New(errs.Invalid, "an upload may hold %d files at most", importer.MaxFiles)
}

// withUpload finds a visitor's upload, and reads how to prepare it from the address as from an config.
func (h handlers) withUpload(handle func(*echo.Context, *dataset.Source, dataset.Options) error) echo.HandlerFunc {
	return func(c *echo.Context) error {
		source, err := h.sessions.Finder(visitor(c))(c.Param("id"), "")
		if err != nil {
			return err
		}
		members := map[string]json.RawMessage{}
		for _, name := range imageSettings {
			if c.QueryParams().Has(name) {
				members[name] = []byte(c.QueryParam(name))
			}
		}
		options, err := config.ParseOptions(members)
		if err != nil {
			return errs.AsInvalid(err)
		}
		return handle(c, source, options)
	}
}

func getUpload(c *echo.Context, source *dataset.Source, options dataset.Options) error {
	return c.JSON(http.StatusOK, protocol.Upload(source, options))
}

func getPreview(c *echo.Context, source *dataset.Source, options dataset.Options) error {
	query := figure.NewQuery("")
	if err := readQuery(c, &query, imageSettings...); err != nil {
		return err
	}
	drawn, err := figure.Preview(source.Own, options, query)
	if err != nil {
		return errs.AsInvalid(err)
	}
	format := render.Formats[strings.TrimPrefix(path.Ext(c.Path()), ".")]
	file, err := format.Encode(drawn)
	if err != nil {
		return err
	}
	return sendFigure(c, format, file)
}
