package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Compared names the settings in which the runs differ once some steps have been taken.
func (e Experiment) Compared(step int) []string {
	runs, names := e.SettingsAt(step), []string{}
	for _, setting := range Declared {
		differs := func(s Settings) bool { return !reflect.DeepEqual(s.Value(setting.Name), runs[0].Value(setting.Name)) }
		if e.comparable(setting) && slices.ContainsFunc(runs, differs) {
			names = append(names, setting.Name)
		}
	}
	return names
}

// comparable leaves out what only labels a run, and a code or strides that only follow other settings.
func (e Experiment) comparable(s Setting) bool {
	given := slices.ContainsFunc(e.Runs, func(overrides Values) bool { return overrides[s.Name] != nil })
	return s.PerRun && s.Group != "run" && (s.Name != "code" && s.Name != "strides" || given)
}

func (e Experiment) varied(name string) (Setting, error) {
	setting, _ := declared(name)
	if !setting.PerRun || setting.Group == "run" || slices.Contains(Irrelevant(e.source), name) {
		return setting, fmt.Errorf(`"setting" must be one that runs can differ in with this data, not %.40q`, name)
	}
	return setting, nil
}

// Compare replaces the runs with a few that differ in one setting. They are otherwise like the given run or, if the
// setting has no effect on that, like one on which it has. What alone set the runs apart is dropped, but for their form.
func (e Experiment) Compare(step, like int, name string) (Outcome, error) {
	setting, err := e.varied(name)
	if err != nil {
		return Outcome{}, err
	}
	runs, compared := e.SettingsAt(step), e.Compared(step)
	for i, s := range runs {
		if runs[like].prerequisite(name) != nil && (s.prerequisite(name) == nil || s.Reconstructs() && !runs[like].Reconstructs()) {
			like = i
		}
	}
	now, kept := e.folded(step), Values{}
	for own, value := range now.Runs[like] {
		if slices.Contains(ofForm, own) || !slices.Equal(compared, []string{own}) {
			kept[own] = value
		}
	}
	kept["name"], kept["colour"] = nil, nil
	if name == "hidden" && runs[like].depth() == 1 { // where the code is the only hidden layer
		kept["code"] = nil
	}
	now.Runs = []Values{{}}
	now = now.with(nil, kept).keeping(runs[like:], Values{"code": nil})
	edit := Edit{Set: Values{}, Adjust: true}
	for _, value := range setting.contrast(runs[like]) {
		edit.Runs = append(edit.Runs, Values{name: value})
	}
	if name == "conv" {
		edit.Runs = kindsLike(runs[like])
		now = now.with(nil, Values{"conv": []int{}, "strides": nil, "skips": false, "layers": edit.Runs[0]["layers"]})
	}
	outcome, err := now.Edit(0, edit)
	if len(compared) > 1 {
		outcome.Notice = strings.TrimSpace(fmt.Sprintf("The runs are otherwise like “%s”. %s", e.From(step).Names(0, make([]int, len(runs)))[like], outcome.Notice))
	}
	return outcome, err
}

// Add appends a run like the given one, but for a value of one setting that no run has.
func (e Experiment) Add(step, like int, name string) (Outcome, error) {
	setting, err := e.varied(name)
	if err != nil {
		return Outcome{}, err
	} else if len(e.Runs) == MaxRuns {
		return Outcome{}, fmt.Errorf("an experiment may have %d runs at most", MaxRuns)
	}
	runs, overrides := e.SettingsAt(step), e.folded(step).Runs
	offered := setting.offered(runs[like])
	unused := slices.IndexFunc(offered, func(value any) bool {
		return !slices.ContainsFunc(runs, func(s Settings) bool { return reflect.DeepEqual(s.Value(name), value) })
	})
	added := maps.Clone(overrides[like])
	added[name], added["name"] = offered[max(0, unused)], nil
	if name == "conv" {
		maps.Copy(added, missingKind(runs, runs[like]))
	}
	delete(added, "colour")
	return e.Edit(step, Edit{Set: Values{}, Runs: append(slices.Clip(overrides), added), Adjust: true})
}

// contrast lists the values to compare first.
func (s Setting) contrast(like Settings) (values []any) {
	if count := cmp.Or(len(like.Conv), len(usualConv)); s.Name == "strides" {
		return []any{stridesFor(count, []int{1}), stridesFor(count, nil)}
	}
	if s.Contrast != nil {
		return s.typed(s.Contrast)
	}
	for _, choice := range s.Choices {
		values = append(values, choice.Value)
	}
	return values
}

// offered lists the values for one more run, the likeliest first.
func (s Setting) offered(like Settings) (values []any) {
	if s.Name == "layers" {
		for _, code := range []int{2, 8, 32, 128, 16, 64, 4, 256} {
			values = append(values, append(slices.Clone(like.Layers[:max(0, len(like.Layers)-1)]), code))
		}
		return values
	}
	values = s.contrast(like)
	for _, choice := range s.Choices {
		values = append(values, choice.Value)
	}
	for _, stop := range s.Stops {
		values = append(values, s.typed([]any{stop})...)
	}
	return values
}

// typed gives values the Go type of the setting's kind.
func (s Setting) typed(values []any) (typed []any) {
	for _, value := range values {
		text, _ := json.Marshal(value) // they are the declarations' own
		parsed, _ := s.parse(text)
		typed = append(typed, parsed)
	}
	return typed
}

// Without returns the experiment less one run. The others keep their colours and their changes.
func (e Experiment) Without(run int) Experiment {
	before, changes := slices.Delete(e.initial(), run, run+1), []Change{}
	e = e.with(nil, nil) // a copy
	e.Runs = slices.Delete(e.Runs, run, run+1)
	for i, s := range before {
		if e.initial()[i].Colour != s.Colour {
			e.Runs[i]["colour"] = s.Colour
		}
	}
	for _, change := range e.Changes {
		if change.Run != nil && *change.Run == run {
			continue
		} else if change.Run != nil && *change.Run > run {
			change.Run = new(*change.Run - 1)
		}
		changes = append(changes, change)
	}
	e.Changes = changes
	return e.onImagesOf(before[0])
}

// onImagesOf writes down an unset "contrast" that would move, now that the runs that it followed are gone.
func (e Experiment) onImagesOf(s Settings) Experiment {
	if e.initial()[0].Contrast == s.Contrast {
		return e
	}
	return e.with(nil, Values{"contrast": s.Contrast})
}

// assignColours gives the first free colour to each run that asks for none, or for one that is taken.
func assignColours(runs []Settings) {
	owners := map[int]int{}
	for i, s := range slices.Backward(runs) {
		owners[s.Colour] = i
	}
	delete(owners, 0)
	for i := range runs {
		if owner, ok := owners[runs[i].Colour]; ok && owner == i {
			continue
		}
		for runs[i].Colour = 1; ; runs[i].Colour++ {
			if _, taken := owners[runs[i].Colour]; !taken {
				break
			}
		}
		owners[runs[i].Colour] = i
	}
}

// Alone returns the experiment of one run whose weights were saved at a step, when it had taken so many of its own.
// It starts with the settings that made them, and changes there to those that were waiting for the next step.
func (e Experiment) Alone(run, step, taken int) Experiment {
	alone, present := e.folded(step).with(nil, Values{"repeats": 1}), e.SettingsAt(step)[run]
	alone.Runs = alone.Runs[run:][:1]
	trained := present.AsTrained(e.TrainedWith(run, max(0, min(step, taken)-1)))
	if waiting := trained.Differences(present); len(waiting) > 0 && taken > 0 {
		alone = alone.with(new(0), present.Differences(trained)).keeping([]Settings{present}, nil)
		alone.Changes = []Change{{Step: taken, Set: waiting}}
	}
	return alone.onImagesOf(present)
}
