package server

import (
	"bufio"
	"bytes"
	"net"
	"net/http"
	"sync"
	"time"
)

// corkedConn can join many writes into one. With hundreds of viewers, the calls to the system cost more than
// the drawing.
type corkedConn struct {
	net.Conn
	mutex sync.Mutex
	held  *bytes.Buffer // nil unless it is corked
}

var corkBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (c *corkedConn) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.held != nil {
		return c.held.Write(data)
	}
	return c.write(data)
}

// SetWriteDeadline is ignored, or the second that gorilla allows a pong would cut short the frames around it.
func (c *corkedConn) SetWriteDeadline(time.Time) error { return nil }

func (c *corkedConn) write(data []byte) (int, error) {
	_ = c.Conn.SetWriteDeadline(time.Now().Add(writeWait)) // a failure shows in the write
	return c.Conn.Write(data)
}

// together holds back what is written during a function, and then sends it all.
func (c *corkedConn) together(write func() error) error {
	held := corkBuffers.Get().(*bytes.Buffer)
	defer corkBuffers.Put(held)
	held.Reset()
	c.mutex.Lock()
	c.held = held
	c.mutex.Unlock()

	err := write()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.held = nil
	if err == nil {
		_, err = c.write(held.Bytes())
	}
	return err
}

// corkable is a response whose connection, once taken over, is a corkedConn.
type corkable struct{ http.ResponseWriter }

func (c corkable) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(c.ResponseWriter).Hijack()
	return &corkedConn{Conn: conn}, buffers, err
}
