package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"autoencoder-playground/internal/dataset"
)

// job is one call of Read.
type job struct {
	ctx      context.Context
	room     Room
	title    string
	meter    meter
	archives []io.Closer

	files, rows, held int64
	unpacked, stored  atomic.Int64

	notes     []string
	skipped   []dataset.Skip
	skipCount int
	telling   error // the skip that best explains why nothing was found
}

func (j *job) close() {
	for _, archive := range j.archives {
		archive.Close()
	}
}

func (j *job) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); len(j.notes) < mostSkips && !slices.Contains(j.notes, note) {
		j.notes = append(j.notes, note)
	}
}

func (j *job) skip(name string, why error) {
	j.skipCount++
	if len(j.skipped) < mostSkips {
		j.skipped = append(j.skipped, dataset.Skip{Name: printable(name, longestName), Reason: reason(why)})
	}
	if j.telling == nil || errors.Is(j.telling, errUnknown) && !errors.Is(why, errUnknown) {
		j.telling = about(name, why)
	}
}

// fatal reports whether a file's fault ends the whole import.
func (j *job) fatal(err error) bool {
	return j.ctx.Err() != nil || errors.As(err, new(overLimit)) || errors.As(err, new(noRoom))
}

// store counts bytes of pixels against the limit.
func (j *job) store(bytes int64) error {
	if j.stored.Add(bytes) > MaxStoredBytes {
		return errStored
	}
	return nil
}

// onAllCores does something for each entry, and returns the entries' own faults unless one is fatal.
func (j *job) onAllCores(entries []*entry, do func(i int) error) (faults []error, err error) {
	faults = make([]error, len(entries))
	group, ctx := errgroup.WithContext(j.ctx)
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			for i := int(taken.Add(1)) - 1; i < len(entries) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				_, faults[i] = guarded(func() (struct{}, error) { return struct{}{}, do(i) })
				if faults[i] != nil && j.fatal(faults[i]) {
					return about(entries[i].name, faults[i])
				}
			}
			return ctx.Err()
		})
	}
	return faults, group.Wait()
}

// unpackingShare is how much of the progress is spent on finding out what the files are.
const unpackingShare = 0.1

// meter turns bytes read into a fraction that only grows.
type meter struct {
	sync.Mutex
	report          func(float64)
	from, to, shown float64
	done, total     int64
}

func (m *meter) begin(from, to float64, total int64) {
	m.Lock()
	defer m.Unlock()
	m.from, m.to, m.done, m.total = from, to, 0, total
}

func (m *meter) add(bytes int) {
	const step = 0.005
	if m.report == nil {
		return
	}
	m.Lock()
	defer m.Unlock()
	m.done += int64(bytes)
	if now := m.from + (m.to-m.from-step)*min(1, float64(m.done)/float64(max(1, m.total))); now >= m.shown+step {
		m.shown = now
		m.report(now)
	}
}

func (m *meter) finish() {
	if m.report != nil {
		m.report(1)
	}
}
