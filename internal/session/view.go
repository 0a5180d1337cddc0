package session

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/train"
)

// View is a session at one time. It never changes.
type View struct {
	State    State
	Snapshot *train.Snapshot
	Lesson   *lesson.Lesson // nil if none is open

	parts     *parts
	timeline  timeline
	progress  progress
	showsStep bool
}

// View returns the session as it is now.
func (s *Session) View() *View {
	snapshot := s.snapshot()
	return &View{s.state(snapshot), snapshot, s.lesson, s.parts, s.Present.Timeline, s.Progress, s.showsStep()}
}

// MarkAt returns what a figure at a step shows: the last mark of the timeline at or before it. There is none for
// figure.Now, or for a step that is not yet past.
func (v *View) MarkAt(step int) (mark Mark, past bool) {
	if step == figure.Now || step >= v.Snapshot.Step {
		return mark, false
	}
	marks := v.timeline.until(step)
	return marks[len(marks)-1].Mark, true
}

// Recall returns the snapshot of a mark.
func (v *View) Recall(mark Mark) (*train.Snapshot, error) {
	marks := v.timeline.until(mark.Step)
	part := marks[len(marks)-1].Part
	if part == "" {
		return v.Snapshot.Beginning(), nil
	}
	file, err := v.parts.get(part)
	if err == nil {
		var then *train.Snapshot
		if then, err = v.Snapshot.Earlier(file); err == nil {
			return then, nil
		}
	}
	return nil, errs.New(errs.NotFound, "this time on the timeline cannot be read: %v", err)
}

// Subject is what the view's exports are made from. Answers to lessons are the owner's alone.
func (v *View) Subject(forOwner, baselines bool) export.Subject {
	subject := export.Subject{Snapshot: v.Snapshot, Timeline: v.earlier(), Baselines: baselines}
	if forOwner {
		subject.Lessons = v.answered
	}
	return subject
}

// earlier leaves out any mark that training has dropped meanwhile.
func (v *View) earlier() iter.Seq[*train.Snapshot] {
	return func(yield func(*train.Snapshot) bool) {
		for _, mark := range v.timeline {
			if mark.Step >= v.Snapshot.Step {
				return
			} else if then, err := v.Recall(mark.Mark); err == nil && !yield(then) {
				return
			}
		}
	}
}

func (v *View) answered() (all []export.Answered) {
	for _, name := range slices.Sorted(maps.Keys(v.progress.Taken)) {
		t := v.progress.Taken[name]
		l, err := v.parts.lesson(name, t)
		if err != nil || !slices.ContainsFunc(t.Answers, func(a Answer) bool { return a != Answer{} }) {
			continue
		}
		answered := export.Answered{Title: l.Title}
		if strings.HasSuffix(name, t.suffix()) {
			answered.Title += " (an earlier try)"
		}
		for i, step := range l.Steps {
			answer := export.Answer{Step: step, Prediction: t.Answers[i].Prediction, Note: t.Answers[i].Note}
			if v.showsStep && name == v.progress.Open && i == v.progress.Step {
				answer.Seen, _ = export.Capture(v.Snapshot, step.View) // the answers are worth having without
			} else if t.Seen[i] != "" && v.parts.getJSON(t.Seen[i], &answer.Seen) != nil {
				answer.Seen = nil
			}
			answered.Answers = append(answered.Answers, answer)
		}
		all = append(all, answered)
	}
	return all
}
