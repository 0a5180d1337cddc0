package server

import (
	"io"
	"os"

	"github.com/labstack/echo/v5"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/importer"
)

// All files that are on their way in may take this much of the disk.
const maxSpooled = 2 * importer.MaxBytes

var errCutShort = errs.New(errs.Invalid, "the upload holds no file, or was cut short")

// spool is a temporary file for what a visitor sends, so that a slow sender holds no memory. close removes it.
type spool struct {
	handlers
	file   *os.File
	size   int64
	buffer []byte
}

func (h handlers) newSpool() (*spool, error) {
	file, err := h.temporaryFile()
	return &spool{handlers: h, file: file, buffer: make([]byte, 256<<10)}, host.Unwritable(err)
}

func (s *spool) Write(data []byte) (int, error) {
	s.size += int64(len(data))
	if s.spooled.Add(int64(len(data))) > maxSpooled {
		return 0, errs.New(errs.Full, "other large files are on their way; try again in a minute")
	}
	written, err := s.file.Write(data)
	return written, host.Unwritable(err)
}

// add copies in one file, and returns it to be read.
func (s *spool) add(file io.Reader) (*io.SectionReader, error) {
	start := s.size
	size, err := io.CopyBuffer(s, file, s.buffer)
	if err != nil && errs.CodeOf(err) == errs.Internal {
		err = errCutShort
	}
	return io.NewSectionReader(s.file, start, size), err
}

// close removes the file. If it cannot, the next start does.
func (s *spool) close() {
	_, _ = s.file.Close(), os.Remove(s.file.Name())
	s.spooled.Add(-s.size)
}

// withBody receives a request's body as a file, or enough of it to show that it is past a limit.
func (h handlers) withBody(c *echo.Context, limit int64, use func(*io.SectionReader) error) error {
	s, err := h.newSpool()
	if err != nil {
		return err
	}
	defer s.close()
	file, err := s.add(io.LimitReader(steadily(c), limit+1))
	if err != nil {
		return err
	}
	return use(file)
}
