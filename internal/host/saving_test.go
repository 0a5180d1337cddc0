package host

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/store"
)

// afterKill opens the store as a kill would leave it now, while its host carries on.
func afterKill(t *testing.T, m *Host) *Host {
	folder := t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS(files[m].Folder())))
	return hostIn(t, folder, m.limits)
}

func restarted(t *testing.T, m *Host) *Host {
	m.Close()
	check(t, files[m].Close())
	return hostIn(t, files[m].Folder(), m.limits)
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
	for name, interrupt := range map[string]func(*testing.T, *Host) *Host{"stop": restarted, "kill": afterKill} {
		t.Run(name, func(t *testing.T) {
			m := newHost(t, DefaultLimits)
			s := create(t, m, `{"dataset": "spiral"}`)
			do(t, s, "step", openHomework(), `{"type": "answer", "answer": {"note": "mine"}}`, "step", "step", `{"type": "pace", "pace": "slow"}`)
			before := do(t, s, `{"type": "set", "set": {"level": 0.1, "test_level": 0.2}}`, "step", "step")
			past := figure.NewQuery("step")
			past.Step, past.Stage = 1, 5
			picture := s.Now().Frame(past, "png").File

			again := use(t, interrupt(t, m), s.ID)
			if after := again.Now(); !sameWeights(after, s.Now()) || asJSON(after.State(true)) != asJSON(before) || !again.OwnedBy(owner) || again.OwnedBy("") {
				t.Fatalf("it was\n%s, and has become\n%s", asJSON(before), asJSON(after.State(true)))
			}
			if picture == nil || !bytes.Equal(again.Now().Frame(past, "png").File, picture) {
				t.Error("the timeline shows another picture")
			}
			if !sameWeights(finish(t, again), finish(t, create(t, newHost(t, DefaultLimits), asJSON(before.Experiment)))) {
				t.Error("it ends with other weights than an unbroken run")
			}
			if state := do(t, again, "undo"); state.Step != 1 || state.Inputs != 2 {
				t.Errorf("undo gives %+v", state)
			}
		})
	}
}

func TestATrainingSessionIsSavedAsItGoesAndCarriesOn(t *testing.T) {
	m := newHost(t, DefaultLimits)
	s := create(t, m, strings.Replace(quick, "{", `{"epochs": 100000, `, 1))
	do(t, s, `{"type": "pace", "pace": "full"}`, "play")
	var saved struct {
		Present struct {
			Checkpoint string
			Step       int
		}
	}
	for start := time.Now(); saved.Present.Checkpoint == ""; {
		if time.Since(start) > 2*time.Minute {
			t.Fatal("it is never saved")
		}
		<-s.Now().Replaced()
		text, err := m.store.Read(s.ID, headPart)
		check(t, err, json.Unmarshal(text, &saved))
	}
	s = use(t, restarted(t, m), s.ID)
	if state := s.Now().State(true); state.Step < saved.Present.Step || state.Status != session.Running {
		t.Errorf("it was saved at step %d, and comes back %s at %d", saved.Present.Step, state.Status, state.Step)
	}
}

func TestATemporarySessionIsKeptOnlyOnceItIsTouchedOrShared(t *testing.T) {
	m := newHost(t, DefaultLimits)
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
	m := newHost(t, limits)
	kept, inUse := create(t, m, quick), create(t, m, quick)
	temporary, err := m.Create(parse(t, quick), owner, true)
	check(t, err)
	do(t, kept, "step")
	for _, s := range []*Session{kept, temporary} {
		s.Release()
		<-s.gone
	}
	if _, err := m.Use(temporary.ID); errs.CodeOf(err) != errs.NotFound || use(t, m, inUse.ID) != inUse || !sameWeights(use(t, m, kept.ID).Now(), kept.Now()) {
		t.Errorf("the temporary one gives %v, or another has changed", err)
	}
}

func TestADiskThatFailsIsAnnouncedAndTheSessionStays(t *testing.T) {
	limits := DefaultLimits
	limits.Idle = time.Millisecond
	m := newHost(t, limits)
	s := create(t, m, quick)
	check(t, files[m].Close())
	if state := do(t, s, "step"); state.Step != 1 || !strings.Contains(state.Warning, "not being saved") {
		t.Errorf("it is at step %d, with the warning %q", state.Step, state.Warning)
	}
	if _, err := m.Create(parse(t, quick), owner, false); errs.CodeOf(err) != errs.Full || !strings.Contains(err.Error(), "disk") {
		t.Errorf("a new session gives %v", err)
	}
	s.Release()
	s.visit(func() { s.retire(0) })
	if use(t, m, s.ID) != s {
		t.Error("it has left memory unsaved")
	}
}

func TestADamagedSessionIsRefusedByNameAndLeftAlone(t *testing.T) {
	m := newHost(t, DefaultLimits)
	s, other := create(t, m, quick), create(t, m, quick)
	do(t, s, "step")
	m = restarted(t, m)
	var saved struct{ Present struct{ Checkpoint string } }
	head, err := m.store.Read(s.ID, headPart)
	check(t, err, json.Unmarshal(head, &saved))
	check(t, m.store.Write(store.Change{ID: s.ID, Put: map[string]store.Part{saved.Present.Checkpoint: store.PartOf([]byte("nonsense"))}, Edit: func(*store.Entry) error { return nil }}))
	before, _ := m.store.Entry(s.ID)
	_, err = m.Use(s.ID)
	if after, _ := m.store.Entry(s.ID); errs.CodeOf(err) != errs.Unreadable || !strings.Contains(err.Error(), "damaged") || !reflect.DeepEqual(before, after) {
		t.Errorf("it gives %v, and its entry is %+v", err, after)
	}
	use(t, m, other.ID)
}

func TestAPanicEndsOnlyItsSessionWhichOpensAgainPaused(t *testing.T) {
	m := newHost(t, DefaultLimits)
	s, other := create(t, m, `{"dataset": "spiral", "epochs": 9999}`), create(t, m, quick)
	do(t, s, "step", "play")
	if _, err := s.within(func() (any, error) { panic("on purpose") }); errs.CodeOf(err) != errs.Stopping {
		t.Errorf("the request gives %v", err)
	}
	if state := use(t, m, s.ID).Now().State(true); state.Status != session.Paused || state.Step == 0 || do(t, other, "step").Step != 1 {
		t.Errorf("it opens %s at step %d", state.Status, state.Step)
	}
}

func TestAConvolutionalSessionCarriesOnAfterAKill(t *testing.T) {
	const scenes = `{"dataset": "scenes", "patch": 9, "train_size": 60, "holdout": 20, "batch": 8, "epochs": 1, "conv": [5, 6], "layers": [],
		"runs": [{"pretrain": 1}, {"skips": true, "tied": false, "output": "linear", "target": "twin"}]}`
	m := newHost(t, DefaultLimits)
	s := create(t, m, scenes)
	do(t, s, "step", "step", `{"type": "set", "set": {"vary": true}}`, "step")
	past := figure.NewQuery("triples")
	past.Step = 1
	again := use(t, afterKill(t, m), s.ID)
	if picture := s.Now().Frame(past, "png").File; picture == nil || !bytes.Equal(again.Now().Frame(past, "png").File, picture) {
		t.Error("the timeline shows another picture")
	}
	if !sameWeights(finish(t, again), finish(t, s)) {
		t.Error("it ends with other weights")
	}
}
