package protocol

import (
	"bytes"
	"image/png"
	"io"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/fstest"

	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/store"
	"autoencoder-playground/internal/train"
	"autoencoder-playground/internal/train/traintest"
)

// memory is a store.Backend, as a browser might give one.
type memory struct {
	sync.Mutex
	entries map[string][]byte
	chunks  map[[2]string][]byte
}

func (m *memory) Entries() (map[string][]byte, error) { return maps.Clone(m.entries), nil }

func (m *memory) Chunk(id, name string) ([]byte, error) {
	m.Lock()
	defer m.Unlock()
	return m.chunks[[2]string{id, name}], nil
}

func (m *memory) Commit(batch store.Batch) error {
	m.Lock()
	defer m.Unlock()
	for name, chunk := range batch.Chunks {
		m.chunks[[2]string{batch.ID, name}] = chunk
	}
	if batch.Entry != nil {
		m.entries[batch.ID] = batch.Entry
	}
	return nil
}

// channels is a Transport.
type channels struct {
	in   chan string
	out  chan Message
	done <-chan struct{}
}

func (c channels) Deliver(m Message) { c.Send(m) }

func (c channels) Send(m Message) {
	select {
	case c.out <- m:
	case <-c.done:
	}
}

func (c channels) Receive() ([]byte, error) {
	select {
	case text := <-c.in:
		return []byte(text), nil
	case <-c.done:
		return nil, io.EOF
	}
}

func (c channels) await(parts ...string) Message {
	for {
		if m := <-c.out; !slices.ContainsFunc(parts, func(part string) bool { return !bytes.Contains(m.JSON, []byte(part)) }) {
			return m
		}
	}
}

// This also runs as WebAssembly.
func TestASessionNeedsOnlyAStoreAndATransport(t *testing.T) {
	backend := &memory{entries: map[string][]byte{}, chunks: map[[2]string][]byte{}}
	newHost := func() *host.Host {
		saved, _ := store.Open(backend)
		return host.New(saved, train.NewLoader(fstest.MapFS{}), host.DefaultLimits, nil)
	}
	h := newHost()
	s, err := h.Create(traintest.Parse(t, nil, `{"dataset": "spiral", "layers": [4], "train_size": 64, "holdout": 64, "epochs": 3}`), "me", false)
	if err != nil {
		t.Fatal(err)
	}
	open, _, _ := s.Watch("me")
	viewer := channels{make(chan string, 9), make(chan Message), open.Done()}
	go Serve(open, viewer, s, "me", false)

	viewer.in <- `{"type": "watch", "id": "wrong", "figure": {"size": 3}}`
	viewer.await(`"type":"error"`, `"id":"wrong"`)
	viewer.in <- `{"type": "play"}`
	viewer.await(`"status":"finished"`)
	viewer.in <- `{"type": "watch", "id": "mine", "figure": {"name": "loss", "width": 300, "density": 1}}`
	if _, err := png.Decode(bytes.NewReader(viewer.await(`"id":"mine"`, `"step":3`).PNG)); err != nil || h.Close() != nil {
		t.Fatal(err)
	}
	h = newHost()
	defer h.Close()
	if again, err := h.Use(s.ID); err != nil || again.Now().State(true).Step != 3 {
		t.Errorf("it does not come back (%v)", err)
	}
}
