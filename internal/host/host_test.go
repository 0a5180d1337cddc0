package host

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/store/bolt"
	"autoencoder-playground/internal/store/migrate"
	"autoencoder-playground/internal/train/traintest"
)

const (
	owner = "the owner's secret"
	quick = `{"dataset": "photos", "patch": 4, "train_size": 640, "holdout": 100, "runs": [{"layers": [3]}, {"layers": [9]}]}`
)

func check(t *testing.T, all ...error) {
	t.Helper()
	if err := errors.Join(all...); err != nil {
		t.Fatal(err)
	}
}

var files = map[*Host]*bolt.File{}

func newHost(t *testing.T, limits Limits) *Host { return hostIn(t, t.TempDir(), limits) }

func hostIn(t *testing.T, folder string, limits Limits) *Host {
	file, saved, err := bolt.Open(folder)
	check(t, err)
	migrate.All(t.Context(), saved)
	m := New(saved, traintest.Loader, limits, nil)
	files[m] = file
	t.Cleanup(func() {
		m.Close()
		file.Close()
		delete(files, m)
	})
	return m
}

func use(t *testing.T, m *Host, id string) *Session {
	t.Helper()
	s, err := m.Use(id)
	check(t, err)
	return s
}

func parse(t *testing.T, text string) config.Experiment {
	t.Helper()
	e, err := config.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func create(t *testing.T, m *Host, text string) *Session {
	t.Helper()
	s, err := m.Create(parse(t, text), owner, false)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func try(s *Session, text string) (State, error) {
	command, err := session.ParseCommand([]byte(text))
	if err != nil {
		return State{}, err
	}
	return s.Do(owner, command)
}

// do sends commands, each a JSON object or just a type, and returns the last state.
func do(t *testing.T, s *Session, commands ...string) (state State) {
	t.Helper()
	for _, text := range commands {
		if !strings.HasPrefix(text, "{") {
			text = `{"type": "` + text + `"}`
		}
		var err error
		if state, err = try(s, text); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
	return state
}

func await(s *Session, reached func(State) bool) *View {
	view := s.Now()
	for ; !reached(view.State(true)); view = s.Now() {
		<-view.Replaced()
	}
	return view
}

func finish(t *testing.T, s *Session) *View {
	t.Helper()
	do(t, s, `{"type": "pace", "pace": "full"}`, "play")
	return await(s, func(state State) bool { return state.Status == session.Finished })
}

func sameWeights(a, b *View) bool {
	for i, run := range a.Snapshot.Runs {
		if traintest.Weights(run.Whole) != traintest.Weights(b.Snapshot.Runs[i].Whole) {
			return false
		}
	}
	return true
}

func TestPausesPacesAndOtherSessionsChangeNoBit(t *testing.T) {
	m := newHost(t, DefaultLimits)
	straight := finish(t, create(t, m, quick))
	do(t, create(t, m, `{"dataset": "spiral", "epochs": 9999}`), `{"type": "pace", "pace": "full"}`, "play")
	s := create(t, m, quick)
	if state := do(t, s, "step", "step"); state.Images != 128 || state.Status != session.Paused {
		t.Errorf("two steps leave it %s at %d images", state.Status, state.Images)
	}
	do(t, s, "play")
	await(s, func(state State) bool { return state.Step > 3 })
	do(t, s, "pause", `{"type": "pace", "pace": "slow"}`, "play", "step")
	if !sameWeights(finish(t, s), straight) {
		t.Error("the weights differ")
	}
	if state := s.Now().State(true); state.Images != 5*640 || !state.Runs[0].Exact {
		t.Errorf("it finishes with %+v", state)
	}
}

func TestTheExperimentOfAnEditedSessionRepeatsIt(t *testing.T) {
	m := newHost(t, DefaultLimits)
	s := create(t, m, strings.Replace(quick, "{", `{"schedule": "cosine", `, 1))
	do(t, s, "step", `{"type": "set", "set": {"noise": "masking", "test_noise": "masking"}}`, "play")
	await(s, func(state State) bool { return state.Step > 2 })
	do(t, s, `{"type": "set", "run": 1, "set": {"rate": 0.03, "decay": 0.01}}`)
	finish(t, s)
	do(t, s, `{"type": "set", "set": {"epochs": 7}}`)
	edited := finish(t, s)

	link, _ := json.Marshal(edited.State(true).Experiment)
	again := create(t, m, string(link))
	if repeated := finish(t, again); !sameWeights(repeated, edited) || repeated.State(true).Images != 7*640 {
		t.Errorf("%s gives other weights", link)
	}
	do(t, again, "reset")
	if !sameWeights(finish(t, again), edited) {
		t.Error("a reset does not repeat an experiment that came with its changes")
	}
	if state := do(t, s, "reset"); len(state.Experiment.Changes) != 0 || state.Runs[1].Settings.Rate != 0.03 || state.Images != 0 || state.Status != session.Paused {
		t.Errorf("after live edits, a reset gives %+v", state)
	}
}

func TestRestartsCanBeUndone(t *testing.T) {
	const maxUndos = 4
	s := create(t, newHost(t, DefaultLimits), quick)
	trained := finish(t, s)
	do(t, s, "pause", `{"type": "set", "set": {"tied": false}}`)
	if now := s.Now(); now.State(true).Step != 0 || len(now.Snapshot.Ghosts) != 2 {
		t.Errorf("the restart is at step %d, with %d ghosts", now.State(true).Step, len(now.Snapshot.Ghosts))
	}
	if state := do(t, s, "step", "undo"); !sameWeights(s.Now(), trained) || state.Status != session.Finished {
		t.Error("undo does not bring back what was trained")
	}
	if state := do(t, s, "redo"); state.Step != 1 || state.Runs[0].Settings.Tied {
		t.Errorf("redo gives %+v", state)
	}
	for range 3 * maxUndos {
		do(t, s, "reset", "step")
	}
	for undos := 0; s.Now().State(true).Undos > 0; undos++ {
		do(t, s, "undo")
		if undos > maxUndos {
			t.Fatal("the history has no bound")
		}
	}
	if !sameWeights(s.Now(), trained) {
		t.Error("a flurry of short restarts pushed out the long one")
	}
}

func TestALowerRateStartsADivergedRunAgain(t *testing.T) {
	s := create(t, newHost(t, DefaultLimits), strings.Replace(quick, "{", `{"output": "linear", "optimizer": "sgd", "rate": 900, `, 1))
	if !finish(t, s).State(true).Runs[0].Diverged {
		t.Fatal("it does not diverge")
	}
	do(t, s, `{"type": "set", "set": {"rate": 0.01}}`)
	if run := finish(t, s).State(true).Runs[0]; run.Diverged || run.Epoch != 5 {
		t.Errorf("it ends as %+v", run)
	}
}

func TestARefusedCommandChangesNothing(t *testing.T) {
	s := create(t, newHost(t, DefaultLimits), quick)
	do(t, s, "step")
	before := s.Now()
	for text, want := range map[string]string{
		`{"type": "fly"}`: "play, preset", `{}`: `"type"`, `{"type": "play", "speed": 2}`: `"speed"`, `{"type": "pace", "pace": 3}`: `"pace"`,
		`{"type": "undo"}`: "no restart", `{"type": "set"}`: `"set"`, `{"type": "set", "run": 2, "set": {}}`: `"run"`,
		`{"type": "set", "set": {"level": 0.1, "rate": -1}}`: `"rate"`, `{"type": "set", "set": {"level": NaN}}`: `"level"`,
		`{"type": "set", "set": {"layers": [4096, 4096, 4096]}}`: `"layers"`, `{"type": "load", "experiment": {"epoch": 1}}`: `"epoch"`,
		`{"type": "set", "set": {}, "suit": 1}`: `"suit"`,
	} {
		if _, err := try(s, text); errs.CodeOf(err) != errs.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s in it", text, err, want)
		}
	}
	if _, err := s.Do("someone else", session.Command{"type": []byte(`"reset"`)}); errs.CodeOf(err) != errs.Forbidden {
		t.Errorf("a stranger's command gives %v", err)
	}
	do(t, s, "pause")
	if !reflect.DeepEqual(s.Now().State(true).Experiment, before.State(true).Experiment) || !sameWeights(s.Now(), before) {
		t.Error("the session has changed")
	}
}
