package session

import (
	"errors"
	"io"
	"os"

	"autoencoder-playground/internal/importer"
)

// All files that are on their way in may take this much of the disk.
const maxSpooled = 2 * importer.MaxBytes

// Spool is a temporary file for what a visitor sends, so that a slow sender holds no memory. Close removes it.
type Spool struct {
	manager *Manager
	file    *os.File
	size    int64
	buffer  []byte
}

// NewSpool returns an empty spool.
func (m *Manager) NewSpool() (*Spool, error) {
	file, err := m.store.TemporaryFile()
	return &Spool{manager: m, file: file, buffer: make([]byte, 256<<10)}, unwritable(err)
}

func (s *Spool) Write(data []byte) (int, error) {
	s.size += int64(len(data))
	if s.manager.spooled.Add(int64(len(data))) > maxSpooled {
		return 0, Refuse(Full, "other large files are on their way; try again in a minute")
	}
	written, err := s.file.Write(data)
	return written, unwritable(err)
}

// Add copies in one file, and returns it to be read.
func (s *Spool) Add(file io.Reader) (*io.SectionReader, error) {
	start := s.size
	size, err := io.CopyBuffer(s, file, s.buffer)
	if _, refused := errors.AsType[*Error](err); err != nil && !refused {
		err = ErrCutShort
	}
	return io.NewSectionReader(s.file, start, size), err
}

// Close removes the file. If it cannot, the next start does.
func (s *Spool) Close() {
	_, _ = s.file.Close(), os.Remove(s.file.Name())
	s.manager.spooled.Add(-s.size)
}
