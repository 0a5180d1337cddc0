package store

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
)

// A part is cut into chunks, so that writing a large one holds up no other writer for long, and takes little memory.
const chunkBytes = 4 << 20

// unfinishedChunk marks the chunks that have gone ahead of a new entry. Only those may be deleted for lack of one.
const unfinishedChunk = "unfinished"

// Part writes the bytes of a part, of which there must be some.
type Part func(io.Writer) error

// PartOf returns a part of some bytes.
func PartOf(data []byte) Part {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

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
		var chunk []byte
		chunk, err = s.chunk(id, chunkName(part, index))
		data = append(data, chunk...)
	}
	if entry, _ := s.Entry(id); err != nil && entry.Parts[part] == 0 { // it was deleted meanwhile
		return nil, ErrMissing
	}
	return data, err
}

func (s *Store) chunk(id, name string) ([]byte, error) {
	sealed, err := s.backend.Chunk(id, name)
	chunk, intact := unseal(sealed)
	if err == nil && !intact {
		err = ErrDamaged
	}
	return chunk, err
}

func (s *Store) isUnfinished(id string) bool {
	mark, err := s.chunk(id, unfinishedChunk)
	return err == nil && string(mark) == id
}

const checksumBytes = 4

// seal fills in the checksum that some bytes begin with, since a backend may have none.
func seal(sealed []byte) []byte {
	binary.LittleEndian.PutUint32(sealed, crc32.ChecksumIEEE(sealed[checksumBytes:]))
	return sealed
}

func sealed(data []byte) []byte { return seal(append(make([]byte, checksumBytes), data...)) }

func unseal(sealed []byte) (data []byte, intact bool) {
	if len(sealed) <= checksumBytes {
		return nil, false
	}
	return sealed[checksumBytes:], binary.LittleEndian.Uint32(sealed) == crc32.ChecksumIEEE(sealed[checksumBytes:])
}
