// Package server translates between HTTP or a WebSocket, and sessions.
package server

import (
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v5"
	"github.com/labstack/echo/v5/middleware"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/store"
	"autoencoder-playground/web"
)

const (
	headerTimeout, readTimeout, writeTimeout, idleTimeout = 10 * time.Second, time.Minute, 2 * time.Minute, 2 * time.Minute
	importTimeout                                         = time.Hour
	maxHeaderBytes                                        = 128 << 10 // a drawing travels in a figure's address
)

type handlers struct {
	sessions      *host.Host
	site          Site
	temporaryFile func() (*os.File, error)
	spooled       *atomic.Int64
}

// New returns the playground's server. What visitors send waits in temporary files.
func New(sessions *host.Host, site Site, temporaryFile func() (*os.File, error)) *http.Server {
	h, e := handlers{sessions, site, temporaryFile, new(atomic.Int64)}, echo.New()
	e.HTTPErrorHandler, e.Logger = writeError, slog.Default()
	e.Use(middleware.RecoverWithConfig(middleware.RecoverConfig{DisablePrintStack: true}), site.guard)

	get := func(path string, handler echo.HandlerFunc, before ...echo.MiddlewareFunc) {
		e.Match([]string{http.MethodGet, http.MethodHead}, path, handler, before...)
	}
	get("/healthz", h.getHealth)
	get("/api/catalogue", h.getCatalogue)
	get("/api/addresses", h.getAddresses)
	get("/api/qr.png", getQRCode)

	e.POST("/api/sessions", h.createSession)
	get("/api/sessions/:id", h.withSession(getState))
	e.POST("/api/sessions/:id/commands", h.withSession(postCommand))
	e.POST("/api/sessions/:id/copy", h.withSession(h.copySession))
	e.POST("/api/sessions/:id/weights", h.withSession(h.postWeights))
	e.POST("/api/sessions/:id/picture", h.withSession(h.postPicture))
	get("/api/sessions/:id/lesson", h.withSession(getLesson))
	get("/api/sessions/:id/stream", h.withSession(h.serveStream))
	get("/api/sessions/:id/figures/:file", h.withSession(getFigure))
	get("/api/sessions/:id/files", h.withSession(listFiles))
	get("/api/sessions/:id/files/:file", h.withSession(getFile))

	e.POST("/api/pictures", h.holdPicture)
	e.DELETE("/api/pictures/:picture", h.dropPicture)
	get("/api/sessions/:id/pictures/:picture", h.withCleaning(getVerdict))
	get("/api/sessions/:id/pictures/:picture/cleaned.png", h.withCleaning(getCleaned))

	e.POST("/api/uploads", h.postUpload)
	get("/api/uploads/:id", h.withUpload(getUpload))
	get("/api/uploads/:id/preview.png", h.withUpload(getPreview))
	get("/api/uploads/:id/preview.svg", h.withUpload(getPreview))

	for path, kind := range map[string]string{"/api/sessions": store.Session, "/api/uploads": store.Upload} {
		get(path, h.list(kind))
		e.PATCH(path+"/:id", h.rename(kind))
		e.DELETE(path+"/:id", h.delete(kind))
	}

	get("/", asset("index.html"), h.welcome)
	for _, path := range web.Assets() {
		get("/"+path, asset(path))
	}
	return &http.Server{
		Handler: e, MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
	}
}

// mediaTypes are given here, since on Windows Go would take them from the registry, where programs leave wrong ones.
var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
	".woff2": "font/woff2", ".txt": "text/plain; charset=utf-8",
}

func asset(name string) echo.HandlerFunc {
	serve := echo.StaticFileHandler(name, web.Page)
	return func(c *echo.Context) error {
		c.Response().Header().Set(echo.HeaderContentType, mediaTypes[path.Ext(name)])
		return serve(c)
	}
}

// steadyBody is a body that may take as long as it likes, so long as it keeps coming.
type steadyBody struct {
	io.ReadCloser
	control *http.ResponseController
}

func steadily(c *echo.Context) io.ReadCloser {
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

// writeError cuts off an answer that has begun, so that half a file is not taken for a whole one.
func writeError(c *echo.Context, err error) {
	if status := echo.StatusCode(err); status != 0 {
		err = errs.New(errs.Code(status), "%s", strings.ToLower(http.StatusText(status)))
	}
	if hasBegun(c.Response()) {
		reset(c.Response())
	}
	refusal := errs.Explain(err)
	_ = c.JSON(int(refusal.Code), map[string]string{"error": refusal.Message}) // fails only if the visitor has gone
}

// hasBegun reports whether a response's status has been sent.
func hasBegun(response http.ResponseWriter) bool {
	own, err := echo.UnwrapResponse(response)
	return err == nil && own.Committed
}

// reset breaks the connection. WebKit and HTTP/1.0 proxies would take an orderly close for the end of the file.
func reset(response http.ResponseWriter) {
	if conn, _, err := http.NewResponseController(response).Hijack(); err == nil {
		if tcp, ok := conn.(*net.TCPConn); ok {
			_ = tcp.SetLinger(0)
		}
		_ = conn.Close()
	}
	panic(http.ErrAbortHandler)
}
