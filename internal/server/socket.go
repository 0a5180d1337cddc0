package server

import (
	"context"
	"encoding/binary"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"autoencoder-playground/internal/experiment"
)

const (
	writeWait = 30 * time.Second
	pingEvery = 20 * time.Second
	pongWait  = 3 * pingEvery
)

// socket is a WebSocket that many goroutines can write to, and that knows what the other end has read.
//
// Each delivery ends with a numbered ping. Every client answers pings as it reads, so the pong says that
// the delivery has been taken, and nothing more need be sent before it comes.
type socket struct {
	conn *websocket.Conn
	open context.Context

	writing sync.Mutex
	sent    uint64

	receipts sync.Mutex
	taken    uint64
	news     chan struct{} // closed when taken grows
}

type message struct {
	kind int
	data []byte
}

func newSocket(open context.Context, conn *websocket.Conn) *socket {
	s := &socket{conn: conn, open: open, news: make(chan struct{})}
	conn.SetReadLimit(2 * experiment.MaxBytes) // room to read one that is too large, and say so
	conn.SetPongHandler(s.onPong)
	context.AfterFunc(open, func() { _ = conn.Close() })
	return s
}

func (s *socket) read() ([]byte, error) {
	_ = s.conn.SetReadDeadline(time.Now().Add(pongWait)) // a failure shows in the read
	_, data, err := s.conn.ReadMessage()
	return data, err
}

func (s *socket) onPong(data string) error {
	s.receipts.Lock()
	defer s.receipts.Unlock()
	if number, size := binary.Uvarint([]byte(data)); size > 0 && number > s.taken {
		close(s.news)
		s.taken, s.news = number, make(chan struct{})
	}
	return s.conn.SetReadDeadline(time.Now().Add(pongWait))
}

// send writes messages one after another, and returns their delivery's number. A failure closes the socket.
func (s *socket) send(messages ...message) uint64 {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.sent++
	_ = s.conn.SetWriteDeadline(time.Now().Add(writeWait))
	for _, m := range append(messages, message{websocket.PingMessage, binary.AppendUvarint(nil, s.sent)}) {
		if s.conn.WriteMessage(m.kind, m.data) != nil {
			_ = s.conn.Close()
			break
		}
	}
	return s.sent
}

// deliver sends messages, and waits until they have been taken or the socket has closed.
func (s *socket) deliver(messages ...message) {
	for number := s.send(messages...); s.open.Err() == nil; {
		s.receipts.Lock()
		taken, news := s.taken, s.news
		s.receipts.Unlock()
		if taken >= number {
			return
		}
		select {
		case <-news:
		case <-s.open.Done():
		}
	}
}

// keepAlive pings a quiet socket, so that a lost one is noticed and a proxy leaves a good one open.
func (s *socket) keepAlive() {
	for {
		select {
		case <-time.After(pingEvery):
			s.send()
		case <-s.open.Done():
			return
		}
	}
}
