package web_test

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/server"
	"autoencoder-playground/internal/store"
	"autoencoder-playground/internal/store/bolt"
	"autoencoder-playground/internal/train/traintest"
	"autoencoder-playground/web"
)

// site is a real server, whose connections can be cut.
type site struct {
	*httptest.Server
	sessions    *host.Host
	file        *bolt.File
	saved       *store.Store
	folder      string
	where       server.Site
	limits      host.Limits
	connections sync.Map
	// instead answers for the server if it returns true, as a proxy or a fault would.
	instead atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func newSite(t *testing.T) *site {
	s := &site{limits: host.DefaultLimits}
	s.start(t, "127.0.0.1:0", t.TempDir())
	t.Cleanup(s.stop)
	return s
}

func (s *site) start(t *testing.T, address, folder string) {
	library, lessonError := lesson.Load(web.Lessons, "lessons")
	listener, listenError := net.Listen("tcp", address)
	var storeError error
	s.folder = folder
	s.file, s.saved, storeError = bolt.Open(folder)
	if errors.Join(lessonError, listenError, storeError) != nil {
		t.Fatal(lessonError, listenError, storeError)
	}
	s.sessions = host.New(s.saved, traintest.Loader, s.limits, library)
	s.Server = &httptest.Server{Listener: laggingListener{listener}, Config: server.New(s.sessions, s.where, s.file.TemporaryFile)}
	usual := http.NewServeMux()
	usual.Handle("/", s.Config.Handler)
	usual.HandleFunc("/expose.js", expose)
	s.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if instead := s.instead.Load(); instead == nil || !(*instead)(w, r) {
			usual.ServeHTTP(w, r)
		}
	})
	s.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			s.connections.Store(conn, true)
		}
	}
	s.Start()
}

// expose gives the tests the page's own app. If they imported it themselves, Firefox would make them another.
func expose(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/javascript")
	_, _ = io.WriteString(w, `import { app } from "./js/app.js"; window.app = app;`)
}

func (s *site) stop() {
	s.sessions.Close()
	s.CloseClientConnections()
	s.Close()
	s.file.Close()
}

func (s *site) restart(t *testing.T) {
	s.stop()
	s.start(t, s.Listener.Addr().String(), s.folder)
}

func (s *site) dropSockets() {
	for conn := range s.connections.Range {
		conn.(net.Conn).Close()
	}
}

// intercept answers the requests whose paths hold some text, until mend is called.
func (s *site) intercept(text string, answer http.HandlerFunc) {
	instead := func(w http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.URL.Path, text) {
			answer(w, r)
		}
		return strings.Contains(r.URL.Path, text)
	}
	s.instead.Store(&instead)
}

func (s *site) mend() { s.instead.Store(nil) }

// badGateway is what a proxy says while the server is down.
func badGateway(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, "<h1>Bad Gateway</h1>", http.StatusBadGateway)
}
