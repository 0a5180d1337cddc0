// Package bolt keeps a store on disk, in one bbolt file.
package bolt

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"autoencoder-playground/internal/store"
)

const fileName, temporaryPattern = "playground.db", "playground-*.tmp"

// Each chunk has a bucket to itself, because bbolt writes a value again whenever its neighbour changes.
var (
	metaBucket, versionKey = []byte("meta"), []byte("version")
	entryBucket            = []byte("entries")                // id → entry
	partBucket, chunkKey   = []byte("parts"), []byte("bytes") // id → chunk → chunkKey → bytes
)

// File is a store.Backend.
type File struct {
	path    string
	options bbolt.Options

	opening sync.RWMutex
	db      *bbolt.DB
	closed  bool

	committing, queueing sync.Mutex
	waiting              []*commit
}

// Open opens the store in a folder, or starts one there. An error says what to do about it.
func Open(folder string) (*File, *store.Store, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, nil, fmt.Errorf("cannot use the data folder %s: %w", folder, err)
	}
	f, s, err := open(folder, false)
	if err == nil {
		names, _ := fs.Glob(os.DirFS(folder), temporaryPattern) // fails only on a malformed pattern
		for _, name := range names {
			_ = os.Remove(filepath.Join(folder, name))
		}
		s.Tidy()
	}
	return f, s, err
}

// Inspect opens a store that exists, and cannot change it.
func Inspect(folder string) (*File, *store.Store, error) { return open(folder, true) }

func open(folder string, readOnly bool) (f *File, s *store.Store, err error) {
	f = &File{path: filepath.Join(folder, fileName), options: bbolt.Options{Timeout: time.Second, FreelistType: bbolt.FreelistMapType, ReadOnly: readOnly}}
	err = guarded(func() (err error) {
		if f.db, err = bbolt.Open(f.path, 0o600, &f.options); err == nil {
			s, err = store.Open(f)
		}
		return err
	})
	if err != nil && f.db != nil {
		_ = f.db.Close() // the first error is the one to tell
	}
	switch {
	case err == nil:
		return f, s, nil
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, nil, fmt.Errorf("another playground is using the data folder %s; stop it, or choose another folder with --data", folder)
	case errors.Is(err, store.ErrDamaged), errors.Is(err, bolterrors.ErrInvalid), errors.Is(err, bolterrors.ErrChecksum):
		return nil, nil, fmt.Errorf("%s is damaged, and has been left as it is (%w); restore a backup, or choose another folder with --data", f.path, err)
	}
	return nil, nil, fmt.Errorf("cannot use the data folder %s: %w", folder, err)
}

// guarded turns the panics and faults that a damaged file causes in bbolt into an error.
func guarded(do func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%w: %v", store.ErrDamaged, fault)
		}
	}()
	return do()
}

// transact runs View or Update. If bbolt fails to map a file that has grown, as on Windows with a full disk, it
// stays unmapped and refuses everything until it is opened again.
func (f *File) transact(run func(*bbolt.DB, func(*bbolt.Tx) error) error, do func(*bbolt.Tx) error) error {
	try := func() (*bbolt.DB, error) {
		f.opening.RLock()
		defer f.opening.RUnlock()
		return f.db, guarded(func() error { return run(f.db, do) })
	}
	db, err := try()
	if errors.Is(err, bolterrors.ErrInvalidMapping) || errors.Is(err, bolterrors.ErrDatabaseNotOpen) {
		f.reopen(db)
		_, err = try()
	}
	return err
}

func (f *File) reopen(failed *bbolt.DB) {
	f.opening.Lock()
	defer f.opening.Unlock()
	if f.db != failed || f.closed {
		return
	}
	_ = f.db.Close()
	if db, err := bbolt.Open(f.path, 0o600, &f.options); err == nil {
		f.db = db
	}
}

// Entries is as in store.Backend.
func (f *File) Entries() (map[string][]byte, error) {
	entries := map[string][]byte{}
	return entries, f.transact((*bbolt.DB).View, func(tx *bbolt.Tx) error {
		if first, _ := tx.Cursor().First(); first == nil {
			return nil
		} else if err := checkVersion(tx); err != nil {
			return err
		}
		for _, id := range bucketsOf(tx.Bucket(partBucket)) {
			entries[id] = nil
		}
		return tx.Bucket(entryBucket).ForEach(func(id, entry []byte) error {
			entries[string(id)] = append([]byte{}, entry...)
			return nil
		})
	})
}

func checkVersion(tx *bbolt.Tx) error {
	if tx.Bucket(metaBucket) == nil {
		return store.ErrDamaged
	}
	switch version, err := strconv.Atoi(string(tx.Bucket(metaBucket).Get(versionKey))); {
	case err != nil:
		return store.ErrDamaged
	case version > store.Version:
		return fmt.Errorf("a newer playground wrote it, in format %d, and this one reads up to %d; upgrade, or choose another folder with --data", version, store.Version)
	}
	return nil
}

func bucketsOf(parent *bbolt.Bucket) (names []string) {
	_ = parent.ForEachBucket(func(name []byte) error {
		names = append(names, string(name))
		return nil
	})
	return names
}

// Chunk is as in store.Backend.
func (f *File) Chunk(id, name string) (chunk []byte, err error) {
	err = f.transact((*bbolt.DB).View, func(tx *bbolt.Tx) error {
		if parts := tx.Bucket(partBucket).Bucket([]byte(id)); parts != nil && parts.Bucket([]byte(name)) != nil {
			chunk = bytes.Clone(parts.Bucket([]byte(name)).Get(chunkKey))
		}
		return nil
	})
	return chunk, err
}

// Close waits for any write that is under way.
func (f *File) Close() error {
	f.opening.Lock()
	defer f.opening.Unlock()
	f.closed = true
	return f.db.Close()
}

// Folder is where the file lies.
func (f *File) Folder() string { return filepath.Dir(f.path) }

// TemporaryFile makes a file beside the store. The next Open removes any that is left.
func (f *File) TemporaryFile() (*os.File, error) { return os.CreateTemp(f.Folder(), temporaryPattern) }

// Shrink closes the file, and gives the room of what has been deleted back to the disk.
func (f *File) Shrink() error {
	const transactionBytes = 64 << 20
	copyPath := filepath.Join(f.Folder(), strings.Replace(temporaryPattern, "*", "smaller", 1))
	defer os.Remove(copyPath)
	smaller, err := bbolt.Open(copyPath, 0o600, nil)
	if err != nil {
		return errors.Join(err, f.Close())
	}
	if err := errors.Join(guarded(func() error { return bbolt.Compact(smaller, f.db, transactionBytes) }), smaller.Close(), f.Close()); err != nil {
		return err
	}
	return os.Rename(copyPath, f.path)
}
