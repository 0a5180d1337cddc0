package host

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"gonum.org/v1/gonum/floats"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/store"
	"autoencoder-playground/internal/store/bolt"
	"autoencoder-playground/internal/store/migrate"
	"autoencoder-playground/internal/train"
	"autoencoder-playground/internal/train/traintest"
)

var writeFixture = flag.Bool("fixture", false, "write testdata's store for a new format")

// observed is what a store in testdata gave in the release that wrote it.
type observed struct {
	ID      string
	Weights []string // a hash of each run's exported tensors
	Numbers map[string][]float64
}

// The runs are tied and untied, on both sides of each width at which weights are held otherwise, stacked, and diverging.
const fixtureRuns = `"runs": [{"layers": [3]}, {"layers": [32], "tied": false}, {"layers": [50, 4], "tied": false, "noise": "none"},
	{"layers": [256], "hidden": "sigmoid", "beta": 0.1, "decay": 0.001}, {"layers": [48, 25, 3], "tied": false, "pretrain": 1, "hidden": "sigmoid"},
	{"layers": [25, 25], "pretrain": 1, "labels": 6}, {"layers": [5], "labels": 6, "optimizer": "sgd", "rate": 0.1},
	{"layers": [4], "output": "linear", "optimizer": "sgd", "rate": 0.01}]`

func writeNewFixture(t *testing.T, folder string) {
	m := newHost(t, DefaultLimits)
	s, load := create(t, m, quick), `{"type": "load", "experiment": {"dataset": "`+upload(t, m)+`", "batch": 4, `
	do(t, s, openHomework(), `{"type": "answer", "answer": {"prediction": "less", "note": "mine", "stage": 1}}`)
	do(t, s, load+`"layers": [49], "tied": false}}`, "step", "step", load+`"epochs": 9, "rate": 0.01, `+fixtureRuns+`}}`, "step", "step",
		`{"type": "set", "run": 7, "set": {"rate": 1000}}`, "step", `{"type": "set", "set": {"test_level": 0.2}}`, "step", "step")
	check(t, m.Rename(owner, store.Session, s.ID, "Kept"))
	m = restarted(t, m)
	text := asJSON(observe(t, use(t, afterKill(t, m), s.ID))) + "\n"
	check(t, files[m].Shrink(), os.CopyFS(folder, os.DirFS(files[m].Folder())), os.WriteFile(filepath.Join(folder, "expected.json"), []byte(text), 0o644))
}

// observe looks at the weights, the curves, the timeline, the optimizer's memory and what can be undone.
func observe(t *testing.T, s *Session) observed {
	got, now := observed{ID: s.ID, Numbers: map[string][]float64{}}, s.Now()
	add := func(name string, numbers ...float64) { got.Numbers[name] = append(got.Numbers[name], numbers...) }
	score := func(name string, snapshot *train.Snapshot) {
		for _, measured := range snapshot.Measure(snapshot.Runs, snapshot.Data.TestSet, config.Clean) {
			if add(name, measured.MeanActivation); train.Finite(measured.Error) {
				add(name, measured.Error)
			}
		}
	}
	for _, run := range now.Snapshot.Runs {
		hash := sha256.New()
		for _, tensor := range slices.SortedFunc(slices.Values(run.Whole.Tensors()), func(a, b ae.Tensor) int { return cmp.Compare(a.Name, b.Name) }) {
			hash.Write(tensor.Bytes())
		}
		got.Weights = append(got.Weights, fmt.Sprintf("%x", hash.Sum(nil)[:8]))
		for _, p := range run.Curve {
			add("curves", float64(p.Step), p.Test.MeanActivation)
		}
	}
	score("now", now.Snapshot)
	for _, step := range []int{2, 4} {
		then, err := now.Recall(session.Mark{Step: step})
		check(t, err)
		score(fmt.Sprint("step ", step), then)
		for _, run := range then.Runs {
			if next := then.NextStep(run); run.Optimizer == "adam" && next.Phase == run.Phase {
				add("slow motion", float64(next.After.Row(1)[0]), float64(next.After.Row(1)[1]), float64(next.After.Row(1)[2]))
			}
		}
	}
	do(t, s, "step", "step", "step")
	score("later", s.Now().Snapshot)
	do(t, s, "undo", "step")
	score("undone", s.Now().Snapshot)
	return got
}

func copyOfFixture(t *testing.T, version int) (folder string) {
	folder = t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS(fmt.Sprint("testdata/format-", version))))
	return folder
}

func checkFixture(t *testing.T, folder string) {
	t.Helper()
	var want observed
	text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	check(t, err, json.Unmarshal(text, &want))
	m := hostIn(t, folder, DefaultLimits)
	s, uploads := use(t, m, want.ID), m.List(owner, store.Upload)
	state, answer := s.Now().State(true), session.Answer{Prediction: "less", Note: "mine", Stage: 1}
	if state.Step != 5 || state.Name != "Kept" || state.Lesson.Answers[0] != answer || len(state.Timeline) != 6 || !state.Runs[7].Diverged || len(uploads) != 1 {
		t.Fatalf("it opens as %+v", state)
	}
	if same, err := m.Finder(owner)("elsewhere", s.Now().Snapshot.Source().Digest()); err != nil || same.Name != uploads[0].ID {
		t.Errorf("its images are not found by their content: %v", err)
	}
	got := observe(t, s)
	if !slices.Equal(got.Weights, want.Weights) {
		t.Errorf("the weights are %v, want %v", got.Weights, want.Weights)
	}
	for name, numbers := range want.Numbers {
		if !floats.EqualApprox(got.Numbers[name], numbers, 1e-4) {
			t.Errorf("%s: got\n%v, want\n%v", name, got.Numbers[name], numbers)
		}
	}
}

func TestTheStoreOfEveryFormatOpensWholeHoweverWeightsAreHeld(t *testing.T) {
	if *writeFixture {
		writeNewFixture(t, fmt.Sprint("testdata/format-", store.Version))
	}
	wide, wideTied := engine.WideLayer, engine.WideTiedLayer
	defer func() { engine.WideLayer, engine.WideTiedLayer = wide, wideTied }()
	for version := 1; version <= store.Version; version++ {
		for _, widths := range [][2]int{{wide, wideTied}, {32, 1000}, {1, 1}, {1000, 1000}} {
			engine.WideLayer, engine.WideTiedLayer = widths[0], widths[1]
			t.Run(fmt.Sprint("format ", version, ", wide from ", widths), func(t *testing.T) { checkFixture(t, copyOfFixture(t, version)) })
		}
	}
}

// failing is a disk that takes only so many more writes, as if it had filled up or the program had been killed.
type failing struct {
	store.Backend
	writes int
}

func (f *failing) Commit(batch store.Batch) error {
	if f.writes--; f.writes < 0 {
		return syscall.ENOSPC
	}
	return f.Backend.Commit(batch)
}

func TestAMigrationThatIsCutShortAnywhereLosesNothing(t *testing.T) {
	for writes, failed := 0, 1; failed > 0; writes++ {
		folder := copyOfFixture(t, 1)
		file, _, err := bolt.Open(folder)
		check(t, err)
		saved, err := store.Open(&failing{file, writes})
		check(t, err)
		if failed = migrate.All(t.Context(), saved); failed > 0 {
			m := New(saved, traintest.Loader, DefaultLimits, nil)
			if _, err := m.Use(m.List(owner, store.Session)[0].ID); !errors.Is(err, errOutdated) {
				t.Errorf("after %d writes, the session gives %v", writes, err)
			}
		} else if writes < 2 {
			t.Fatal("nothing was cut short")
		}
		check(t, file.Close())
		checkFixture(t, folder)
	}
}
