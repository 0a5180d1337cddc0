package session

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"maps"
	"strconv"
	"sync"

	"autoencoder-playground/internal/store"
)

// shelf holds the large things that a session is not using: earlier weights, and lessons. Each is a part that
// never changes, and is in memory only until it has been saved.
type shelf struct {
	store *store.Store
	id    string
	count int // of the parts that there have ever been

	mutex   sync.Mutex
	pending map[string][]byte
}

func encode(value any) []byte {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		panic(err) // only plain values are given to it
	}
	return data.Bytes()
}

func decode(data []byte, value any) error {
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(value); err != nil {
		return fmt.Errorf("%w: %w", store.ErrDamaged, err)
	}
	return nil
}

func (s *shelf) put(value any) (part string) {
	data := encode(value)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.count++
	part = strconv.Itoa(s.count)
	s.pending[part] = data
	return part
}

func (s *shelf) get(part string, value any) (err error) {
	s.mutex.Lock()
	data := s.pending[part]
	s.mutex.Unlock()
	if data == nil {
		if data, err = s.store.Read(s.id, part); err != nil {
			return err
		}
	}
	return decode(data, value)
}

// keep drops from memory every part that is not wanted, and returns the others that are there.
func (s *shelf) keep(wanted map[string]bool) map[string][]byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	maps.DeleteFunc(s.pending, func(part string, _ []byte) bool { return !wanted[part] })
	return maps.Clone(s.pending)
}

func (s *shelf) bytes() (bytes int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, data := range s.pending {
		bytes += cap(data)
	}
	return bytes
}
