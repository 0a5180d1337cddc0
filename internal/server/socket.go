package server

import (
	"context"
	"encoding/binary"
	"slices"
	"sync"
	"time"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/protocol"

	"github.com/gorilla/websocket"
)

const (
	writeWait = 30 * time.Second
	pingEvery = 20 * time.Second // so that a lost socket is noticed, and a proxy leaves a quiet one open
	pongWait  = 3 * pingEvery

	maxMessageBytes = 2 * config.MaxBytes // room to read a command that is too large, and say so
)

// socket is a protocol.Transport: a WebSocket that knows what the other end has read.
//
// What is ready at one time goes out as one parcel, which ends with a numbered ping. Every client answers pings
// as it reads, so the pong says that the parcel has been taken, and nothing more need be sent before it comes.
type socket struct {
	conn   *websocket.Conn
	wire   *corkedConn
	open   context.Context
	linger func() time.Duration // for more messages to join a parcel

	ready   chan struct{}
	mutex   sync.Mutex
	next    *parcel
	untaken []*parcel
}

type message struct {
	kind int
	data []byte
}

type parcel struct {
	number         uint64
	messages       []message
	written, taken chan struct{}
}

func newParcel(number uint64) *parcel {
	return &parcel{number: number, written: make(chan struct{}), taken: make(chan struct{})}
}

func newSocket(open context.Context, conn *websocket.Conn, linger func() time.Duration) *socket {
	s := &socket{conn: conn, wire: conn.NetConn().(*corkedConn), open: open, linger: linger, ready: make(chan struct{}, 1), next: newParcel(1)}
	conn.SetReadLimit(maxMessageBytes)
	conn.SetPongHandler(s.onPong)
	context.AfterFunc(open, func() { _ = conn.Close() })
	go s.writeParcels()
	return s
}

func (s *socket) Receive() ([]byte, error) {
	_ = s.conn.SetReadDeadline(time.Now().Add(pongWait)) // a failure shows in the read
	_, data, err := s.conn.ReadMessage()
	return data, err
}

func (s *socket) onPong(data string) error {
	number, _ := binary.Uvarint([]byte(data))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for ; len(s.untaken) > 0 && s.untaken[0].number <= number && s.untaken[0] != s.next; s.untaken = s.untaken[1:] {
		close(s.untaken[0].taken)
	}
	return s.conn.SetReadDeadline(time.Now().Add(pongWait))
}

func (s *socket) Send(m protocol.Message)    { s.await(s.post(false, m).written) }
func (s *socket) Deliver(m protocol.Message) { s.await(s.post(true, m).taken) }

func (s *socket) post(awaitsPong bool, m protocol.Message) *parcel {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.next.messages = append(s.next.messages, message{websocket.TextMessage, m.JSON})
	if m.PNG != nil {
		s.next.messages = append(s.next.messages, message{websocket.BinaryMessage, m.PNG})
	}
	if awaitsPong && !slices.Contains(s.untaken, s.next) {
		s.untaken = append(s.untaken, s.next)
	}
	select {
	case s.ready <- struct{}{}:
	default:
	}
	return s.next
}

func (s *socket) await(event <-chan struct{}) {
	select {
	case <-event:
	case <-s.open.Done():
	}
}

func (s *socket) writeParcels() {
	defer s.conn.Close()
	for {
		select {
		case <-s.ready:
			time.Sleep(s.linger())
		case <-time.After(pingEvery):
		case <-s.open.Done():
			return
		}
		s.mutex.Lock()
		p := s.next
		s.next = newParcel(p.number + 1)
		select {
		case <-s.ready: // what it announced is in this parcel
		default:
		}
		s.mutex.Unlock()
		if s.write(append(p.messages, message{websocket.PingMessage, binary.AppendUvarint(nil, p.number)})) != nil {
			return
		}
		p.messages = nil
		close(p.written)
	}
}

func (s *socket) write(messages []message) error {
	return s.wire.together(func() error {
		for _, m := range messages {
			if err := s.conn.WriteMessage(m.kind, m.data); err != nil {
				return err
			}
		}
		return nil
	})
}
