package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/importer"
	"autoencoder-playground/internal/store"
)

const aboutPart, pixelsPart = "about", "pixels"

// CheckRoom refuses a visitor who could keep no further upload.
func (h *Host) CheckRoom(visitor string) error { return h.admitEntry(hashOf(visitor), 0) }

// Import reads files and keeps their images as an upload of the visitor's. Imports go one at a time.
func (h *Host) Import(ctx context.Context, visitor string, files []importer.File, progress func(float64)) (*dataset.Source, error) {
	giveBack, err := h.importing.takeUnless(ctx, math.MaxInt)
	if err != nil {
		return nil, err
	}
	defer giveBack()
	collection, err := importer.Read(ctx, files, h.makeRoom, progress)
	if err := cmp.Or(errs.AsInvalid(err), errs.AsInvalid(ctx.Err())); err != nil {
		return nil, err
	}
	owner := hashOf(visitor)
	if err := h.admitEntry(owner, len(collection.Bytes)); err != nil {
		return nil, err
	}
	about, _ := json.Marshal(collection) // plain values cannot fail
	source := collection.Source(rand.Text(), commonName(files))
	return source, Unwritable(h.store.Write(store.Change{
		ID: source.Name, Put: map[string]store.Part{aboutPart: store.PartOf(about), pixelsPart: store.PartOf(collection.Bytes)},
		Edit: func(entry *store.Entry) error {
			entry.Kind, entry.Owners[owner], entry.Summary, entry.Saved = store.Upload, "", source.Label, time.Now()
			entry.Digest = source.Digest()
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
func (h *Host) Finder(visitor string) config.Finder { return h.finderOf(hashOf(visitor)) }

func (h *Host) finderOf(owner string) config.Finder {
	return func(id, digest string) (*dataset.Source, error) {
		isOwn := func(entry store.Entry) bool { return entry.Kind == store.Upload && entry.OwnedBy(owner) }
		entry, _ := h.store.Entry(id)
		if !isOwn(entry) && digest != "" {
			all := h.store.Entries()
			if i := slices.IndexFunc(all, func(other store.Entry) bool { return isOwn(other) && other.Digest == digest }); i >= 0 {
				entry = all[i]
			}
		}
		switch {
		case !isOwn(entry) && digest != "":
			return nil, errs.New(errs.NotFound, "it needs images that you have not brought here; bring the same files first, or the %s that was exported with it, or copy a session that has them", dataset.FileName)
		case !isOwn(entry):
			return nil, errs.New(errs.NotFound, "%.40q is neither a built-in data set (%s) nor an upload of yours; to use someone else's images, copy their session", id, config.BuiltInNames())
		case entry.Format < store.Version:
			return nil, errOutdated
		}
		return h.source(entry.ID)
	}
}

// source reads an upload, unless it is in memory already.
func (h *Host) source(id string) (source *dataset.Source, err error) {
	source = h.sources.Get(id, func() *dataset.Source {
		var collection dataset.Collection
		var about []byte
		entry, _ := h.store.Entry(id)
		if err = h.makeRoom(entry.Bytes()); err != nil {
			return nil
		}
		if about, err = h.store.Read(id, aboutPart); err == nil {
			err = json.Unmarshal(about, &collection)
		}
		if err == nil {
			collection.Bytes, err = h.store.Read(id, pixelsPart)
		}
		if err != nil {
			return nil
		}
		return collection.Source(id, entry.Summary)
	})
	return source, errs.AsUnreadable(err)
}

// shareUpload makes a visitor one of an upload's owners.
func (h *Host) shareUpload(id, owner string) error {
	return Unwritable(h.store.Write(store.Change{ID: id, Edit: func(entry *store.Entry) error {
		if entry.Kind != store.Upload {
			return errs.New(errs.NotFound, "this session's images have been deleted")
		}
		if !entry.OwnedBy(owner) {
			entry.Owners[owner] = ""
		}
		return nil
	}}))
}
