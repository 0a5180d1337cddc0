package server

import (
	"fmt"
	"image/color"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/store/bolt"
	"autoencoder-playground/internal/train/traintest"

	"github.com/gorilla/websocket"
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

// connect starts a server inside a synctest bubble, and returns a connection to it and the path of a session.
func connect(t *testing.T) (conn net.Conn, path string) {
	e, err := config.Parse([]byte(`{"dataset": "spiral"}`))
	if err != nil {
		t.Fatal(err)
	}
	file, saved, err := bolt.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	sessions, listener := host.New(saved, traintest.Loader, host.DefaultLimits, nil), make(pipes)
	server := New(sessions, Site{}, file.TemporaryFile)
	t.Cleanup(func() {
		server.Close()
		sessions.Close()
		file.Close()
	})
	s, err := sessions.Create(e, "owner", true)
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = server.Serve(listener) }()
	conn, far := net.Pipe()
	listener <- far
	_ = conn.SetReadDeadline(time.Now().Add(2 * importTimeout))
	return conn, "/api/sessions/" + s.ID
}

const (
	toHost = " HTTP/1.1\r\nHost: localhost\r\n"
	form   = "POST /api/uploads" + toHost + "Content-Type: multipart/form-data; boundary=b\r\n"
)

func TestAVisitorWhoFallsSilentIsCutOffInTime(t *testing.T) {
	const upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
	for sent, want := range map[string]time.Duration{
		"GET /" + toHost:                 headerTimeout,
		"GET /healthz" + toHost + "\r\n": idleTimeout,
		"POST /api/sessions" + toHost + "Content-Length: 9\r\n\r\n{":  readTimeout,
		form + "Content-Length: 99\r\n\r\n--b":                        readTimeout,
		"GET SESSION/stream?figures=none" + toHost + upgrade + "\r\n": pongWait,
	} {
		synctest.Test(t, func(t *testing.T) {
			conn, path := connect(t)
			start := time.Now()
			fmt.Fprint(conn, strings.Replace(sent, "SESSION", path, 1))
			answer, _ := io.ReadAll(conn)
			if waited := time.Since(start); waited < want || waited > want+time.Second {
				t.Errorf("%.30q is cut off after %v, not %v, with %.200q", sent, waited, want, answer)
			}
		})
	}
}

func TestAnAnswerThatIsNotTakenIsGivenUpInTime(t *testing.T) {
	body := "--b\r\nContent-Disposition: form-data; name=file; filename=a.png\r\n\r\n" + flatPicture(5, 4, color.Black) + "\r\n--b--\r\n"
	for sent, limit := range map[string]time.Duration{
		"GET SESSION/files/run-0-codes.csv" + toHost + "\r\n":              writeWait,
		form + fmt.Sprintf("Content-Length: %d\r\n\r\n", len(body)) + body: importTimeout,
	} {
		for _, wait := range []time.Duration{limit - time.Second, limit + time.Second} {
			synctest.Test(t, func(t *testing.T) {
				conn, path := connect(t)
				fmt.Fprint(conn, strings.Replace(sent, "SESSION", path, 1))
				time.Sleep(wait)
				if answer, _ := io.ReadAll(conn); strings.HasPrefix(string(answer), "HTTP/1.1 20") != (wait < limit) {
					t.Errorf("after %v, %.30q gives %.100q", wait, sent, answer)
				}
			})
		}
	}
}

func TestASocketsMessagesPastTheBurstAreReadAtTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn, path := connect(t)
		dialer := websocket.Dialer{NetDial: func(_, _ string) (net.Conn, error) { return conn, nil }}
		socket, response, err := dialer.Dial("ws://localhost"+path+"/stream?figures=none", nil)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		defer socket.Close()
		go func() { _, _ = io.Copy(io.Discard, conn) }()
		for _, part := range []struct {
			messages int
			want     time.Duration
		}{{messageBurst + 1, 0}, {messagesPerSecond, time.Second}} {
			start := time.Now()
			for range part.messages {
				if err := socket.WriteMessage(websocket.TextMessage, []byte(`{"type": "watch", "id": "none"}`)); err != nil {
					t.Fatal(err)
				}
			}
			if took := time.Since(start).Round(time.Millisecond); took != part.want {
				t.Errorf("%d messages take %v, not %v", part.messages, took, part.want)
			}
		}
	})
}

func TestAPongsDeadlineDoesNotShortenTheTimeThatAViewerHasToRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		conn, written := &corkedConn{Conn: near}, make(chan error)
		go func() {
			_, err := conn.Write([]byte("frame"))
			written <- err
		}()
		synctest.Wait()
		_ = conn.SetWriteDeadline(time.Now().Add(time.Second)) // as gorilla does when it is pinged
		time.Sleep(writeWait / 2)
		_ = far.SetReadDeadline(time.Now().Add(time.Second))
		_, _ = far.Read(make([]byte, 5))
		if err := <-written; err != nil {
			t.Error(err)
		}
	})
}
