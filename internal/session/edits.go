package session

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/train"
)

// reset starts again with the settings as they now are, but for a rate that was raised until it wrecked a run. An
// experiment that nobody has edited here is run again as it came, unless the command asks for the present.
func (s *Session) reset(c Command) (notice string, err error) {
	e, before := s.training.Experiment(), s.Present
	repeats := !before.Edited && string(c["present"]) != "true"
	if !repeats {
		e, notice, err = s.remedied(func(run train.Run, advice measure.Advice) config.Values {
			safe, lowers := advice.Set["rate"].(float64)
			toBlame := lowers && (advice.BlewUpAt > 0 || len(advice.Set) == 1)
			if toBlame && run.Next.Rate > safe && len(e.Values(run.Index, "rate", run.LastLearned)) > 1 {
				return config.Values{"rate": safe}
			}
			return nil
		})
	}
	if err == nil {
		err = s.restart(e)
	}
	if err != nil {
		return "", err
	}
	if s.Playing = false; repeats {
		s.Present.Lesson, s.Present.LessonStep = before.Lesson, before.LessonStep
	}
	return notice, nil
}

// remedy starts again as the advice on some runs says, or on all.
func (s *Session) remedy(c Command) (string, error) {
	var runs []int
	if raw, given := c["runs"]; given && json.Unmarshal(raw, &runs) != nil {
		return "", errs.New(errs.Invalid, `"runs" must be a list of the runs' numbers`)
	}
	e, notice, err := s.remedied(func(run train.Run, advice measure.Advice) config.Values {
		if runs != nil && !slices.Contains(runs, run.Index) {
			return nil
		}
		return advice.Set
	})
	if err == nil && notice == "" {
		err = errs.New(errs.Invalid, "no setting would mend these runs")
	}
	if err == nil {
		err = s.restart(e)
	}
	s.Playing = s.Playing || err == nil
	return notice, err
}

// remedied returns the present settings with a part of each run's advice followed, and says what that changed.
func (s *Session) remedied(follow func(train.Run, measure.Advice) config.Values) (e config.Experiment, notice string, err error) {
	scorer, sets := measure.Scorer{Snapshot: s.snapshot()}, map[int]config.Values{}
	for _, run := range scorer.Runs {
		if set := follow(run, scorer.Advise(run)); set != nil {
			sets[run.Index] = set
		}
	}
	lowerAlike(scorer.Snapshot, sets)
	e = scorer.Experiment.From(scorer.Step)
	for len(sets) > 0 && err == nil {
		runs := slices.Sorted(maps.Keys(sets))
		set := sets[runs[0]]
		runs = slices.DeleteFunc(runs, func(run int) bool { return !reflect.DeepEqual(sets[run], set) })
		maps.DeleteFunc(sets, func(run int, _ config.Values) bool { return slices.Contains(runs, run) })
		e, err = e.With(runs, set)
		whose := ""
		if len(runs) < len(scorer.Runs) {
			whose = fmt.Sprintf(" for “%s”", scorer.Runs[runs[0]].Name) + map[bool]string{true: " and those like it"}[len(runs) > 1]
		}
		notice += fmt.Sprintf(" Starting again with %s%s.", config.Describe(set), whose)
	}
	return e, notice[min(1, len(notice)):], errs.AsInvalid(err)
}

// lowerAlike takes a raised rate back for the runs that withstood it too, or they would no longer be comparable.
func lowerAlike(snapshot *train.Snapshot, sets map[int]config.Values) {
	rates := func(run int) []any { return snapshot.Experiment.Values(run, "rate", snapshot.Step) }
	for _, wrecked := range slices.Sorted(maps.Keys(sets)) {
		for run := range snapshot.Runs {
			if rate := sets[wrecked]["rate"]; rate != nil && sets[run]["rate"] == nil && len(rates(run)) > 1 && slices.Equal(rates(run), rates(wrecked)) {
				sets[run] = with(sets[run], "rate", rate)
			}
		}
	}
}

func (s *Session) set(c Command) (string, error) {
	e, members := s.training.Experiment(), maps.Clone(c)
	delete(members, "type")
	delete(members, "suit")
	edit, err := config.Finder(s.host.Find).ParseEdit(members, len(e.Runs))
	if err != nil {
		return "", errs.AsInvalid(err)
	}
	if suit, ok := c["suit"]; ok && json.Unmarshal(suit, &edit.Adjust) != nil {
		return "", errs.New(errs.Invalid, `"suit" must be true or false`)
	}
	outcome, err := e.Edit(s.steps(), edit)
	if err != nil {
		return "", errs.AsInvalid(err)
	} else if outcome.Restart {
		return outcome.Notice, s.restart(outcome.Experiment)
	} else if notice := s.whyRestart(edit, outcome.Experiment); notice != "" {
		return notice, s.restart(outcome.Experiment.From(s.steps()))
	}
	s.training.Follow(outcome.Experiment)
	_, renames := edit.Set["name"]
	s.Present.Edited = s.Present.Edited || !renames || len(edit.Set) > 1
	return outcome.Notice, nil
}

// whyRestart is for a live edit that no further step would act on.
func (s *Session) whyRestart(edit config.Edit, edited config.Experiment) string {
	if edit.Set["rate"] == nil && (edit.Run == nil || !edit.Adjust) {
		return ""
	}
	for _, run := range s.training.Snapshot().Runs {
		switch next := edited.SettingsAt(s.steps())[run.Index]; {
		case edit.Run != nil && *edit.Run != run.Index:
		case run.DivergedAt > 0 && edit.Set["rate"] != nil:
			return "A run had diverged, so training starts again at the new rate."
		case run.Stopped && edit.Run != nil && edit.Adjust && len(next.AsTrained(run.Settings).Differences(next)) > 0 && edit.Set["name"] == nil:
			return "That run had ended, so training starts again with its new setting."
		}
	}
	return ""
}

func (s *Session) load(c Command) (string, error) {
	e, err := config.Finder(s.host.Find).Parse(c["experiment"])
	if err != nil {
		return "", errs.AsInvalid(err)
	}
	return "", s.restart(e)
}

func (s *Session) loadPreset(c Command) (string, error) {
	preset := s.training.Experiment().Preset(c.Text("kind"))
	if preset.Kind != c.Text("kind") {
		return "", errs.New(errs.Invalid, "this data has no preset of the kind %.40q", c.Text("kind"))
	}
	return preset.Note, s.restart(preset.Experiment)
}

func replaceRuns(replace func(e config.Experiment, step, like int, setting string) (config.Outcome, error)) func(*Session, Command) (string, error) {
	return func(s *Session, c Command) (string, error) {
		like, err := c.index("run", len(s.training.Experiment().Runs))
		if err != nil {
			return "", err
		}
		outcome, err := replace(s.training.Experiment(), s.steps(), like, c.Text("setting"))
		if err != nil {
			return "", errs.AsInvalid(err)
		}
		return outcome.Notice, s.restart(outcome.Experiment)
	}
}

// remove drops a run, in a way that can be undone. The others keep their weights, their colours and their timeline.
func (s *Session) remove(c Command) (string, error) {
	e := s.training.Experiment()
	run, err := c.index("run", len(e.Runs))
	if err != nil {
		return "", err
	} else if len(e.Runs) == 1 || c["run"] == nil {
		return "", errs.New(errs.Invalid, `"run" must name one of several runs`)
	} else if err := s.host.Admit(); err != nil {
		return "", err
	}
	rest := s.training.Without(run)
	if rest == nil {
		return "The others had waited for that run, so they start again without it.", s.restart(e.From(s.steps()).Without(run))
	}
	s.leave()
	s.training = rest
	s.unsaved, s.Present.Timeline = s.Present.Checkpoint != "", s.Present.Timeline.until(s.steps())
	s.checkpoint()
	return "", nil
}
