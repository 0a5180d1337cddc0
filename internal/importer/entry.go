package importer

import (
	"bufio"
	"context"
	"image"
	"io"

	"github.com/klauspost/compress/gzip"
)

// entry is a file as given, or one that came out of an archive or of gzip.
type entry struct {
	name    string
	size    int64 // before gzip is undone
	gzipped bool
	open    func() (io.ReadCloser, error)
	content func() (Content, error) // nil if it can only be read from its start
	room    Room

	kind   kind
	bounds image.Point // of a picture
}

func totalSize(entries []*entry) (size int64) {
	for _, e := range entries {
		size += e.size
	}
	return size
}

// stream is a reader that tells of each read, and ends with its context.
type stream struct {
	io.ReadCloser
	ctx  context.Context
	tell func(bytes int) error
}

func (s stream) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := s.ReadCloser.Read(p)
	if refusal := s.tell(n); refusal != nil {
		return 0, refusal
	}
	return n, err
}

type readCloser struct {
	io.Reader
	io.Closer
}

// streamed is an entry whose reading counts as progress.
func (j *job) streamed(name string, size int64, open func() (io.ReadCloser, error)) *entry {
	return &entry{name: name, size: size, room: j.room, open: func() (io.ReadCloser, error) {
		file, err := open()
		return stream{file, j.ctx, func(bytes int) error { j.meter.add(bytes); return nil }}, err
	}}
}

func (j *job) given(file File) *entry {
	e := j.streamed(file.Name, file.Size, func() (io.ReadCloser, error) {
		content, err := file.Open()
		return readCloser{io.NewSectionReader(content, 0, file.Size), content}, err
	})
	e.content = file.Open
	return e
}

// gunzipped counts its bytes against the limit as they come, since gzip declares no size that can be trusted.
func (j *job) gunzipped(packed *entry) *entry {
	var counted int64 // an entry may be read again, though never twice at once
	return &entry{name: packed.name, size: packed.size, gzipped: true, room: j.room, open: func() (io.ReadCloser, error) {
		file, err := packed.open()
		if err != nil {
			return nil, err
		}
		plain, err := gzip.NewReader(bufio.NewReader(file))
		if err != nil {
			file.Close()
			return nil, err
		}
		var read int64
		return stream{readCloser{plain, file}, j.ctx, func(bytes int) error {
			read += int64(bytes)
			fresh := max(0, read-counted)
			counted += fresh
			return j.countUnpacked(uint64(fresh))
		}}, nil
	}}
}

func (j *job) countUnpacked(bytes uint64) error {
	if bytes > MaxUnpackedBytes || j.unpacked.Add(int64(bytes)) > MaxUnpackedBytes {
		return errUnpacked
	}
	return nil
}

// readAll returns an entry's bytes, if there are no more than so many.
func (e *entry) readAll(most int64) ([]byte, error) {
	size, err := e.plainSize(most)
	if err != nil {
		return nil, err
	}
	if size > most {
		return nil, errHeld
	}
	if err := e.room.ask(size); err != nil {
		return nil, err
	}
	file, err := e.open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, size)
	if _, err = io.ReadFull(file, data); err != nil {
		return nil, err
	}
	_, err = io.Copy(io.Discard, file) // a checksum is tested at the end
	return data, err
}

// plainSize measures a gzipped entry, up to one byte past the most that is of interest.
func (e *entry) plainSize(most int64) (int64, error) {
	if !e.gzipped {
		return e.size, nil
	}
	file, err := e.open()
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return io.Copy(io.Discard, io.LimitReader(file, most+1))
}
