package bolt

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"autoencoder-playground/internal/store"

	"go.etcd.io/bbolt"
)

const chunkBytes = 4 << 20

type opened struct {
	*File
	*store.Store
}

func (o opened) Entries() []store.Entry { return o.Store.Entries() }

func mustOpen(t *testing.T, folder string) opened {
	t.Helper()
	file, s, err := Open(folder)
	check(t, err)
	t.Cleanup(func() { file.Close() })
	return opened{file, s}
}

func put(id string, parts map[string][]byte, drop ...string) store.Change {
	change := store.Change{ID: id, Put: map[string]store.Part{}, Edit: func(e *store.Entry) error {
		e.Kind, e.Owners["me"] = store.Session, ""
		for _, part := range drop {
			delete(e.Parts, part)
		}
		return nil
	}}
	for name, data := range parts {
		change.Put[name] = store.PartOf(data)
	}
	return change
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
	return data
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestWhatManyWriteAtOnceIsThereAfterReopening(t *testing.T) {
	folder, sizes := t.TempDir(), []int{1, 5000, chunkBytes, chunkBytes + 1, 2*chunkBytes + 7}
	s := mustOpen(t, folder)
	var writing sync.WaitGroup
	for id, size := range sizes {
		writing.Go(func() {
			refused := store.Change{ID: fmt.Sprint(id), Put: map[string]store.Part{"head": store.PartOf([]byte{9})}, Edit: func(*store.Entry) error { return store.ErrMissing }}
			err := errors.Join(s.Write(put(fmt.Sprint(id), map[string][]byte{"head": noise(99), "old": noise(50)})),
				s.Write(put(fmt.Sprint(id), map[string][]byte{"head": noise(10), "new": noise(size)}, "old")))
			if err != nil || !errors.Is(s.Write(refused), store.ErrMissing) {
				t.Errorf("entry %d: %v", id, err)
			}
		})
	}
	writing.Wait()
	check(t, s.Delete("1"), s.Shrink())
	s = mustOpen(t, folder)
	for id, size := range sizes {
		head, _ := s.Read(fmt.Sprint(id), "head")
		data, _ := s.Read(fmt.Sprint(id), "new")
		if _, err := s.Read(fmt.Sprint(id), "old"); !errors.Is(err, store.ErrMissing) || (bytes.Equal(data, noise(size)) && bytes.Equal(head, noise(10))) != (id != 1) {
			t.Errorf("entry %d has %d and %d bytes, and its dropped part gives %v", id, len(head), len(data), err)
		}
	}
	if info, _ := os.Stat(filepath.Join(folder, fileName)); len(s.Entries()) != 4 || info.Size() > 9*chunkBytes {
		t.Errorf("%d entries in %d bytes", len(s.Entries()), info.Size())
	}
}

func TestRoomIsUsedAgain(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	for n := range 60 {
		check(t, s.Write(put("a", map[string][]byte{fmt.Sprint(n): noise(1 << 20)}, fmt.Sprint(n-1))))
	}
	if info, _ := os.Stat(s.path); info.Size() > 20<<20 {
		t.Errorf("one megabyte takes %d bytes", info.Size())
	}
}

func TestAFileThatCannotBeUsedIsExplainedAndLeftAlone(t *testing.T) {
	for want, spoil := range map[string]func(s opened) error{
		"another playground": func(opened) error { return nil },
		"newer playground": func(s opened) error {
			return errors.Join(s.db.Update(func(tx *bbolt.Tx) error { return tx.Bucket(metaBucket).Put(versionKey, []byte("999")) }), s.Close())
		},
		"is damaged": func(s opened) error { return errors.Join(s.Close(), os.WriteFile(s.path, noise(50_000), 0o600)) },
		"damaged, ":  func(s opened) error { return errors.Join(s.Close(), os.Truncate(s.path, 5*4096)) },
	} {
		s := mustOpen(t, t.TempDir())
		check(t, s.Write(put("a", map[string][]byte{"part": noise(100_000)})))
		check(t, spoil(s))
		before, _ := os.ReadFile(s.path)
		_, _, err := Open(s.Folder())
		if after, _ := os.ReadFile(s.path); err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(before, after) {
			t.Errorf("got %v, want %q and the file unchanged", err, want)
		}
	}
}

func TestADamagedRecordSpoilsNoOther(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	for _, id := range []string{"part", "entry", "whole"} {
		change := put(id, map[string][]byte{id + "'s": []byte(id + " of the store")})
		check(t, s.Write(change))
	}
	check(t, s.Close())
	file, _ := os.ReadFile(s.path)
	file = bytes.ReplaceAll(bytes.ReplaceAll(file, []byte("part of the"), []byte("part of thy")), []byte(`"entry's"`), []byte(`"entry'z"`))
	check(t, os.WriteFile(s.path, file, 0o600))

	s = mustOpen(t, s.Folder())
	_, partError := s.Read("part", "part's")
	entry, _ := s.Entry("entry")
	if whole, _ := s.Read("whole", "whole's"); !errors.Is(partError, store.ErrDamaged) || entry.Kind != store.Damaged || string(whole) != "whole of the store" {
		t.Errorf("the part gives %v, the entry is %+v, and the third has %q", partError, entry, whole)
	}
	_ = s.db.View(func(tx *bbolt.Tx) error {
		if tx.Bucket(partBucket).Bucket([]byte("entry")) == nil {
			t.Error("the damaged entry's parts have been deleted")
		}
		return nil
	})
}

func TestAWriteThatFindsNoRoomChangesNothing(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	check(t, s.Write(put("a", map[string][]byte{"head": noise(10)})))
	s.db.MaxSize = 3 * chunkBytes
	for _, id := range []string{"a", "b"} {
		if s.Write(put(id, map[string][]byte{"head": noise(20), "large": noise(5 * chunkBytes)})) == nil {
			t.Fatal("it fits")
		}
	}
	if head, _ := s.Read("a", "head"); !bytes.Equal(head, noise(10)) || len(s.Entries()) != 1 {
		t.Errorf("there are %d entries, and the first has %d bytes", len(s.Entries()), len(head))
	}
	check(t, s.Write(put("a", map[string][]byte{"small": noise(1000)})))
}

func TestARefusedWriteDeletesNothingThatAnotherIsCreating(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	for n := range 100 {
		id := fmt.Sprint(n)
		var refusing sync.WaitGroup
		refusing.Go(func() { _ = s.Write(store.Change{ID: id, Edit: func(*store.Entry) error { return store.ErrMissing }}) })
		check(t, s.Write(put(id, map[string][]byte{"head": {1}})))
		refusing.Wait()
	}
	if len(s.Entries()) != 100 {
		t.Errorf("%d entries are left", len(s.Entries()))
	}
}

func TestOnlyWhatIsMarkedUnfinishedIsDeletedAndListingWritesNothing(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	check(t, s.Write(put("unlisted", map[string][]byte{"part": noise(2 * chunkBytes)})))
	check(t, s.db.Update(func(tx *bbolt.Tx) error { return tx.Bucket(entryBucket).Delete([]byte("unlisted")) })) // as a damaged index would
	killed := put("cut short", nil)
	killed.Put["part"] = func(w io.Writer) error {
		_, err := w.Write(noise(2 * chunkBytes))
		return errors.Join(err, s.Close())
	}
	if s.Write(killed) == nil {
		t.Fatal("it is written whole")
	}

	before, _ := os.ReadFile(s.path)
	file, listed, err := Inspect(s.Folder())
	check(t, err, file.Close())
	if after, _ := os.ReadFile(s.path); !bytes.Equal(before, after) || len(listed.Entries()) != 1 || listed.Entries()[0].Kind != store.Damaged {
		t.Errorf("listing finds %v, or changes the file", listed.Entries())
	}
	s = mustOpen(t, s.Folder())
	for id, want := range map[string]bool{"unlisted": true, "cut short": false} {
		if chunk, err := s.Chunk(id, "part#1"); err != nil || (chunk != nil) != want {
			t.Errorf("%s has %d bytes (%v)", id, len(chunk), err)
		}
	}
}

// bbolt is as unusable once it has failed to map a file that has grown.
func TestADatabaseThatHasShutDownIsOpenedAgain(t *testing.T) {
	s := mustOpen(t, t.TempDir())
	check(t, s.db.Close(), s.Write(put("a", map[string][]byte{"head": {1}})), s.db.Close())
	if head, err := s.Read("a", "head"); len(head) != 1 {
		t.Errorf("it reads %v (%v)", head, err)
	}
}
