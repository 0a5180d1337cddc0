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
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/train"
)

//go:embed script.py.tmpl
var scriptText string

var scriptTemplate = template.Must(template.New("script").Funcs(template.FuncMap{"python": python}).Parse(scriptText))

// script is what the template asks about the experiment, so as to write only the parts that it uses.
type script struct {
	config.Settings // the first run's at the end, which has the test noise that counts
	Runs            []train.Run
	plans           []config.Plan
}

func (s Subject) writeScript(w io.Writer) error {
	plans := s.Snapshot.Experiment.Plans()
	return scriptTemplate.Execute(w, script{plans[0].Last, s.Snapshot.Runs, plans})
}

// values lists what a setting is at any time in any run.
func (s script) values(name string) (values []string) {
	for _, plan := range s.plans {
		values = append(values, fmt.Sprint(plan.First.Value(name)))
		for _, change := range plan.Changes {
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

// Convolves reports whether any run has convolutions.
func (s script) Convolves() bool {
	return slices.ContainsFunc(s.Runs, func(run train.Run) bool { return run.Whole.Convolutional() })
}

// Corrupts reports whether training or the test uses a kind of noise.
func (s script) Corrupts(noise string) bool { return s.Ever("noise", noise) || s.TestNoise == noise }

// Reconstructs reports whether any run learns to, at any time.
func (s script) Reconstructs() bool { return s.Ever("labels", 0) || s.Uses("pretrain") }

// Centred counts the runs whose first layer learns from centred input.
func (s script) Centred() (count int) {
	for _, run := range s.Runs {
		if run.Whole.Centred() {
			count++
		}
	}
	return count
}

// Generates reports whether any run is made to draw new images. The others then do their best too.
func (s script) Generates() bool {
	return slices.ContainsFunc(s.Runs, func(run train.Run) bool { return run.Sampler() == train.Diffusion || run.Sampler() == train.Prior })
}

var samplerNames = map[train.Sampler]string{train.Diffusion: "diffusion", train.Prior: "prior", train.Fitted: "fitted"}

// SeenLabels writes the labels of the classes that are trained on.
func (s script) SeenLabels() string {
	var labels []int
	for label := range s.Source().Classes {
		if s.Seen()[label] {
			labels = append(labels, label)
		}
	}
	return python(labels)
}

// Changes reports whether the script has live changes to make.
func (s script) Changes() bool {
	return slices.ContainsFunc(s.plans, func(it config.Plan) bool { return s.changes(it) != "{}" })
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
		"name": true, "colour": true, "l1": !s.Uses("l1"), "topk": !s.Uses("topk"), "beta": !s.Uses("beta"), "rho": !s.Uses("beta"), "decay": !s.Uses("decay"), "pretrain": !s.Uses("pretrain"),
		"labels": !s.Uses("labels"), "schedule": !s.Ever("schedule", "cosine"), "target": !s.Ever("target", "input") && !s.Ever("target", "twin"), "vary": !s.Ever("vary", true),
		"conv": !s.Convolves(), "strides": !s.Convolves(), "skips": !s.Ever("skips", true), "told": !s.Ever("told", true), "variational": !s.Uses("variational"),
		"loss": !s.Ever("loss", "cross-entropy"), "tied": !s.Ever("tied", true) || !s.Ever("tied", false),
	}
	types := map[config.Kind]string{
		config.OneOf: "str", config.Switch: "bool", config.Number: "float", config.Whole: "int", config.Widths: "tuple",
	}
	for _, setting := range config.Declared {
		if (setting.PerRun || setting.Name == "epochs") && !unused[setting.Name] {
			fields = append(fields, field{setting.Name, types[setting.Kind], s.plans[0].First.Value(setting.Name)})
		}
	}
	return fields
}

// Arguments lists what sets a run apart from the first.
func (s script) Arguments(run train.Run) string {
	plan, arguments := s.plans[run.Index], []string{python(run.Name)}
	for _, f := range s.Fields() {
		if value := python(plan.First.Value(f.Name)); value != python(f.Default) {
			arguments = append(arguments, f.Name+"="+value)
		}
	}
	if run.Whole.Centred() && s.Centred() < len(s.Runs) {
		arguments = append(arguments, "centred=True")
	}
	if s.Generates() && canSample(run) {
		arguments = append(arguments, "sampler="+python(samplerNames[run.Sampler()]))
	}
	if s.Changes() {
		arguments = append(arguments, "changes="+s.changes(plan))
	}
	return strings.Join(arguments, ", ")
}

// changes writes a run's live changes as a dict by step.
func (s script) changes(plan config.Plan) string {
	fields, lines := s.Fields(), ""
	for _, change := range plan.Changes {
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
