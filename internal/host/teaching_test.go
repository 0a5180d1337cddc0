package host

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/session"
)

func TestTheTimelineShowsWhatWasSeenThen(t *testing.T) {
	s := create(t, newHost(t, DefaultLimits), quick)
	query := figure.NewQuery("triples")
	do(t, s, "step", "step", "step")
	then := s.Now().Frame(query, "png").File
	end := finish(t, s)
	now := end.Frame(query, "png").File
	query.Step = 3
	if !bytes.Equal(end.Frame(query, "png").File, then) || bytes.Equal(now, then) {
		t.Error("step 3 of the timeline is not the picture that step 3 had")
	}
}

func TestTheTimelineIsBoundedAndDensestAtTheStart(t *testing.T) {
	s := create(t, newHost(t, DefaultLimits), `{"dataset": "fashion", "layers": [500], "train_size": 4, "holdout": 4, "epochs": 600, "batch": 4}`)
	marks := finish(t, s).State(true).Timeline
	last := len(marks) - 1
	if bytes := len(marks) * 4 * 784 * 500; bytes > timelineBytes || len(marks) < 8 || marks[0].Step != 0 || marks[last].Step < 400 ||
		4*marks[last/2].Step > marks[last].Step {
		t.Errorf("the marks are %v", marks)
	}
}

func TestALessonOpensPausedAndKeepsItsAnswers(t *testing.T) {
	s := create(t, newHost(t, DefaultLimits), `{"dataset": "spiral"}`)
	markdown, _ := json.Marshal("# Title\n## One\n~~~experiment\n" + quick + "\n~~~\n## Two\n## Three\n~~~experiment\n{\"dataset\": \"spiral\"}\n~~~")
	open := `{"type": "lesson", "name": "mine.md", "markdown": ` + string(markdown) + `}`
	if state := do(t, s, "play", open, `{"type": "answer", "step": 0, "answer": {"prediction": "less"}}`); state.Status != session.Paused || len(state.Runs) != 2 {
		t.Fatalf("the lesson opens %s with %d runs", state.Status, len(state.Runs))
	}
	finish(t, s)
	if state := do(t, s, `{"type": "answer", "step": 0, "answer": {"note": "more", "stage": 2}}`, `{"type": "goto", "step": 1}`); state.Status != session.Finished {
		t.Error("a step with no experiment of its own loses the training")
	}
	if !do(t, s, `{"type": "set", "set": {"level": 0.1}}`).Lesson.Altered {
		t.Error("an edit goes unnoticed")
	}
	if state := do(t, s, `{"type": "goto", "step": 2}`); state.Status != session.Paused || state.Step != 0 || state.Lesson.Altered {
		t.Errorf("the next experiment opens %s at step %d", state.Status, state.Step)
	}
	for text, want := range map[string]string{
		`{"type": "goto", "step": 3}`: `"step"`, `{"type": "lesson", "name": "other"}`: "no lesson named",
		`{"type": "lesson", "name": "bad.md", "markdown": "# T\n\n## S"}`:             "bad.md:3:",
		`{"type": "answer", "answer": {"note": "` + strings.Repeat("x", 8001) + `"}}`: `"answer"`,
	} {
		if _, err := try(s, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gives %v", text, err)
		}
	}
	if do(t, s, `{"type": "lesson"}`).Lesson != nil {
		t.Error("the lesson stays open")
	}
	if answer := do(t, s, open).Lesson.Answers[0]; answer != (session.Answer{Prediction: "less", Note: "more", Stage: 2}) {
		t.Errorf("the answer has become %+v", answer)
	}
}

func TestOneLessonPastTheLimitIsRefused(t *testing.T) {
	const maxLessons = 100
	s := create(t, newHost(t, DefaultLimits), `{"dataset": "spiral"}`)
	markdown, _ := json.Marshal("# Title\n## One\n~~~experiment\n{\"dataset\": \"spiral\"}\n~~~")
	for n := range maxLessons + 1 {
		if _, err := try(s, fmt.Sprintf(`{"type": "lesson", "name": "%d.md", "markdown": %s}`, n, markdown)); (err != nil) != (n == maxLessons) {
			t.Fatalf("lesson %d gives %v", n, err)
		}
	}
}
