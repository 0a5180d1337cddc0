package host

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/importer"
	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/store"
)

type inMemory struct{ io.ReaderAt }

func (inMemory) Close() error { return nil }

// upload brings in twelve images of 5×5 in two classes.
func upload(t *testing.T, m *Host) (id string) {
	t.Helper()
	table := []byte("label" + strings.Repeat(",pixel", 25) + "\n")
	for i := range 12 {
		table = fmt.Appendf(table, "%d%s\n", i%2, strings.Repeat(fmt.Sprintf(",%d,255,%d,%d,0", 20*i, 250-7*i, i*i), 5))
	}
	file := importer.File{Name: "mine.csv", Size: int64(len(table)), Open: func() (importer.Content, error) { return inMemory{bytes.NewReader(table)}, nil }}
	source, err := m.Import(t.Context(), owner, []importer.File{file}, nil)
	check(t, err)
	return source.Name
}

func TestACopyCarriesOnFromTheWeightsAndTheLessonStep(t *testing.T) {
	s := create(t, newHost(t, DefaultLimits), quick)
	do(t, s, openHomework(), `{"type": "goto", "step": 1}`, `{"type": "answer", "step": 1, "answer": {"note": "the teacher's", "stage": 1}}`, "step", "step")
	own, err := s.Copy("a student")
	check(t, err)
	if state := own.Now().State(true); !sameWeights(own.Now(), s.Now()) || own.OwnedBy(owner) || state.Lesson.Step != 1 || state.Lesson.Answers[1] != (session.Answer{Stage: 1}) {
		t.Fatalf("the copy is %+v", state)
	}
	for _, kind := range []string{`"pace", "pace": "full"`, `"play"`} {
		command, _ := session.ParseCommand([]byte(`{"type": ` + kind + `}`))
		_, err := own.Do("a student", command)
		check(t, err)
	}
	end := await(own, func(state State) bool { return state.Status == session.Finished })
	if s.Now().State(true).Step != 2 || !sameWeights(end, finish(t, s)) {
		t.Error("the copy has moved the original, or ends otherwise")
	}
}

func TestAnUploadIsOnlyForItsOwnerAndThoseWhoCopyItsSession(t *testing.T) {
	m := newHost(t, DefaultLimits)
	id := upload(t, m)
	s := create(t, m, quick)
	if state := do(t, s, `{"type": "set", "suit": true, "set": {"dataset": "`+id+`"}}`); state.Inputs != 25 || state.Data.Label != "mine.csv" {
		t.Fatalf("the session is %+v", state)
	}
	for _, name := range []string{id, "testdata", s.ID} {
		if _, err := m.Finder("a student")(name, ""); errs.CodeOf(err) != errs.NotFound {
			t.Errorf("a student's use of %s gives %v", name, err)
		}
	}
	if errs.CodeOf(m.Delete("a student", store.Upload, id)) != errs.NotFound || errs.CodeOf(m.Delete("a student", store.Session, s.ID)) != errs.Forbidden ||
		errs.CodeOf(m.Rename("a student", store.Session, s.ID, "x")) != errs.Forbidden || len(m.List("a student", store.Session)) > 0 {
		t.Error("a student reaches the teacher's belongings")
	}
	own, err := s.Copy("a student")
	check(t, err)
	if err := m.Delete(owner, store.Upload, id); err == nil || !strings.Contains(err.Error(), "mine.csv") {
		t.Errorf("deleting images in use gives %v", err)
	}
	check(t, m.Delete(owner, store.Session, s.ID), m.Delete(owner, store.Upload, id))
	m = restarted(t, m)
	if _, err := m.Use(s.ID); errs.CodeOf(err) != errs.NotFound || use(t, m, own.ID).Now().State(true).Inputs != 25 || len(m.List(owner, store.Upload)) > 0 {
		t.Errorf("the deleted session gives %v, or the copy has lost its images", err)
	}
	check(t, m.Delete("a student", store.Session, own.ID), m.Delete("a student", store.Upload, id))
	if m.store.Bytes() != 0 {
		t.Errorf("%d bytes are left", m.store.Bytes())
	}
}

func TestOnlyUnusedSessionsGiveWayWhenMemoryIsFull(t *testing.T) {
	e, limits := parse(t, quick), DefaultLimits
	limits.Memory = int(3.5 * float64(needsOf(e).training+needsOf(e).other) / sessionShare)
	m := newHost(t, limits)
	first, second, _ := create(t, m, quick), create(t, m, quick), create(t, m, quick)
	if _, err := m.Create(e, owner, true); errs.CodeOf(err) != errs.Full {
		t.Fatalf("a fourth session gives %v", err)
	}
	do(t, first, "step")
	if _, err := try(first, `{"type": "set", "set": {"layers": [4000]}}`); errs.CodeOf(err) != errs.Full || first.Now().State(true).Step != 1 {
		t.Fatalf("a restart with no room gives %v", err)
	}
	first.Release()
	create(t, m, quick)
	second.Release()
	if !sameWeights(use(t, m, first.ID).Now(), first.Now()) || m.Health().Sessions != 3 {
		t.Errorf("the first has changed, or %d are in memory", m.Health().Sessions)
	}
}

func TestEachLimitRefusesOnePastItAndSaysWhatToDo(t *testing.T) {
	for want, tighten := range map[string]func(*Limits){
		"one visitor may":           func(l *Limits) { l.EntriesEach = 2 },
		"2 sessions and uploads th": func(l *Limits) { l.Entries = 2 },
	} {
		limits := DefaultLimits
		tighten(&limits)
		m := newHost(t, limits)
		s, _ := create(t, m, quick), upload(t, m)
		if _, err := s.Copy(owner); errs.CodeOf(err) != errs.Full || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "My sessions") {
			t.Errorf("got %v, want %q", err, want)
		}
		check(t, m.Delete(owner, store.Session, s.ID))
		create(t, m, quick)
	}

	m := newHost(t, DefaultLimits)
	s := create(t, m, quick)
	m.limits.Disk, m.limits.Viewers = m.store.Bytes(), 1
	temporary, err := m.Create(parse(t, quick), owner, true)
	check(t, err)
	if _, err := try(s, `{"type": "reset"}`); errs.CodeOf(err) != errs.Full || errs.CodeOf(m.CheckRoom(owner)) != errs.Full || do(t, s, "step").Warning != "" {
		t.Errorf("at the quota, a restart gives %v", err)
	}
	if _, err := try(temporary, `{"type": "set", "set": {"level": 0.1}}`); errs.CodeOf(err) != errs.Full || do(t, temporary, "step").Step != 1 || len(m.store.Entries()) != 1 {
		t.Errorf("at the quota, an edit of a temporary session gives %v", err)
	}
	_, _, err = s.Watch("")
	if _, _, second := s.Watch(""); err != nil || errs.CodeOf(second) != errs.Full {
		t.Errorf("two viewers get %v and %v", err, second)
	}
	if m.Rename(owner, store.Session, s.ID, strings.Repeat("é", maxNameLength)) != nil || m.Rename(owner, store.Session, s.ID, strings.Repeat("e", maxNameLength+1)) == nil {
		t.Error("the limit on names is elsewhere")
	}
}

func TestAFloodOfCommandsIsRefused(t *testing.T) {
	s := create(t, newHost(t, DefaultLimits), quick)
	s.limiter.SetLimit(1e-9)
	for n := range commandBurst + 1 {
		if _, err := try(s, `{"type": "fly"}`); (errs.CodeOf(err) == errs.Full) != (n == commandBurst) {
			t.Fatalf("command %d gives %v", n, err)
		}
	}
}

func TestWatchedSessionsGoFirstAndUnwatchedOnesYield(t *testing.T) {
	m := newHost(t, DefaultLimits)
	start := func(viewer string) *Session {
		s := create(t, m, `{"dataset": "spiral", "epochs": 100000}`)
		if viewer != "" {
			_, _, err := s.Watch(viewer)
			check(t, err)
		}
		do(t, s, `{"type": "pace", "pace": "full"}`)
		return s
	}
	sessions := []*Session{start("a guest"), start("")}
	for range 8 * runtime.GOMAXPROCS(0) {
		sessions = append(sessions, start(owner))
	}
	for _, s := range slices.Backward(sessions) {
		do(t, s, "play")
	}
	teacher, unwatched, student := sessions[0], sessions[1], sessions[2]
	views := 0
	await(student, func(state State) bool {
		if state.Busy {
			views++
		}
		return views > 10
	})
	if first, second, third := do(t, teacher, "pause").Step, do(t, student, "pause").Step, do(t, unwatched, "pause").Step; first < 2*second || second < 2*third {
		t.Errorf("they have taken %d, %d and %d steps", first, second, third)
	}
}

func TestImagesThatATemporarySessionUsesCannotBeDeleted(t *testing.T) {
	m := newHost(t, DefaultLimits)
	id := upload(t, m)
	e, err := m.Finder(owner).Parse([]byte(`{"dataset": "` + id + `"}`))
	check(t, err)
	s, err := m.Create(e, owner, true)
	check(t, err, m.Rename(owner, store.Upload, id, "Renamed"))
	if err := m.Delete(owner, store.Upload, id); errs.CodeOf(err) != errs.Invalid || s.Now().State(true).Data.Label != "Renamed" {
		t.Errorf("deleting gives %v, and they are called %q", err, s.Now().State(true).Data.Label)
	}
	check(t, m.Delete(owner, store.Session, s.ID), m.Delete(owner, store.Upload, id))
}

func TestAnswersStayWithTheirOwnQuestions(t *testing.T) {
	s := create(t, newHost(t, DefaultLimits), quick)
	do(t, s, openHomework(), `{"type": "answer", "answer": {"note": "first"}}`)
	state := do(t, s, strings.Replace(openHomework(), "One", "Another", 1))
	lessons := s.Now().Subject(true, false).Lessons()
	if state.Lesson.Answers[0].Note != "" || len(lessons) != 1 || lessons[0].Answers[0].Step.Title != "One" || lessons[0].Answers[0].Note != "first" {
		t.Errorf("the new lesson has %v, and the report %v", state.Lesson.Answers, lessons)
	}
}
