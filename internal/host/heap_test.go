package host

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"testing"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/importer"
)

// leaveRoom limits the heap so that work of some share of it has only so many bytes left.
func leaveRoom(t *testing.T, bytes int, share float64) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools too
	runtime.ReadMemStats(&stats)
	before := debug.SetMemoryLimit(int64((float64(stats.HeapAlloc) + float64(bytes)) / share))
	t.Cleanup(func() { debug.SetMemoryLimit(before) })
}

func TestWorkThatTheHeapHasNoRoomForEvictsUnusedSessionsOrIsRefused(t *testing.T) {
	const wide = `{"dataset": "photos", "patch": 4, "train_size": 640, "holdout": 100, "layers": [2000, 2000]}`
	m := newHost(t, DefaultLimits)
	id := func() string {
		s := create(t, m, wide)
		do(t, s, "step")
		return s.ID
	}()
	leaveRoom(t, 20<<20, newWorkShare)
	check(t, m.makeRoom(10<<20))
	if _, err := m.Create(parse(t, wide), owner, true); errs.CodeOf(err) != errs.Full || errs.CodeOf(m.makeRoom(60<<20)) != errs.Full {
		t.Fatalf("a second session gives %v", err)
	}
	m.resident[id].Release()
	if err := m.makeRoom(60 << 20); err != nil || m.Health().Sessions != 0 {
		t.Errorf("with an unused session, it gives %v, and %d are in memory", err, m.Health().Sessions)
	}
}

func TestAnImportThatTheHeapHasNoRoomForIsRefused(t *testing.T) {
	var file bytes.Buffer
	check(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 3000, 3000))))
	path := filepath.Join(t.TempDir(), "photo.png")
	check(t, os.WriteFile(path, file.Bytes(), 0o600))
	files, err := importer.Files(path)
	check(t, err)
	m := newHost(t, DefaultLimits)
	leaveRoom(t, 20<<20, newWorkShare)
	if _, err := m.Import(t.Context(), owner, files, nil); errs.CodeOf(err) != errs.Full {
		t.Errorf("it gives %v", err)
	}
	leaveRoom(t, 200<<20, newWorkShare)
	_, err = m.Import(t.Context(), owner, files, nil)
	check(t, err)
}

func TestViewersShareAFrameAndNoneIsDrawnPastTheLimit(t *testing.T) {
	view, query := create(t, newHost(t, DefaultLimits), quick).Now(), figure.NewQuery("filters")
	first := view.Frame(query, "png")
	leaveRoom(t, -1<<20, 1)
	if first.Err != nil || view.Frame(query, "png") != first {
		t.Fatalf("the frame gives %v, or was drawn twice", first.Err)
	}
	if err := view.Frame(query, "svg").Err; errs.CodeOf(err) != errs.Full {
		t.Errorf("past the limit, drawing gives %v", err)
	}
}
