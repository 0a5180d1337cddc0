package host

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/store"
)

// finished leaves a trained session of a visitor's in the store.
func finished(t *testing.T, m *Host, visitor string) (*View, error) {
	s, err := m.Create(parse(t, quick), visitor, false)
	if err != nil {
		return nil, err
	}
	defer s.Release()
	for _, kind := range []string{`"pace", "pace": "full"`, `"play"`} {
		command, _ := session.ParseCommand([]byte(`{"type": ` + kind + `}`))
		_, err := s.Do(visitor, command)
		check(t, err)
	}
	end := await(s, func(state State) bool { return state.Status == session.Finished })
	s.visit(func() { s.save(true) })
	return end, nil
}

func TestNearTheQuotaTheLongestUnusedSessionsAreThinnedBeforeAnyoneIsRefused(t *testing.T) {
	m := newHost(t, DefaultLimits)
	first, _ := finished(t, m, "first")
	m.limits.Disk = 6 * m.store.Bytes()
	for n := 1; ; n++ {
		last, err := finished(t, m, fmt.Sprint(n))
		if err != nil {
			if errs.CodeOf(err) != errs.Full || n < 12 || slices.ContainsFunc(m.store.Entries(), func(e store.Entry) bool { return !e.Thinned }) {
				t.Errorf("session %d is refused: %v", n, err)
			}
			break
		}
		oldest, _ := m.store.Entry(first.State(true).ID)
		if newest, _ := m.store.Entry(last.State(true).ID); newest.Thinned || n == 3 && oldest.Thinned || n == 7 && !oldest.Thinned {
			t.Fatalf("with %d sessions, the oldest is %+v and the newest %+v", n+1, oldest, newest)
		}
	}
	if again := use(t, m, first.State(true).ID).Now(); !sameWeights(again, first) || again.State(true).Thinned == "" {
		t.Error("the first has lost its weights, or does not say that it was thinned")
	}
}

func TestOneVisitorCannotTakeTheWholeDisk(t *testing.T) {
	m := newHost(t, DefaultLimits)
	_, _ = finished(t, m, "greedy")
	m.limits.Disk = 6 * m.store.Bytes()
	var err error
	for err == nil {
		_, err = finished(t, m, "greedy")
	}
	if _, other := finished(t, m, "another"); !strings.Contains(err.Error(), "your share") || other != nil {
		t.Errorf("the one gets %v, and the other %v", err, other)
	}
}

func TestLargeSessionsLeaveSeatsForTheOthers(t *testing.T) {
	const wide = `{"dataset": "photos", "patch": 4, "train_size": 640, "holdout": 100, "epochs": 9999, "layers": [1300, 1300]}`
	limits := DefaultLimits
	limits.Memory = int(2.5 * float64(needsOf(parse(t, wide)).training) / sessionShare)
	m := newHost(t, limits)
	first := create(t, m, wide)
	do(t, first, "step")
	before, second := first.Now(), create(t, m, wide)
	do(t, second, "play")
	if _, err := try(first, `{"type": "step"}`); errs.CodeOf(err) != errs.Full {
		t.Errorf("a second large training gives %v", err)
	}
	do(t, second, "pause")
	var seats []*Session
	for s, err := m.Create(parse(t, quick), "", true); err == nil; s, err = m.Create(parse(t, quick), "", true) {
		seats = append(seats, s)
	}
	if all := m.sessionBytes() / float64(needsOf(parse(t, quick)).training); float64(len(seats)) < 0.75*all {
		t.Errorf("beside two that are paused, there are %d seats of %.0f", len(seats), all)
	}
	for _, s := range seats {
		s.Release()
		s.leave()
	}
	if do(t, first, "keep"); !sameWeights(first.Now(), before) || do(t, first, "step").Step != 2 {
		t.Error("the large one does not carry on")
	}
}

func TestALargeSessionGivesWayOnceASmallOneHasBeenRefused(t *testing.T) {
	const wide = `{"dataset": "photos", "patch": 4, "train_size": 640, "holdout": 100, "epochs": 9999, "layers": [1300, 1300]}`
	limits := DefaultLimits
	limits.Memory = int(2 * float64(needsOf(parse(t, wide)).training) / sessionShare)
	m := newHost(t, limits)
	large := create(t, m, wide)
	do(t, large, "play")
	for err := error(nil); err == nil; {
		_, err = m.Create(parse(t, quick), "", true)
	}
	do(t, large, "pause")
	if _, err := try(large, `{"type": "step"}`); errs.CodeOf(err) != errs.Full {
		t.Errorf("its next step gives %v", err)
	}
	create(t, m, quick)
}

func TestASmallExportDoesNotWaitForALargeOne(t *testing.T) {
	view, began, release := create(t, newHost(t, DefaultLimits), quick).Now(), make(chan bool), make(chan bool)
	defer close(release)
	go view.Export(t.Context(), export.File{Bytes: 1 << 30, Write: func(io.Writer) error { //nolint:errcheck // it only holds its place
		began <- true
		<-release
		return nil
	}}, io.Discard)
	<-began
	for _, file := range export.Files(view.Subject(true, false)) {
		check(t, view.Export(t.Context(), file, io.Discard))
	}
}
