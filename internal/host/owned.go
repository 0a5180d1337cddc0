package host

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/store"
)

const maxNameLength = 80

// Listing describes a session or an upload to an owner.
type Listing struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Summary string    `json:"summary"`
	Saved   time.Time `json:"saved"`
	Bytes   int       `json:"bytes"`
}

func listing(entry store.Entry, owner string) Listing {
	name := entry.Owners[owner]
	if name == "" {
		name = entry.Summary
	}
	return Listing{entry.ID, name, entry.Summary, entry.Saved, entry.Bytes()}
}

// List returns a visitor's sessions or uploads, the last saved first.
func (h *Host) List(visitor, kind string) []Listing {
	list, owner := []Listing{}, hashOf(visitor)
	for _, entry := range h.store.Entries() {
		if entry.Kind == kind && entry.OwnedBy(owner) {
			list = append(list, listing(entry, owner))
		}
	}
	return list
}

// edit changes the entry of a session or an upload. To anyone else, an upload does not exist.
func (h *Host) edit(visitor, kind, id string, change func(entry *store.Entry, owner string) error) error {
	owner := hashOf(visitor)
	return Unwritable(h.store.Write(store.Change{ID: id, Edit: func(entry *store.Entry) error {
		switch {
		case entry.Kind == kind && entry.OwnedBy(owner):
			return change(entry, owner)
		case entry.Kind == kind && kind == store.Session:
			return errNotOwner
		}
		return errs.New(errs.NotFound, "you have no such %s", kind)
	}}))
}

// Rename names a session or an upload. With no name, a session is called by what it trains.
func (h *Host) Rename(visitor, kind, id, name string) error {
	if utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, unicode.IsControl) {
		return errs.New(errs.Invalid, `a "name" is one line of up to %d characters`, maxNameLength)
	}
	err := h.edit(visitor, kind, id, func(entry *store.Entry, owner string) error {
		entry.Owners[owner] = strings.TrimSpace(name)
		return nil
	})
	if err == nil {
		for _, s := range h.using(hashOf(visitor), id) {
			s.visit(s.publish)
		}
	}
	return err
}

// using returns an owner's session of an id, or their sessions that are training on an upload of that id.
func (h *Host) using(owner, id string) []*Session {
	return h.inMemory(func(s *Session) bool {
		source := s.needs.images.source
		return s.owner == owner && (s.ID == id || source != nil && source.Own != nil && source.Name == id)
	})
}

// Delete removes a session or an upload. An upload stays for those who have copied a session that uses it.
func (h *Host) Delete(visitor, kind, id string) error {
	for _, s := range h.using(hashOf(visitor), id) {
		if s.ID == id && kind == store.Session {
			return s.delete()
		}
	}
	return h.edit(visitor, kind, id, func(entry *store.Entry, owner string) error {
		for _, user := range h.store.Entries() {
			if user.OwnedBy(owner) && slices.Contains(user.Uses, id) {
				return errs.New(errs.Invalid, "your session %q uses these images, or can undo back to them; delete it first", listing(user, owner).Name)
			}
		}
		if kind == store.Upload && len(h.using(owner, id)) > 0 {
			return errs.New(errs.Invalid, "a page of yours has just been using these images; close it, and try again in a minute")
		}
		delete(entry.Owners, owner)
		return nil
	})
}

// delete has the session's own goroutine do it, so that no save of its can come between.
func (s *Session) delete() error {
	_, err := s.within(func() (any, error) {
		if err := s.host.store.Delete(s.ID); err != nil {
			return nil, Unwritable(err)
		}
		s.retired = true
		s.end()
		return nil, nil
	})
	if err == nil {
		<-s.gone
	}
	return err
}
