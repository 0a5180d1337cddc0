package store

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// Change is all that one write does to an entry. It happens whole or not at all.
type Change struct {
	ID string
	// Edit changes a copy of the entry, which has no kind if it is new. It deletes a part by taking it out of
	// Parts, and the whole entry by leaving it no owner. Its error cancels the change.
	Edit func(*Entry) error
	// Put adds parts or replaces them. None is empty, and only one goroutine at a time puts parts into an entry.
	Put map[string][]byte
}

// write waits for the next transaction. It is a change, or else some chunks that go ahead of one.
type write struct {
	Change
	chunks map[string][]byte
	done   bool
	err    error
}

// Write returns once a change is on the disk.
func (s *Store) Write(change Change) error {
	writes := s.plan(change)
	for i, w := range writes {
		if err := s.commit(w); err != nil {
			if i > 0 {
				s.abandon(change.ID)
			}
			return err
		}
	}
	return nil
}

// plan sends new parts ahead in small transactions, where nothing refers to them yet. The last write has the rest.
func (s *Store) plan(change Change) (writes []*write) {
	entry, _ := s.Entry(change.ID)
	last := &write{Change: change, chunks: map[string][]byte{}}
	ahead, bytes := map[string][]byte{}, 0
	for part, data := range change.Put {
		_, replaces := entry.Parts[part]
		for index, chunk := range slices.Collect(slices.Chunk(data, chunkBytes)) {
			if replaces {
				last.chunks[chunkName(part, index)] = chunk
				continue
			}
			if bytes+len(chunk) > chunkBytes {
				writes = append(writes, &write{Change: Change{ID: change.ID}, chunks: ahead})
				ahead, bytes = map[string][]byte{}, 0
			}
			ahead[chunkName(part, index)], bytes = chunk, bytes+len(chunk)
		}
	}
	maps.Copy(last.chunks, ahead)
	return append(writes, last)
}

// abandon frees the chunks that went ahead of an entry that never came. If it cannot, the next Open does.
func (s *Store) abandon(id string) {
	_ = s.commit(&write{Change: Change{ID: id, Edit: func(*Entry) error { return nil }}}) // which deletes what has no owner
}

// Delete removes an entry and its parts.
func (s *Store) Delete(id string) error {
	return s.commit(&write{Change: Change{ID: id, Edit: func(e *Entry) error {
		e.Owners = nil
		return nil
	}}})
}

// commit shares one transaction, and so one wait for the disk, among all the writes that are ready.
func (s *Store) commit(mine *write) error {
	s.mutex.Lock()
	s.waiting = append(s.waiting, mine)
	s.mutex.Unlock()

	s.committing.Lock()
	defer s.committing.Unlock()
	if !mine.done {
		s.mutex.Lock()
		group := s.waiting
		s.waiting = nil
		s.mutex.Unlock()
		if !s.transact(group...) && len(group) > 1 {
			for _, w := range group { // so that one's fault is not all's
				s.transact(w)
			}
		}
	}
	return mine.err
}

func (s *Store) transact(group ...*write) (succeeded bool) {
	changed := map[string]Entry{}
	err := guarded(func() error {
		return s.db.Update(func(tx *bolt.Tx) (err error) {
			for _, w := range group {
				err = errors.Join(err, s.apply(tx, w, changed))
			}
			return err
		})
	})
	for _, w := range group {
		w.done, w.err = true, err
	}
	if err != nil {
		return false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for id, entry := range changed {
		s.bytes += entry.Bytes() - s.entries[id].Bytes()
		s.entries[id] = entry
		if len(entry.Owners) == 0 {
			delete(s.entries, id)
		}
	}
	return true
}

func (s *Store) apply(tx *bolt.Tx, w *write, changed map[string]Entry) error {
	for name, chunk := range w.chunks {
		if err := putChunk(tx, w.ID, []byte(name), seal(chunk)); err != nil {
			return err
		}
	}
	if w.Edit == nil {
		return nil
	}
	before, ok := changed[w.ID]
	if !ok {
		before, _ = s.Entry(w.ID)
	}
	entry := before
	entry.ID, entry.Owners, entry.Parts = w.ID, map[string]string{}, map[string]int{}
	maps.Copy(entry.Owners, before.Owners)
	maps.Copy(entry.Parts, before.Parts)
	for part, data := range w.Put {
		entry.Parts[part] = len(data)
	}
	if err := w.Edit(&entry); err != nil {
		return err
	}
	id, parts := []byte(w.ID), tx.Bucket(partBucket)
	if len(entry.Owners) == 0 {
		changed[w.ID] = Entry{}
		if parts.Bucket(id) != nil {
			return errors.Join(parts.DeleteBucket(id), tx.Bucket(entryBucket).Delete(id))
		}
		return tx.Bucket(entryBucket).Delete(id)
	}
	changed[w.ID] = entry
	text, err := json.Marshal(entry)
	if len(w.Put) > 0 { // a change that only renames must spare the chunks that have gone ahead of another
		for _, chunk := range bucketsOf(parts.Bucket(id), func(chunk string) bool { return entry.Parts[partOf(chunk)] == 0 }) {
			err = errors.Join(err, parts.Bucket(id).DeleteBucket([]byte(chunk)))
		}
	}
	return errors.Join(err, tx.Bucket(entryBucket).Put(id, seal(text)))
}
