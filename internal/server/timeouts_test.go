package server

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/store"
)

// pipes is a listener in memory, since only there can synctest's clock run ahead.
type pipes chan net.Conn

func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }
func (p pipes) Close() error   { close(p); return nil }

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func TestAVisitorWhoFallsSilentIsCutOffInTime(t *testing.T) {
	const host = " HTTP/1.1\r\nHost: localhost\r\n"
	const upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
	e, err := experiment.Parse([]byte(`{"dataset": "spiral"}`))
	if err != nil {
		t.Fatal(err)
	}
	for sent, want := range map[string]time.Duration{
		"GET /" + host:                 headerTimeout,
		"GET /healthz" + host + "\r\n": idleTimeout,
		"POST /api/sessions" + host + "Content-Length: 9\r\n\r\n{":                                                    readTimeout,
		"POST /api/uploads" + host + "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 99\r\n\r\n--b": readTimeout,
		"GET /api/sessions/ID/stream?figures=none" + host + upgrade + "\r\n":                                          pongWait,
	} {
		synctest.Test(t, func(t *testing.T) {
			saved, err := store.Open(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			defer saved.Close()
			sessions, listener := session.NewManager(saved, session.DefaultLimits, nil), make(pipes)
			defer sessions.Close()
			s, err := sessions.Create(e, "owner", true)
			if err != nil {
				t.Fatal(err)
			}
			server := New(sessions, Site{})
			defer server.Close()
			go func() { _ = server.Serve(listener) }()

			near, far := net.Pipe()
			listener <- far
			start := time.Now()
			fmt.Fprint(near, strings.Replace(sent, "ID", s.ID, 1))
			_ = near.SetReadDeadline(start.Add(2 * importTimeout))
			answer, _ := io.ReadAll(near)
			if waited := time.Since(start); waited < want || waited > want+time.Second {
				t.Errorf("%.30q is cut off after %v, not %v, with %.200q", sent, waited, want, answer)
			}
		})
	}
}
