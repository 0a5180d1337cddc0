package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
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
