package session

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strconv"
	"sync"

	"autoencoder-playground/internal/tensors"
)

// parts are the large things that a session is not using: earlier weights, curves and lessons. Each never changes,
// and is in memory only until it has been saved.
type parts struct {
	read func(name string) ([]byte, error)

	mutex   sync.Mutex
	pending map[string]*part
	lent    []*part // which still refer to a training's own weights
}

type part struct {
	bytes int
	write func(io.Writer) error
}

func partOf(data []byte) *part {
	return &part{len(data), func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}}
}

func (p *part) data() []byte {
	data := bytes.NewBuffer(make([]byte, 0, p.bytes+16<<10))
	_ = p.write(data) // a buffer cannot fail
	return data.Bytes()
}

func (s *Session) put(p *part) (name string) {
	s.Parts++
	name = strconv.Itoa(s.Parts)
	s.parts.mutex.Lock()
	defer s.parts.mutex.Unlock()
	s.parts.pending[name] = p
	return name
}

func (s *Session) putJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // only plain values are given to it
	}
	return s.put(partOf(text))
}

// putTensors copies nothing. Those that are lent will change with the next step, so they must be saved or detached.
func (s *Session) putTensors(file tensors.File, lent bool) string {
	p := &part{file.Size(), file.Write}
	if lent {
		s.parts.lent = append(s.parts.lent, p)
	}
	return s.put(p)
}

func (p *parts) detach() {
	if len(p.lent) == 0 {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for name, pending := range p.pending {
		for _, lent := range p.lent {
			if pending == lent {
				p.pending[name] = partOf(lent.data())
			}
		}
	}
	p.lent = nil
}

func (p *parts) get(name string) ([]byte, error) {
	p.mutex.Lock()
	pending := p.pending[name]
	p.mutex.Unlock()
	if pending != nil {
		return pending.data(), nil
	}
	return p.read(name)
}

func (p *parts) getJSON(name string, value any) error {
	text, err := p.get(name)
	if err != nil {
		return err
	} else if err := json.Unmarshal(text, value); err != nil {
		return fmt.Errorf("its record is damaged: %w", err)
	}
	return nil
}

// keep drops from memory every part that is not wanted, and returns the others that are there.
func (p *parts) keep(wanted map[string]bool) map[string]*part {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	maps.DeleteFunc(p.pending, func(name string, _ *part) bool { return !wanted[name] })
	if len(p.pending) == 0 {
		p.lent = nil
	}
	return maps.Clone(p.pending)
}

// PendingBytes is the memory that the parts which have not been saved take.
func (s *Session) PendingBytes() (bytes int) {
	s.parts.mutex.Lock()
	defer s.parts.mutex.Unlock()
	for _, p := range s.parts.pending {
		bytes += p.bytes
	}
	return bytes
}
