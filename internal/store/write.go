package store

import (
	"cmp"
	"encoding/json"
	"hash/maphash"
	"maps"
)

// Change is all that one write does to an entry. It happens whole or not at all.
type Change struct {
	ID string
	// Edit changes a copy of the entry, which has no kind if it is new. It deletes a part by taking it out of
	// Parts, and the whole entry by leaving it no owner. Its error cancels the change.
	Edit func(*Entry) error
	// Put adds parts or replaces them. Only one goroutine at a time puts parts into an entry.
	Put map[string]Part
}

// Write returns once a change is safe. New parts go ahead in small batches, where nothing refers to them yet.
func (s *Store) Write(change Change) error {
	entry, exists := s.Entry(change.ID)
	w := &writer{backend: s.backend, id: change.ID, isNew: !exists, ahead: map[string][]byte{}, last: map[string][]byte{}, sizes: map[string]int{}}
	var err error
	for part, write := range change.Put {
		if w.part, w.replaces = part, entry.Parts[part] > 0; err == nil {
			err = cmp.Or(write(w), w.endChunk())
		}
	}
	if err == nil {
		maps.Copy(w.last, w.ahead)
		err = s.commit(change, w.last, w.sizes)
	}
	if err != nil && w.sent && w.isNew {
		_ = s.backend.Commit(Batch{ID: change.ID, Delete: true}) // or else the next Tidy does
	}
	return err
}

// Delete removes an entry and its parts.
func (s *Store) Delete(id string) error {
	return s.Write(Change{ID: id, Edit: func(e *Entry) error {
		e.Owners = nil
		return nil
	}})
}

func (s *Store) commit(change Change, chunks map[string][]byte, sizes map[string]int) error {
	editing := &s.editing[maphash.String(s.seed, change.ID)%uint64(len(s.editing))]
	editing.Lock()
	defer editing.Unlock()
	before, _ := s.Entry(change.ID)
	entry := before
	entry.ID, entry.Format, entry.Owners, entry.Parts = change.ID, cmp.Or(before.Format, Version), map[string]string{}, map[string]int{}
	maps.Copy(entry.Owners, before.Owners)
	maps.Copy(entry.Parts, before.Parts)
	maps.Copy(entry.Parts, sizes)
	if err := change.Edit(&entry); err != nil {
		return err
	}
	text, _ := json.Marshal(entry) // plain values cannot fail
	batch := Batch{ID: change.ID, Chunks: chunks, Entry: sealed(text), Delete: len(entry.Owners) == 0}
	if len(change.Put) > 0 { // a change that only renames must spare the chunks that have gone ahead of another
		batch.Keep = func(chunk string) bool { return entry.Parts[partOf(chunk)] > 0 }
	}
	if err := s.backend.Commit(batch); err != nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.bytes -= before.Bytes()
	if delete(s.entries, change.ID); !batch.Delete {
		s.entries[change.ID], s.bytes = entry, s.bytes+entry.Bytes()
	}
	return nil
}

// writer cuts the parts of a change into chunks.
type writer struct {
	backend     Backend
	id          string
	isNew, sent bool
	ahead, last map[string][]byte // chunks that may go before the entry, and those that must go with it
	aheadBytes  int
	sizes       map[string]int

	part     string
	replaces bool
	chunk    []byte
}

func (w *writer) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		if w.chunk == nil {
			w.chunk = make([]byte, checksumBytes)
		}
		piece := data[written:min(len(data), written+checksumBytes+chunkBytes-len(w.chunk))]
		w.chunk, written = append(w.chunk, piece...), written+len(piece)
		if len(w.chunk) == checksumBytes+chunkBytes {
			err = w.endChunk()
		}
	}
	return written, err
}

func (w *writer) endChunk() error {
	if w.chunk == nil {
		return nil
	}
	name, chunk := chunkName(w.part, w.sizes[w.part]/chunkBytes), seal(w.chunk)
	w.chunk, w.sizes[w.part] = nil, w.sizes[w.part]+len(chunk)-checksumBytes
	if w.replaces {
		w.last[name] = chunk
		return nil
	}
	if w.ahead[name], w.aheadBytes = chunk, w.aheadBytes+len(chunk); w.aheadBytes < chunkBytes {
		return nil
	}
	batch := Batch{ID: w.id, Chunks: w.ahead}
	if w.isNew {
		batch.Chunks[unfinishedChunk] = sealed([]byte(w.id))
	}
	w.ahead, w.aheadBytes, w.sent = map[string][]byte{}, 0, true
	return w.backend.Commit(batch)
}
