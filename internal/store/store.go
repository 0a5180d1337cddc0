// Package store keeps sessions and uploads. It knows who owns each and which parts it has, and nothing of what the
// parts mean. docs/architecture.md describes the format.
package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"hash/maphash"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"
)

// Version is the format that this program writes. It changes with the meaning of any part, too.
const Version = 2

// Backend is where a store's bytes lie. Any goroutine may use it.
type Backend interface {
	// Entries returns every entry by its id, and nil for an id that has only chunks.
	Entries() (map[string][]byte, error)
	// Chunk returns nil for one that is not there.
	Chunk(id, name string) ([]byte, error)
	// Commit returns once all of a batch is safe, or else has changed nothing.
	Commit(Batch) error
}

// Batch is a change to what one id has.
type Batch struct {
	ID     string
	Chunks map[string][]byte      // to add or replace
	Entry  []byte                 // if it changes
	Keep   func(name string) bool // if not nil, any other chunk is deleted
	Delete bool                   // the entry and all its chunks
}

// Errors that callers tell apart.
var (
	ErrMissing = errors.New("it is not in the store")
	ErrDamaged = errors.New("its record is damaged")
)

// The kinds of entry.
const (
	Session = "session"
	Upload  = "upload"
	Damaged = "damaged" // the entry itself cannot be read or found
)

// Entry is what is known of a session or an upload without reading its parts. It is never changed in place.
type Entry struct {
	ID      string            `json:"-"`
	Kind    string            `json:"kind"`
	Format  int               `json:"format"` // below Version, it has yet to be migrated
	Owners  map[string]string `json:"owners"` // what each owner calls it, by the hash of their secret
	Summary string            `json:"summary"`
	Saved   time.Time         `json:"saved"`
	Uses    []string          `json:"uses,omitempty"`    // the uploads that a session needs
	Thinned bool              `json:"thinned,omitempty"` // a session has nothing to spare
	Digest  string            `json:"digest,omitempty"`  // of an upload's images
	Parts   map[string]int    `json:"parts"`             // their sizes
}

// Bytes is the size of all the parts.
func (e Entry) Bytes() (bytes int) {
	for _, size := range e.Parts {
		bytes += size
	}
	return bytes
}

// OwnedBy takes the hash of a visitor's secret.
func (e Entry) OwnedBy(owner string) bool {
	_, ok := e.Owners[owner]
	return ok
}

// Usage is how much there is of something.
type Usage struct{ Entries, Bytes int }

// Store is the entries of a backend. Any goroutine may use it.
type Store struct {
	backend    Backend
	unfinished []string

	editing [256]sync.Mutex // by the hash of the id
	seed    maphash.Seed

	mutex   sync.Mutex
	entries map[string]Entry
	bytes   int // of all entries
}

// Open reads a backend's entries, and writes nothing.
func Open(backend Backend) (*Store, error) {
	s := &Store{backend: backend, seed: maphash.MakeSeed(), entries: map[string]Entry{}}
	entries, err := backend.Entries()
	for id, sealed := range entries {
		entry := Entry{ID: id, Format: 1}
		if sealed == nil && s.isUnfinished(id) {
			s.unfinished = append(s.unfinished, id)
			continue
		} else if text, ok := unseal(sealed); !ok || json.Unmarshal(text, &entry) != nil || entry.Kind == "" {
			slog.Warn("an entry in the store is damaged, and has been left as it is; playground sessions lists it")
			entry = Entry{ID: id, Kind: Damaged}
		}
		s.entries[id], s.bytes = entry, s.bytes+entry.Bytes()
	}
	return s, err
}

// Tidy deletes what was marked as unfinished when the store was opened.
func (s *Store) Tidy() {
	for _, id := range s.unfinished {
		_ = s.Delete(id) // a store must open on a full disk too
	}
}

// Bytes is the size of all entries' parts.
func (s *Store) Bytes() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.bytes
}

// Usage returns that of everyone, and that of one owner.
func (s *Store) Usage(owner string) (all, own Usage) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, entry := range s.entries {
		if entry.OwnedBy(owner) {
			own = Usage{own.Entries + 1, own.Bytes + entry.Bytes()/len(entry.Owners)}
		}
	}
	return Usage{len(s.entries), s.bytes}, own
}

// Entry finds an entry.
func (s *Store) Entry(id string) (Entry, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	entry, ok := s.entries[id]
	return entry, ok
}

// Entries lists every entry, the last saved first.
func (s *Store) Entries() []Entry {
	s.mutex.Lock()
	entries := slices.Collect(maps.Values(s.entries))
	s.mutex.Unlock()
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(b.Saved.Compare(a.Saved), cmp.Compare(a.ID, b.ID)) })
	return entries
}
