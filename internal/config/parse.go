package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"autoencoder-playground/internal/bom"
	"autoencoder-playground/internal/dataset"
)

// Finder returns the data set of a name that is not built in or, if there is none of that name, one with the digest,
// which may be empty. A nil Finder knows none.
type Finder func(name, digest string) (*dataset.Source, error)

// BuiltInNames lists the built-in data sets, for a message.
func BuiltInNames() string { return strings.Join(sortedNames(sources.named), ", ") }

func (find Finder) source(name, digest string) (*dataset.Source, error) {
	if builtIn := sources.named[name]; builtIn != nil {
		return builtIn, nil
	}
	if find == nil {
		return nil, fmt.Errorf(`"dataset" must be one of %s here, not %.40q`, BuiltInNames(), name)
	}
	source, err := find(name, digest)
	if err != nil {
		return nil, fmt.Errorf(`"dataset": %w`, err)
	}
	return source, nil
}

// Read reads an experiment file, however its editor encoded it, and checks it.
func (find Finder) Read(file io.Reader) (Experiment, error) {
	text, err := io.ReadAll(io.LimitReader(bom.NewReader(file), MaxBytes+1))
	if err != nil {
		return Experiment{}, err
	}
	return find.Parse(text)
}

// Parse reads an experiment on built-in data.
func Parse(text []byte) (Experiment, error) { return Finder(nil).Parse(text) }

// Parse reads an experiment and checks it. An error names the setting that is wrong.
func (find Finder) Parse(text []byte) (Experiment, error) {
	members, err := Members(text, "an experiment")
	if err != nil {
		return Experiment{}, err
	}
	e := Default()
	if raw, ok := take(members, "runs"); ok {
		if e.Runs, err = parseRuns(raw); err != nil {
			return Experiment{}, err
		}
	}
	if raw, ok := take(members, "changes"); ok {
		if e.Changes, err = parseChanges(raw, len(e.Runs)); err != nil {
			return Experiment{}, err
		}
	}
	var digest string
	if raw, ok := take(members, "digest"); ok && json.Unmarshal(raw, &digest) != nil {
		return Experiment{}, fmt.Errorf(`"digest" must be the text that the playground wrote, not %s`, excerpt(raw))
	}
	top, err := parseValues(members, false)
	if err != nil {
		return Experiment{}, err
	}
	e.Top = Experiment{Top: e.Top}.with(nil, top).Top
	if e.source, err = find.source(e.Top["dataset"].(string), digest); err != nil {
		return Experiment{}, err
	}
	e.Top["dataset"] = e.source.Name
	return e, e.check()
}

func parseValues(members map[string]json.RawMessage, forOneRun bool) (Values, error) {
	values := Values{}
	for _, name := range sortedNames(members) {
		setting, ok := declared(name)
		if !ok {
			return nil, fmt.Errorf("there is no setting %.40q%s", name, suggestion(name))
		}
		if forOneRun && !setting.PerRun {
			return nil, fmt.Errorf("%q is the same for every run, so it belongs at the top level", name)
		}
		if values[name], ok = setting.parse(members[name]); !ok {
			return nil, fmt.Errorf("%q must be %s, not %s", name, setting.Allowed(), excerpt(members[name]))
		}
	}
	return values, nil
}

// suggestion offers a setting whose name is part of the unknown one, or the other way round.
func suggestion(unknown string) string {
	unknown = strings.ToLower(unknown)
	for _, s := range slices.Backward(Declared) {
		if unknown == s.Name || unknown+"s" == s.Name || strings.HasSuffix(unknown, "_"+s.Name) || strings.HasPrefix(unknown, s.Name+"_") {
			return fmt.Sprintf("; did you mean %q?", s.Name)
		}
	}
	return ""
}

func parseRuns(raw json.RawMessage) ([]Values, error) {
	return parseList(raw, "runs", 1, MaxRuns, func(members map[string]json.RawMessage) (Values, error) {
		return parseValues(members, true)
	})
}

func parseChanges(raw json.RawMessage, runs int) ([]Change, error) {
	changes, err := parseList(raw, "changes", 0, MaxChanges, func(members map[string]json.RawMessage) (Change, error) {
		return parseChange(members, runs)
	})
	slices.SortStableFunc(changes, func(a, b Change) int { return a.Step - b.Step })
	return changes, err
}

func parseChange(members map[string]json.RawMessage, runs int) (change Change, err error) {
	raw, _ := take(members, "step")
	if change.Step, err = parseWhole(raw, "step", 1e15); err != nil {
		return change, err
	}
	edit, err := Finder(nil).ParseEdit(members, runs)
	if err != nil {
		return change, err
	}
	if edit.Runs != nil {
		return change, errors.New(`"runs" cannot change during training`)
	}
	for _, name := range sortedNames(edit.Set) {
		setting, _ := declared(name)
		if !setting.Live {
			return change, fmt.Errorf("%q cannot change during training", name)
		}
		if edit.Set[name] == nil && setting.Kind != Text {
			return change, fmt.Errorf("%q must be %s, not null", name, setting.Allowed())
		}
	}
	return Change{change.Step, edit.Run, edit.Set}, nil
}

// ParseEdit reads the members "set" and, if it is for one of the given number of runs, "run".
func (find Finder) ParseEdit(members map[string]json.RawMessage, runs int) (edit Edit, err error) {
	if raw, ok := take(members, "run"); ok {
		run, err := parseWhole(raw, "run", float64(runs-1))
		if err != nil {
			return edit, err
		}
		edit.Run = &run
	}
	raw, _ := take(members, "set")
	if len(members) > 0 {
		return edit, fmt.Errorf(`%.40q is not known here; settings go inside "set"`, sortedNames(members)[0])
	}
	if members, err = Members(raw, `"set"`); err != nil {
		return edit, err
	}
	if raw, ok := take(members, "runs"); ok {
		if edit.Run != nil {
			return edit, errors.New(`"runs" cannot be set for one run`)
		}
		if edit.Runs, err = parseRuns(raw); err != nil {
			return edit, err
		}
	}
	edit.Set, err = parseValues(members, edit.Run != nil)
	if name, ok := edit.Set["dataset"].(string); ok {
		edit.source, err = find.source(name, "")
	}
	return edit, err
}

func parseWhole(raw json.RawMessage, name string, largest float64) (int, error) {
	rule := Setting{Kind: Whole, Max: largest}
	value, ok := rule.parse(raw)
	if !ok {
		return 0, fmt.Errorf("%q must be %s", name, rule.Allowed())
	}
	return value.(int), nil
}

// UsualOptions is how images are prepared by default.
func UsualOptions() dataset.Options { return Default().initial()[0].allOptions() }

// ParseOptions reads the settings that say how images are prepared.
func ParseOptions(members map[string]json.RawMessage) (dataset.Options, error) {
	values, err := parseValues(members, false)
	s := Default().with(nil, values).initial()[0]
	if s.Patch > dataset.MaxNormalised {
		s.Contrast = "kept"
	}
	return s.allOptions(), err
}
