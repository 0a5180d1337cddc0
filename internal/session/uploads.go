package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"path"
	"strings"
	"time"
	"unicode"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/importer"
	"autoencoder-playground/internal/store"
)

const aboutPart, pixelsPart = "about", "pixels"

// CheckRoom refuses a visitor who could keep no further upload.
func (m *Manager) CheckRoom(visitor string) error { return m.checkNewEntry(hashOf(visitor), 0) }

// Import reads files and keeps their images as an upload of the visitor's. Imports go one at a time.
func (m *Manager) Import(ctx context.Context, visitor string, files []importer.File, progress func(float64)) (*dataset.Source, error) {
	giveBack, err := m.importing.takeUnless(ctx, 1)
	if err != nil {
		return nil, err
	}
	defer giveBack()
	collection, err := importer.Read(ctx, files, m.makeRoom, progress)
	if err := cmp.Or(AsInvalid(err), AsInvalid(ctx.Err())); err != nil {
		return nil, err
	}
	owner, about := hashOf(visitor), *collection
	if err := m.checkNewEntry(owner, len(collection.Bytes)); err != nil {
		return nil, err
	}
	if err := m.makeRoom(len(collection.Bytes)); err != nil { // the store copies what it writes
		return nil, err
	}
	about.Bytes = nil
	source := collection.Source(rand.Text(), commonName(files))
	return source, unwritable(m.store.Write(store.Change{
		ID: source.Name, Put: map[string][]byte{aboutPart: encode(about), pixelsPart: collection.Bytes},
		Edit: func(entry *store.Entry) error {
			entry.Kind, entry.Owners[owner], entry.Summary, entry.Saved = store.Upload, "", source.Label, time.Now()
			return nil
		},
	}))
}

// commonName is the name of the one file or folder, or else counts the files.
func commonName(files []importer.File) string {
	top, _, _ := strings.Cut(path.Clean(files[0].Name), "/")
	for _, file := range files {
		if other, _, _ := strings.Cut(path.Clean(file.Name), "/"); other != top || top == "" {
			return fmt.Sprint(len(files), " files")
		}
	}
	words := strings.FieldsFunc(strings.ToValidUTF8(top, " "), func(r rune) bool { return !unicode.IsPrint(r) })
	return fmt.Sprintf("%.*s", maxNameLength, strings.Join(words, " "))
}

// Finder finds a visitor's own uploads, and never a path.
func (m *Manager) Finder(visitor string) experiment.Finder { return m.finderOf(hashOf(visitor)) }

func (m *Manager) finderOf(owner string) experiment.Finder {
	return func(id string) (*dataset.Source, error) {
		if entry, _ := m.store.Entry(id); entry.Kind != store.Upload || !owns(owner, entry) {
			return nil, Refuse(NotFound, "%.40q is neither a built-in data set (%s) nor an upload of yours; to use someone else's images, copy their session", id, experiment.BuiltInNames())
		}
		return m.source(id)
	}
}

// source reads an upload, unless it is in memory already.
func (m *Manager) source(id string) (source *dataset.Source, err error) {
	source = m.sources.Get(id, func() *dataset.Source {
		var collection dataset.Collection
		var about []byte
		entry, _ := m.store.Entry(id)
		if err = m.makeRoom(entry.Bytes()); err != nil {
			return nil
		}
		if about, err = m.store.Read(id, aboutPart); err == nil {
			err = decode(about, &collection)
		}
		if err == nil {
			collection.Bytes, err = m.store.Read(id, pixelsPart)
		}
		if err != nil {
			return nil
		}
		return collection.Source(id, entry.Summary)
	})
	return source, unreadable(err)
}

// shareUpload makes a visitor one of an upload's owners.
func (m *Manager) shareUpload(id, owner string) error {
	return unwritable(m.store.Write(store.Change{ID: id, Edit: func(entry *store.Entry) error {
		if entry.Kind != store.Upload {
			return Refuse(NotFound, "this session's images have been deleted")
		}
		if !owns(owner, *entry) {
			entry.Owners[owner] = ""
		}
		return nil
	}}))
}
