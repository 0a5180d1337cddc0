package export

import (
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/experiment"
)

//go:embed script.py.tmpl
var scriptText string

var scriptTemplate = template.Must(template.New("script").Funcs(template.FuncMap{"python": python}).Parse(scriptText))

// script is what the template asks about the experiment, so as to write only the parts that it uses.
type script struct {
	experiment.Settings // the first run's at the end, which has the test noise that counts
	Runs                []experiment.Run
	Centred             bool
	itineraries         []experiment.Itinerary
}

func (s Subject) writeScript(w io.Writer) error {
	itineraries := s.Snapshot.Experiment.Itineraries()
	return scriptTemplate.Execute(w, script{itineraries[0].Last, s.Snapshot.Runs, ae.NeedsCentring(s.Snapshot.Data.Mean), itineraries})
}

// values lists what a setting is at any time in any run.
func (s script) values(name string) (values []string) {
	for _, itinerary := range s.itineraries {
		values = append(values, fmt.Sprint(itinerary.First.Value(name)))
		for _, change := range itinerary.Changes {
			if value, ok := change.Set[name]; ok {
				values = append(values, fmt.Sprint(value))
			}
		}
	}
	return values
}

// Ever reports whether a setting has a value at any time in any run.
func (s script) Ever(name string, value any) bool {
	return slices.Contains(s.values(name), fmt.Sprint(value))
}

// Uses reports whether a setting is ever other than 0.
func (s script) Uses(name string) bool {
	return slices.ContainsFunc(s.values(name), func(value string) bool { return value != "0" })
}

// Corrupts reports whether training or the test uses a kind of noise.
func (s script) Corrupts(noise string) bool { return s.Ever("noise", noise) || s.TestNoise == noise }

// Reconstructs reports whether any run learns to, at any time.
func (s script) Reconstructs() bool { return s.Ever("labels", 0) || s.Uses("pretrain") }

// Changes reports whether the script has live changes to make.
func (s script) Changes() bool {
	return slices.ContainsFunc(s.itineraries, func(it experiment.Itinerary) bool { return s.changes(it) != "{}" })
}

// Activations writes a dict of them all, so that a student can try another.
func (script) Activations() string {
	var members []string
	for _, f := range ae.Activations {
		members = append(members, python(f.Name)+": "+spellings[f.Name].torch)
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// field is a member of the script's class Run.
type field struct {
	Name, Type string
	Default    any
}

// Fields lists the settings that the script reads, with the first run's values.
func (s script) Fields() (fields []field) {
	unused := map[string]bool{
		"name": true, "beta": !s.Uses("beta"), "rho": !s.Uses("beta"), "decay": !s.Uses("decay"), "pretrain": !s.Uses("pretrain"),
		"labels": !s.Uses("labels"), "schedule": !s.Ever("schedule", "cosine"), "target": !s.Ever("target", "input"),
		"loss": !s.Ever("loss", "cross-entropy"), "tied": !s.Ever("tied", true) || !s.Ever("tied", false),
	}
	types := map[experiment.Kind]string{
		experiment.OneOf: "str", experiment.Switch: "bool", experiment.Number: "float", experiment.Whole: "int", experiment.Widths: "tuple",
	}
	for _, setting := range experiment.Declared {
		if (setting.PerRun || setting.Name == "epochs") && !unused[setting.Name] {
			fields = append(fields, field{setting.Name, types[setting.Kind], s.itineraries[0].First.Value(setting.Name)})
		}
	}
	return fields
}

// Arguments lists what sets a run apart from the first.
func (s script) Arguments(run experiment.Run) string {
	itinerary, arguments := s.itineraries[run.Index], []string{python(run.Name)}
	for _, f := range s.Fields() {
		if value := python(itinerary.First.Value(f.Name)); value != python(f.Default) {
			arguments = append(arguments, f.Name+"="+value)
		}
	}
	if s.Changes() {
		arguments = append(arguments, "changes="+s.changes(itinerary))
	}
	return strings.Join(arguments, ", ")
}

// changes writes a run's live changes as a dict by step.
func (s script) changes(itinerary experiment.Itinerary) string {
	fields, lines := s.Fields(), ""
	for _, change := range itinerary.Changes {
		var set []string
		for _, f := range fields {
			if value, ok := change.Set[f.Name]; ok {
				set = append(set, python(f.Name)+": "+python(value))
			}
		}
		if len(set) > 0 {
			lines += fmt.Sprintf("        %d: {%s},\n", change.Step, strings.Join(set, ", "))
		}
	}
	if lines == "" {
		return "{}"
	}
	return "{\n" + lines + "    }"
}

// python writes a setting's value as a literal. Go's escapes in a string all mean the same in Python.
func python(value any) string {
	switch value := value.(type) {
	case string:
		return strconv.Quote(value)
	case bool:
		return map[bool]string{false: "False", true: "True"}[value]
	case []int:
		if len(value) == 1 {
			return fmt.Sprintf("(%d,)", value[0])
		}
		return "(" + joined(value, ", ") + ")"
	}
	return fmt.Sprint(value)
}

func joined(numbers []int, separator string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", separator)
}
