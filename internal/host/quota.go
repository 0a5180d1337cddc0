package host

import (
	"log/slog"
	"slices"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/store"
)

const (
	// Past this share of the quota, the longest unused sessions are thinned.
	thinAbove = 0.9
	// Once so much of the quota is used, no visitor may have more than their share of it.
	sharedAbove, visitorShare = 0.5, 0.1
)

const freeRoom = `delete something under "My sessions", or ask the host to make room with "playground sessions"`

// admit refuses new work that the disk has no room for, even after thinning.
func (h *Host) admit(owner string, bytes int) error {
	quota := float64(h.limits.Disk)
	exceeds := func(share float64) bool { return float64(h.store.Bytes()+bytes) >= share*quota }
	overShare := func() bool {
		_, own := h.store.Usage(owner)
		return exceeds(sharedAbove) && float64(own.Bytes+bytes) >= max(visitorShare*quota, min(sharedAbove*quota, leastShareBytes))
	}
	if !exceeds(sharedAbove) {
		return nil
	}
	h.thinWhile(overShare, func(entry store.Entry) bool { return entry.OwnedBy(owner) })
	h.thinWhile(func() bool { return exceeds(thinAbove) }, func(store.Entry) bool { return true })
	switch {
	case exceeds(1):
		return errs.New(errs.Full, "the server has used the disk space that it may; %s", freeRoom)
	case overShare():
		return errs.New(errs.Full, `you have your share of the server's disk space; delete something under "My sessions"`)
	}
	return nil
}

// leastShareBytes holds a course's work, however small the quota.
const leastShareBytes = 200 << 20

func (h *Host) admitEntry(owner string, bytes int) error {
	switch all, own := h.store.Usage(owner); {
	case own.Entries >= h.limits.EntriesEach:
		return errs.New(errs.Full, `you have the %d sessions and uploads that one visitor may; delete some under "My sessions"`, h.limits.EntriesEach)
	case all.Entries >= h.limits.Entries:
		return errs.New(errs.Full, "the server has the %d sessions and uploads that it may; %s", h.limits.Entries, freeRoom)
	}
	return h.admit(owner, bytes)
}

// thinWhile thins sessions that nobody has open, from the longest unused, for as long as room is needed.
func (h *Host) thinWhile(needed func() bool, among func(store.Entry) bool) {
	if !needed() {
		return
	}
	for _, entry := range slices.Backward(h.store.Entries()) {
		if entry.Kind != store.Session || entry.Thinned || entry.Format < store.Version || !among(entry) {
			continue
		}
		for _, s := range h.inMemory(func(s *Session) bool { return s.ID == entry.ID && s.holds == 0 && !s.isTraining() }) {
			s.leave()
		}
		if err := h.thin(entry.ID); err != nil {
			slog.Warn("thinning a session", "error", err)
		} else if !needed() {
			return
		}
	}
}

func (h *Host) thin(id string) error {
	h.thinning.Lock()
	defer h.thinning.Unlock()
	if entry, _ := h.store.Entry(id); entry.Thinned || len(h.inMemory(func(s *Session) bool { return s.ID == id })) > 0 {
		return nil
	}
	head, err := h.store.Read(id, headPart)
	if err != nil {
		return err
	}
	record, err := session.Thin(head)
	if err != nil {
		return err
	}
	return h.writeRecord(id, record, func(entry *store.Entry) error {
		entry.Thinned = true
		return nil
	})
}
