package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"runtime/debug"
	"strings"

	bolt "go.etcd.io/bbolt"
)

// A part is cut into chunks, so that writing a large one holds up no other writer for long. Each chunk has a
// bucket to itself, because bbolt writes a value again whenever its neighbour changes.
const chunkBytes = 4 << 20

var chunkKey = []byte("bytes")

// Errors that callers tell apart.
var (
	ErrMissing = errors.New("it is not in the store")
	ErrDamaged = errors.New("its record is damaged")
)

func chunkName(part string, index int) string { return fmt.Sprintf("%s#%d", part, index) }

func partOf(chunk string) string { return chunk[:max(0, strings.LastIndex(chunk, "#"))] }

// Read returns a part.
func (s *Store) Read(id, part string) (data []byte, err error) {
	entry, _ := s.Entry(id)
	size, ok := entry.Parts[part]
	if !ok {
		return nil, ErrMissing
	}
	data = make([]byte, 0, size)
	for index := 0; len(data) < size && err == nil; index++ {
		err = guarded(func() error {
			return s.db.View(func(tx *bolt.Tx) error {
				chunk, ok := unseal(tx.Bucket(partBucket).Bucket([]byte(id)).Bucket([]byte(chunkName(part, index))).Get(chunkKey))
				data = append(data, chunk...)
				if !ok {
					return ErrDamaged
				}
				return nil
			})
		})
	}
	if entry, _ := s.Entry(id); err != nil && entry.Parts[part] == 0 { // it was deleted meanwhile
		return nil, ErrMissing
	}
	return data, err
}

func putChunk(tx *bolt.Tx, id string, name, sealed []byte) error {
	parts, err := tx.Bucket(partBucket).CreateBucketIfNotExists([]byte(id))
	if err != nil {
		return err
	}
	chunk, err := parts.CreateBucketIfNotExists(name)
	if err != nil {
		return err
	}
	return chunk.Put(chunkKey, sealed)
}

func bucketsOf(parent *bolt.Bucket, wanted func(name string) bool) (names []string) {
	_ = parent.ForEachBucket(func(name []byte) error {
		if wanted(string(name)) {
			names = append(names, string(name))
		}
		return nil
	})
	return names
}

// seal adds a checksum, since bbolt has none for values.
func seal(data []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(make([]byte, 0, 4+len(data)), crc32.ChecksumIEEE(data)), data...)
}

func unseal(sealed []byte) (data []byte, intact bool) {
	if len(sealed) <= 4 {
		return nil, false
	}
	return sealed[4:], binary.LittleEndian.Uint32(sealed) == crc32.ChecksumIEEE(sealed[4:])
}

// guarded turns the panics and faults that a damaged file causes in bbolt into an error.
func guarded(do func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, fault)
		}
	}()
	return do()
}
