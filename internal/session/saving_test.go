package session

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/store"
)

// afterKill opens the store as a kill would leave it now, while its manager carries on.
func afterKill(t *testing.T, m *Manager) *Manager {
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS(m.store.Folder())))
	return managerIn(t, folder, m.limits)
}

func restarted(t *testing.T, m *Manager) *Manager {
	m.Close()
	check(t, m.store.Close())
	return managerIn(t, m.store.Folder(), m.limits)
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

const homework = "# Title\n## One\n~~~experiment\n" + quick + "\n~~~\n## Two"

func openHomework() string {
	return `{"type": "lesson", "name": "mine.md", "markdown": ` + asJSON(homework) + `}`
}

func TestASessionComesBackWholeAfterAStopOrAKill(t *testing.T) {
	for name, interrupt := range map[string]func(*testing.T, *Manager) *Manager{"stop": restarted, "kill": afterKill} {
		t.Run(name, func(t *testing.T) {
			m := newManager(t, DefaultLimits)
			s := create(t, m, `{"dataset": "spiral"}`)
			do(t, s, "step", openHomework(), `{"type": "answer", "answer": {"note": "mine"}}`, "step", "step", `{"type": "pace", "pace": "slow"}`)
			before := do(t, s, `{"type": "set", "set": {"level": 0.1, "test_level": 0.2}}`, "step", "step")
			past := figure.NewQuery("step")
			past.Step, past.Stage = 1, 5
			picture := s.Now().Frame(past, "png").File

			again := use(t, interrupt(t, m), s.ID)
			if after := again.Now(); !sameWeights(after, s.Now()) || asJSON(after.State) != asJSON(before) || !again.OwnedBy(owner) || again.OwnedBy("") {
				t.Fatalf("it was\n%s, and has become\n%s", asJSON(before), asJSON(after.State))
			}
			if picture == nil || !bytes.Equal(again.Now().Frame(past, "png").File, picture) {
				t.Error("the timeline shows another picture")
			}
			if !sameWeights(finish(t, again), finish(t, create(t, newManager(t, DefaultLimits), asJSON(before.Experiment)))) {
				t.Error("it ends with other weights than an unbroken run")
			}
			if state := do(t, again, "undo"); state.Step != 1 || state.Inputs != 2 {
				t.Errorf("undo gives %+v", state)
			}
		})
	}
}

func TestATrainingSessionIsSavedAsItGoesAndCarriesOn(t *testing.T) {
	m := newManager(t, DefaultLimits)
	s := create(t, m, strings.Replace(quick, "{", `{"epochs": 100000, `, 1))
	do(t, s, `{"type": "pace", "pace": "full"}`, "play")
	var saved head
	for start := time.Now(); saved.Present.Checkpoint == ""; {
		if time.Since(start) > 2*time.Minute {
			t.Fatal("it is never saved")
		}
		<-s.Now().Replaced()
		text, err := m.store.Read(s.ID, headPart)
		check(t, err, json.Unmarshal(text, &saved))
	}
	s = use(t, restarted(t, m), s.ID)
	if state := s.Now().State; state.Step < saved.Present.Step || state.Status != Running {
		t.Errorf("it was saved at step %d, and comes back %s at %d", saved.Present.Step, state.Status, state.Step)
	}
}

func TestAPassingSessionIsKeptOnlyOnceItIsTouchedOrShared(t *testing.T) {
	m := newManager(t, DefaultLimits)
	for name, touch := range map[string]func(s *Session){
		"changed": func(s *Session) { do(t, s, "pause") },
		"shared": func(s *Session) {
			_, leave, _ := s.Watch("a guest")
			leave()
		},
	} {
		s, err := m.Create(parse(t, quick), owner, true)
		check(t, err)
		_, leave, _ := s.Watch(owner)
		do(t, s, "play")
		await(s, func(state State) bool { return state.Step > 2 })
		if _, kept := m.store.Entry(s.ID); kept {
			t.Errorf("it is kept before it is %s", name)
		}
		touch(s)
		leave()
		if _, kept := m.store.Entry(s.ID); !kept {
			t.Errorf("it is not kept once it is %s", name)
		}
	}
}

func TestIdleSessionsLeaveMemoryAndKeptOnesComeBack(t *testing.T) {
	limits := DefaultLimits
	limits.Idle = 20 * time.Millisecond
	m := newManager(t, limits)
	kept, inUse := create(t, m, quick), create(t, m, quick)
	passing, err := m.Create(parse(t, quick), owner, true)
	check(t, err)
	do(t, kept, "step")
	for _, s := range []*Session{kept, passing} {
		s.Release()
		<-s.gone
	}
	if _, err := m.Use(passing.ID); reason(err) != NotFound || use(t, m, inUse.ID) != inUse || !sameWeights(use(t, m, kept.ID).Now(), kept.Now()) {
		t.Errorf("the passing one gives %v, or another has changed", err)
	}
}

func TestADiskThatFailsIsAnnouncedAndTheSessionStays(t *testing.T) {
	limits := DefaultLimits
	limits.Idle = time.Millisecond
	m := newManager(t, limits)
	s := create(t, m, quick)
	check(t, m.store.Close())
	if state := do(t, s, "step"); state.Step != 1 || !strings.Contains(state.Warning, "not being saved") {
		t.Errorf("it is at step %d, with the warning %q", state.Step, state.Warning)
	}
	if _, err := m.Create(parse(t, quick), owner, false); reason(err) != Full || !strings.Contains(err.Error(), "disk") {
		t.Errorf("a new session gives %v", err)
	}
	s.Release()
	s.visit(func() { s.retire(0) })
	if use(t, m, s.ID) != s {
		t.Error("it has left memory unsaved")
	}
}

func TestADamagedSessionIsRefusedByNameAndLeftAlone(t *testing.T) {
	m := newManager(t, DefaultLimits)
	s, other := create(t, m, quick), create(t, m, quick)
	do(t, s, "step")
	m = restarted(t, m)
	check(t, m.store.Write(store.Change{ID: s.ID, Put: map[string][]byte{s.Present.Checkpoint: []byte("nonsense")}, Edit: func(*store.Entry) error { return nil }}))
	before, _ := m.store.Entry(s.ID)
	_, err := m.Use(s.ID)
	if after, _ := m.store.Entry(s.ID); reason(err) != Unreadable || !strings.Contains(err.Error(), "damaged") || !reflect.DeepEqual(before, after) {
		t.Errorf("it gives %v, and its entry is %+v", err, after)
	}
	use(t, m, other.ID)
}

func TestAPanicEndsOnlyItsSessionWhichOpensAgainPaused(t *testing.T) {
	m := newManager(t, DefaultLimits)
	s, other := create(t, m, `{"dataset": "spiral", "epochs": 9999}`), create(t, m, quick)
	do(t, s, "step", "play")
	if _, err := within(s, func() (any, error) { panic("on purpose") }); reason(err) != Stopping {
		t.Errorf("the request gives %v", err)
	}
	if state := use(t, m, s.ID).Now().State; state.Status != Paused || state.Step == 0 || do(t, other, "step").Step != 1 {
		t.Errorf("it opens %s at step %d", state.Status, state.Step)
	}
}

var writeFixture = flag.Bool("fixture", false, "write testdata's store for a new format")

// fixture is what the store in testdata must give.
type fixture struct {
	ID     string
	Errors [][]float64 // of each run: at the present, at the timeline's step 2, and after one more step
}

func errorsOf(t *testing.T, s *Session) (all [][]float64) {
	moment := s.Now()
	then := moment.recall(moment.timeline.at(2))
	check(t, then.err)
	do(t, s, "step")
	for _, snapshot := range []*experiment.Snapshot{moment.Snapshot, then.snapshot, s.Now().Snapshot} {
		var errors []float64
		for _, measured := range snapshot.Measure(snapshot.Runs, snapshot.Data.TestSet, snapshot.TestNoise()) {
			errors = append(errors, measured.Error)
		}
		all = append(all, errors)
	}
	return all
}

func writeNewFixture(t *testing.T, folder string) {
	m := newManager(t, DefaultLimits)
	s := create(t, m, quick)
	do(t, s, openHomework(), `{"type": "answer", "answer": {"note": "mine"}}`, "step")
	do(t, s, `{"type": "load", "experiment": {"dataset": "`+upload(t, m)+`", "batch": 4, "runs": [{"layers": [48], "tied": false}, {"layers": [3, 2], "pretrain": 1}]}}`,
		"step", "step", `{"type": "set", "set": {"rate": 0.05}}`, "step", "step")
	check(t, m.Rename(owner, store.Session, s.ID, "Kept"))
	m = restarted(t, m)
	text, _ := json.Marshal(fixture{s.ID, errorsOf(t, use(t, afterKill(t, m), s.ID))})
	check(t, m.store.Shrink(), os.CopyFS(folder, os.DirFS(m.store.Folder())), os.WriteFile(filepath.Join(folder, "expected.json"), text, 0o644))
}

func TestTheStoreOfEveryFormatStillOpens(t *testing.T) {
	if *writeFixture {
		writeNewFixture(t, fmt.Sprint("testdata/format-", store.Version))
	}
	for version := 1; version <= store.Version; version++ {
		var want fixture
		folder := t.TempDir()
		check(t, os.CopyFS(folder, os.DirFS(fmt.Sprint("testdata/format-", version))))
		text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
		check(t, err, json.Unmarshal(text, &want))
		m := managerIn(t, folder, DefaultLimits)
		s := use(t, m, want.ID)
		if state := s.Now().State; state.Step != 4 || state.Name != "Kept" || state.Lesson.Answers[0].Note != "mine" || state.Classes != 2 ||
			len(s.Now().Snapshot.Runs[0].Curve) < 5 || len(m.List(owner, store.Upload)) != 1 {
			t.Errorf("format %d opens as %+v", version, state)
		}
		for when, errors := range errorsOf(t, s) {
			if !floats.EqualApprox(errors, want.Errors[when], 1e-4) {
				t.Errorf("format %d, time %d: the errors are %v, want %v", version, when, errors, want.Errors[when])
			}
		}
		if state := do(t, s, "undo"); state.Step != 1 || state.Inputs != 16 {
			t.Errorf("format %d undoes to %+v", version, state)
		}
	}
}
