package session

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"autoencoder-playground/internal/store"
)

const maxNameLength = 80

// Belonging is a session or an upload of a visitor's.
type Belonging struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Summary string    `json:"summary"`
	Saved   time.Time `json:"saved"`
	Bytes   int       `json:"bytes"`
}

func belonging(entry store.Entry, owner string) Belonging {
	name := entry.Owners[owner]
	if name == "" {
		name = entry.Summary
	}
	return Belonging{entry.ID, name, entry.Summary, entry.Saved, entry.Bytes()}
}

func owns(owner string, entry store.Entry) bool {
	_, ok := entry.Owners[owner]
	return ok
}

// List returns a visitor's belongings of a kind, the last saved first.
func (m *Manager) List(visitor, kind string) []Belonging {
	list, owner := []Belonging{}, hashOf(visitor)
	for _, entry := range m.store.Entries() {
		if entry.Kind == kind && owns(owner, entry) {
			list = append(list, belonging(entry, owner))
		}
	}
	return list
}

// edit changes the entry of a belonging. To anyone else, an upload does not exist.
func (m *Manager) edit(visitor, kind, id string, change func(entry *store.Entry, owner string) error) error {
	owner := hashOf(visitor)
	return unwritable(m.store.Write(store.Change{ID: id, Edit: func(entry *store.Entry) error {
		switch {
		case entry.Kind == kind && owns(owner, *entry):
			return change(entry, owner)
		case entry.Kind == kind && kind == store.Session:
			return errNotOwner
		}
		return Refuse(NotFound, "you have no such %s", kind)
	}}))
}

// Rename names a belonging. With no name, a session is called by what it trains.
func (m *Manager) Rename(visitor, kind, id, name string) error {
	if utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, unicode.IsControl) {
		return Refuse(Invalid, `a "name" is one line of up to %d characters`, maxNameLength)
	}
	err := m.edit(visitor, kind, id, func(entry *store.Entry, owner string) error {
		entry.Owners[owner] = strings.TrimSpace(name)
		return nil
	})
	if err == nil {
		for _, s := range m.inMemory(hashOf(visitor), id) {
			s.visit(s.publish)
		}
	}
	return err
}

// inMemory returns an owner's session of an id, or their sessions that are training on an upload of that id.
func (m *Manager) inMemory(owner, id string) (found []*Session) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, s := range m.resident {
		if source := s.needs.images.source; s.owner == owner && (s.ID == id || source != nil && source.Own != nil && source.Name == id) {
			found = append(found, s)
		}
	}
	return found
}

// Delete removes a belonging. An upload stays for those who have copied a session that uses it.
func (m *Manager) Delete(visitor, kind, id string) error {
	for _, s := range m.inMemory(hashOf(visitor), id) {
		if s.ID == id && kind == store.Session {
			return s.delete()
		}
	}
	return m.edit(visitor, kind, id, func(entry *store.Entry, owner string) error {
		for _, user := range m.store.Entries() {
			if owns(owner, user) && slices.Contains(user.Uses, id) {
				return Refuse(Invalid, "your session %q uses these images, or can undo back to them; delete it first", belonging(user, owner).Name)
			}
		}
		if kind == store.Upload && len(m.inMemory(owner, id)) > 0 {
			return Refuse(Invalid, "a page of yours has just been using these images; close it, and try again in a minute")
		}
		delete(entry.Owners, owner)
		return nil
	})
}

// delete has the session's own goroutine do it, so that no save of its can come between.
func (s *Session) delete() error {
	_, err := within(s, func() (any, error) {
		if err := s.manager.store.Delete(s.ID); err != nil {
			return nil, unwritable(err)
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

// checkQuota refuses new work that the disk has no room for.
func (m *Manager) checkQuota(bytes int) error {
	if m.store.Bytes()+bytes >= m.limits.Disk {
		return Refuse(Full, "the server has used the disk space that it may; %s", freeRoom)
	}
	return nil
}

func (m *Manager) checkNewEntry(owner string, bytes int) error {
	switch all, own := m.store.Count(owner); {
	case own >= m.limits.EntriesEach:
		return Refuse(Full, `you have the %d sessions and uploads that one visitor may; delete some under "My sessions"`, m.limits.EntriesEach)
	case all >= m.limits.Entries:
		return Refuse(Full, "the server has the %d sessions and uploads that it may; %s", m.limits.Entries, freeRoom)
	}
	return m.checkQuota(bytes)
}
