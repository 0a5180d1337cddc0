// Package store keeps sessions and uploads on disk, in one bbolt file. It knows who owns each and which
// parts it has, and nothing of what the parts mean. docs/architecture.md describes the format.
package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// Version is the format that this program writes. It changes with the meaning of any part, too.
const Version = 1

const fileName, temporaryPattern = "playground.db", "playground-*.tmp"

var (
	metaBucket, versionKey = []byte("meta"), []byte("version")
	entryBucket            = []byte("entries") // id → Entry
	partBucket             = []byte("parts")   // id → chunk → chunkKey → bytes
)

// The kinds of entry.
const (
	Session = "session"
	Upload  = "upload"
	Damaged = "damaged" // the entry itself cannot be read
)

// Entry is what is known of a session or an upload without reading its parts. It is never changed in place.
type Entry struct {
	ID      string            `json:"-"`
	Kind    string            `json:"kind"`
	Owners  map[string]string `json:"owners"` // what each owner calls it, by the hash of their secret
	Summary string            `json:"summary"`
	Saved   time.Time         `json:"saved"`
	Uses    []string          `json:"uses,omitempty"` // the uploads that a session needs
	Parts   map[string]int    `json:"parts"`          // their sizes
}

// Bytes is the size of all the parts.
func (e Entry) Bytes() (bytes int) {
	for _, size := range e.Parts {
		bytes += size
	}
	return bytes
}

// Store is an open file. Any goroutine may use it.
type Store struct {
	db   *bolt.DB
	path string

	committing sync.Mutex
	mutex      sync.Mutex
	entries    map[string]Entry
	bytes      int // of all entries
	waiting    []*write
}

// Open opens the store in a folder, or starts one there. An error says what to do about it.
func Open(folder string) (*Store, error) {
	s := &Store{path: filepath.Join(folder, fileName), entries: map[string]Entry{}}
	err := os.MkdirAll(folder, 0o700)
	if err == nil {
		err = guarded(s.open)
	}
	if err != nil && s.db != nil {
		_ = s.db.Close() // the first error is the one to tell
	}
	switch {
	case err == nil:
		s.removeTemporaryFiles()
		return s, nil
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, fmt.Errorf("another playground is using the data folder %s; stop it, or choose another folder with --data", folder)
	case errors.Is(err, ErrDamaged), errors.Is(err, bolterrors.ErrInvalid), errors.Is(err, bolterrors.ErrChecksum):
		return nil, fmt.Errorf("%s is damaged, and has been left as it is (%w); restore a backup, or choose another folder with --data", s.path, err)
	}
	return nil, fmt.Errorf("cannot use the data folder %s: %w", folder, err)
}

func (s *Store) open() (err error) {
	if s.db, err = bolt.Open(s.path, 0o600, &bolt.Options{Timeout: time.Second, FreelistType: bolt.FreelistMapType}); err != nil {
		return err
	}
	var isNew bool
	var unlisted []string // an upload that was cut short has parts and no entry
	err = s.db.View(func(tx *bolt.Tx) error {
		if first, _ := tx.Cursor().First(); first == nil {
			isNew = true
			return nil
		}
		if err := checkVersion(tx); err != nil {
			return err
		}
		_ = tx.Bucket(entryBucket).ForEach(func(id, sealed []byte) error {
			s.entries[string(id)] = readEntry(string(id), sealed)
			s.bytes += s.entries[string(id)].Bytes()
			return nil
		})
		unlisted = bucketsOf(tx.Bucket(partBucket), func(id string) bool { return s.entries[id].Kind == "" })
		return nil
	})
	if isNew {
		return s.db.Update(create)
	}
	for _, id := range unlisted {
		_ = s.Delete(id) // a store must open on a full disk too
	}
	return err
}

func create(tx *bolt.Tx) error {
	for _, name := range [][]byte{metaBucket, entryBucket, partBucket} {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	return tx.Bucket(metaBucket).Put(versionKey, []byte(strconv.Itoa(Version)))
}

func checkVersion(tx *bolt.Tx) error {
	if tx.Bucket(metaBucket) == nil {
		return ErrDamaged
	}
	switch version, err := strconv.Atoi(string(tx.Bucket(metaBucket).Get(versionKey))); {
	case err != nil:
		return ErrDamaged
	case version > Version:
		return fmt.Errorf("a newer playground wrote it, in format %d, and this one reads up to %d; upgrade, or choose another folder with --data", version, Version)
	}
	return nil
}

func readEntry(id string, sealed []byte) Entry {
	entry := Entry{ID: id}
	if text, ok := unseal(sealed); !ok || json.Unmarshal(text, &entry) != nil || entry.Kind == "" {
		slog.Warn("an entry in the store is damaged, and has been left as it is; playground sessions lists it")
		return Entry{ID: id, Kind: Damaged}
	}
	return entry
}

// Close waits for any write that is under way.
func (s *Store) Close() error { return s.db.Close() }

// Folder is where the store lies.
func (s *Store) Folder() string { return filepath.Dir(s.path) }

// TemporaryFile makes a file beside the store. The next Open removes any that is left.
func (s *Store) TemporaryFile() (*os.File, error) { return os.CreateTemp(s.Folder(), temporaryPattern) }

func (s *Store) removeTemporaryFiles() {
	names, _ := fs.Glob(os.DirFS(s.Folder()), temporaryPattern) // fails only on a malformed pattern
	for _, name := range names {
		_ = os.Remove(filepath.Join(s.Folder(), name))
	}
}

// Bytes is the size of all entries' parts.
func (s *Store) Bytes() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.bytes
}

// Count returns the number of entries, and how many of them are an owner's.
func (s *Store) Count(owner string) (all, own int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, entry := range s.entries {
		if _, owns := entry.Owners[owner]; owns {
			own++
		}
	}
	return len(s.entries), own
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
	defer s.mutex.Unlock()
	return slices.SortedFunc(maps.Values(s.entries), func(a, b Entry) int { return cmp.Or(b.Saved.Compare(a.Saved), cmp.Compare(a.ID, b.ID)) })
}

// Shrink closes the store, and gives the room of what has been deleted back to the disk.
func (s *Store) Shrink() error {
	const transactionBytes = 64 << 20
	copyPath := filepath.Join(s.Folder(), strings.Replace(temporaryPattern, "*", "smaller", 1))
	defer os.Remove(copyPath)
	smaller, err := bolt.Open(copyPath, 0o600, nil)
	if err != nil {
		return errors.Join(err, s.Close())
	}
	if err := errors.Join(guarded(func() error { return bolt.Compact(smaller, s.db, transactionBytes) }), smaller.Close(), s.Close()); err != nil {
		return err
	}
	return os.Rename(copyPath, s.path)
}
