// Package migrate brings what earlier releases have stored up to the present format.
package migrate

import (
	"context"
	"log/slog"
	"maps"

	"autoencoder-playground/internal/store"
)

// Outdated lists the entries that need migrating, with the uploads first.
func Outdated(s *store.Store) (outdated []store.Entry) {
	for _, kind := range []string{store.Upload, store.Session} {
		for _, entry := range s.Entries() {
			if entry.Kind == kind && entry.Format < store.Version {
				outdated = append(outdated, entry)
			}
		}
	}
	return outdated
}

// All migrates every entry that it can, and returns how many it could not. Each changes format in one write, once
// its new parts are safe beside the old, so a crash or a full disk leaves it whole for the next try.
func All(ctx context.Context, s *store.Store) (failed int) {
	for _, entry := range Outdated(s) {
		if ctx.Err() != nil {
			break
		}
		m := &migration{store: s, entry: entry, put: map[string]store.Part{}, kept: map[string]bool{}}
		convert := map[string]func() error{store.Upload: m.upload, store.Session: m.session}[entry.Kind]
		if err := convert(); err != nil {
			slog.Warn("something that an earlier version saved could not be upgraded, and has been left as it is", "error", err)
			failed++
		}
	}
	return failed
}

// migration is that of one entry.
type migration struct {
	store    *store.Store
	entry    store.Entry
	put      map[string]store.Part // yet to be written
	putBytes int
	kept     map[string]bool // the parts that it ends with
	writeErr error
}

// add takes a new part, and writes a few at a time.
func (m *migration) add(name string, bytes int, part store.Part) {
	const mostHeld = 32 << 20
	if m.kept[name] = true; m.entry.Parts[name] > 0 || m.writeErr != nil { // an earlier try wrote it
		return
	}
	if m.put[name], m.putBytes = part, m.putBytes+bytes; m.putBytes > mostHeld {
		m.writeErr = m.store.Write(store.Change{ID: m.entry.ID, Put: m.put, Edit: func(*store.Entry) error { return nil }})
		m.put, m.putBytes = map[string]store.Part{}, 0
	}
}

// finish replaces the one part that names the others.
func (m *migration) finish(name string, data []byte, digest string) error {
	if m.writeErr != nil {
		return m.writeErr
	}
	m.put[name], m.kept[name] = store.PartOf(data), true
	return m.store.Write(store.Change{ID: m.entry.ID, Put: m.put, Edit: func(entry *store.Entry) error {
		entry.Format, entry.Digest = store.Version, digest
		maps.DeleteFunc(entry.Parts, func(part string, _ int) bool { return !m.kept[part] })
		return nil
	}})
}
