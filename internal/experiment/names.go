package experiment

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// apart lists a few settings in which the runs differ: enough to tell them all apart, and up to three.
func (e Experiment) apart(runs []Settings) []string {
	var telling, others []string
	keys, kinds := make([]string, len(runs)), 1
	for _, setting := range Declared {
		name := setting.Name
		differs := slices.ContainsFunc(runs, func(s Settings) bool { return !reflect.DeepEqual(s.get(name), runs[0].get(name)) })
		given := slices.ContainsFunc(e.Runs, func(overrides Values) bool { return overrides[name] != nil })
		if !differs || name == "name" || name == "code" && !given {
			continue
		}
		for i := range runs {
			keys[i] += fmt.Sprintln(runs[i].get(name))
		}
		if now := len(slices.Compact(slices.Sorted(slices.Values(keys)))); now > kinds {
			telling, kinds = append(telling, name), now
		} else {
			others = append(others, name)
		}
	}
	if len(telling) == 0 {
		return []string{"layers"}
	}
	return append(telling, others[:max(0, min(len(others), 3-len(telling)))]...)
}

// names calls each run by its own name, or else by the settings that set it apart.
func (e Experiment) names(runs []Settings) []string {
	apart := e.apart(runs)
	names, seen := make([]string, len(runs)), map[string]int{}
	for i, s := range runs {
		names[i] = s.Name
		if s.Name == "" {
			var parts []string
			for _, name := range apart {
				if name != "level" || s.Noise != "none" || len(apart) == 1 {
					parts = append(parts, phrase(name, s.get(name)))
				}
			}
			names[i] = strings.Join(parts, ", ")
		}
		seen[names[i]]++
		if seen[names[i]] > 1 {
			names[i] += fmt.Sprintf(" (%d)", seen[names[i]])
		}
	}
	return names
}

// Describe puts some settings into a few words.
func Describe(values Values) string {
	var parts []string
	for _, setting := range Declared {
		if value, ok := values[setting.Name]; ok {
			parts = append(parts, phrase(setting.Name, value))
		}
	}
	return strings.Join(parts, ", ")
}

// phrases words the settings whose name and value would read badly.
var phrases = map[string]string{
	"hidden": "%s", "tied": "%s", "loss": "%s", "optimizer": "%s", "noise": "%s noise", "code": "%s code",
	"output": "%s output", "schedule": "%s rate", "target": "to %s", "rho": "ρ %s", "beta": "β %s", "decay": "λ %s",
	"labels": "%s labels", "epochs": "%s epochs", "test_noise": "test noise %s", "test_level": "test level %s",
	"train_size": "%s training images",
}

func phrase(name string, value any) string {
	setting, _ := declared(name)
	text := fmt.Sprint(value)
	switch value := value.(type) {
	case nil:
		text = setting.Unset
	case float64:
		text = plain(value)
	case []int:
		if len(value) == 1 {
			return fmt.Sprint("code ", value[0])
		}
		return strings.ReplaceAll(strings.Trim(text, "[]"), " ", "-")
	}
	if i := slices.IndexFunc(setting.Choices, func(c Choice) bool { return c.Value == value }); i >= 0 {
		text = setting.Choices[i].Label
	}
	if name == "noise" && value == "none" {
		text = "no"
	}
	if format, ok := phrases[name]; ok {
		return fmt.Sprintf(format, text)
	}
	return name + " " + text
}
