package lesson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"

	"autoencoder-playground/internal/bom"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/figure"
)

var (
	errHeading = errors.New(`after the title, a heading is a step's "## Name", or "### Predict" or "### Why" inside one`)
	errAnswer  = errors.New(`each answer starts with "- [ ]", or with "- [x]" if it is right`)
)

// reader goes through a lesson's blocks in order.
type reader struct {
	source
	lesson   Lesson
	prose    *HTML // where text goes now
	written  map[*HTML]*strings.Builder
	at       int // the line to blame for an error
	stepLine int
	viewLine int
	blocks   []string // the kinds of block that this step has had
}

// Parse reads a lesson, and refuses one that would not show as it was meant. An error starts with the file's
// name and the line.
func Parse(file string, content []byte) (*Lesson, error) { return parse(file, content, true) }

// Reread reads a lesson that a session has stored, without proofreading it. Answers are kept by their step's
// index, so text that was once accepted must always give the same steps.
func Reread(file string, content []byte) (*Lesson, error) { return parse(file, content, false) }

func parse(file string, content []byte, strict bool) (*Lesson, error) {
	if len(content) > MaxBytes {
		return nil, fmt.Errorf("%s: a lesson may be %d KB at most", file, MaxBytes>>10)
	}
	content, err := io.ReadAll(bom.NewReader(bytes.NewReader(content)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	document := markdown.Parse(content)
	if strict {
		if line, err := proofread(content, document); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, line, err)
		}
	}
	r := &reader{source: content, lesson: Lesson{Name: strings.TrimSuffix(path.Base(file), path.Ext(file)), Source: content}, at: 1}
	r.prose, r.written = &r.lesson.Intro, map[*HTML]*strings.Builder{}
	if err := r.read(document); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", file, r.at, err)
	}
	return &r.lesson, nil
}

func (r *reader) read(document ast.Node) (err error) {
	for node := document.FirstChild(); node != nil && err == nil; node = node.NextSibling() {
		r.at = r.line(node)
		heading, isHeading := node.(*ast.Heading)
		code, isCode := node.(*ast.CodeBlock)
		switch {
		case r.lesson.Title == "":
			r.lesson.Title = r.title(heading)
			if r.lesson.Title == "" {
				err = errors.New(`a lesson starts with its title, as in "# Denoising"`)
			}
		case isHeading:
			err = r.heading(heading)
		case isCode && r.kind(code) != "" && r.kind(code) != "text":
			err = r.block(r.kind(code), code.Value.Bytes(r.source))
		case r.step() != nil && r.prose == &r.step().Question && extension.IsTask(node.FirstChild()):
			err = r.options(node)
		default:
			r.write(r.prose, node)
		}
	}
	if err == nil && r.step() == nil {
		return errors.New(`a lesson needs a title, as in "# Denoising", and a step, as in "## Add noise"`)
	} else if err == nil {
		return r.endStep()
	}
	return err
}

// write adds a node to some HTML. Joining strings would take seconds for a file of many short paragraphs.
func (r *reader) write(to *HTML, node ast.Node) {
	if r.written[to] == nil {
		r.written[to] = &strings.Builder{}
	}
	_ = renderer.Render(r.written[to], r.source, node) // a Builder cannot fail
	*to = HTML(r.written[to].String())
}

func (r *reader) title(heading *ast.Heading) string {
	if heading == nil || heading.Level != 1 {
		return ""
	}
	return r.raw(heading)
}

func (r *reader) step() *Step {
	if len(r.lesson.Steps) == 0 {
		return nil
	}
	return &r.lesson.Steps[len(r.lesson.Steps)-1]
}

func (r *reader) heading(heading *ast.Heading) error {
	switch title := r.raw(heading); {
	case heading.Level == 2:
		return r.beginStep(title)
	case heading.Level == 3 && r.step() != nil && strings.EqualFold(title, "predict"):
		r.prose = &r.step().Question
	case heading.Level == 3 && r.step() != nil && strings.EqualFold(title, "why"):
		r.prose = &r.step().Why
	default:
		return errHeading
	}
	return nil
}

func (r *reader) beginStep(title string) error {
	step := Step{Title: title, Options: []Option{}, View: View{Show: []string{}, Layer: 1}}
	if line := r.at; r.step() != nil {
		if err := r.endStep(); err != nil {
			return err
		}
		r.at, step.Experiment = line, r.step().Experiment
	}
	if len(r.lesson.Steps) == MaxSteps {
		return fmt.Errorf("a lesson may have %d steps at most", MaxSteps)
	}
	r.lesson.Steps = append(r.lesson.Steps, step)
	r.prose, r.stepLine, r.viewLine, r.blocks = &r.step().Text, r.at, r.at, nil
	return nil
}

// endStep checks what depends on the step's experiment, which may have come last.
func (r *reader) endStep() error {
	step := r.step()
	r.at = r.stepLine
	if step.Experiment == nil {
		return errors.New("the first step needs a code block of the kind experiment")
	}
	runs := step.Experiment.SettingsAt(0)
	r.at = r.viewLine
	if step.View.Run < 0 || step.View.Run >= len(runs) {
		return fmt.Errorf(`"run" must be from 0 to %d`, len(runs)-1)
	}
	if step.View.Layer < 1 || step.View.Layer > 2*config.MaxLayers {
		return fmt.Errorf(`"layer" must be from 1 to %d`, 2*config.MaxLayers)
	}
	showable := figure.Showable(runs)
	for _, name := range step.View.Show {
		if !slices.Contains(showable, name) {
			return fmt.Errorf(`"show" cannot be %.40q; with this experiment it can be %s`, name, strings.Join(showable, ", "))
		}
	}
	return nil
}

func (r *reader) block(kind string, content []byte) error {
	step := r.step()
	if step == nil {
		return fmt.Errorf(`a block of the kind %.20q belongs in a step, after a "## " heading`, kind)
	}
	if slices.Contains(r.blocks, kind) {
		return fmt.Errorf("this step already has a block of the kind %s", kind)
	}
	switch r.blocks = append(r.blocks, kind); kind {
	case "experiment":
		e, err := config.Parse(content)
		step.Experiment = &e
		if err != nil {
			return fmt.Errorf("in this experiment, %w", err)
		}
	case "view":
		decoder := json.NewDecoder(bytes.NewReader(content))
		decoder.DisallowUnknownFields()
		r.viewLine = r.at
		if decoder.Decode(&step.View) != nil {
			return errors.New(`a view is a JSON object such as {"show": ["loss"], "run": 0, "layer": 1, "decoder": false, "baselines": false}`)
		}
	case "claims":
		return r.claims(string(content))
	default:
		return fmt.Errorf("a code block's kind is experiment, view, claims or text, not %.20q", kind)
	}
	return nil
}

func (r *reader) claims(content string) error {
	for line := range strings.Lines(content) {
		r.at++
		if strings.TrimSpace(line) != "" {
			claim, err := parseClaim(strings.TrimSpace(line), r.at)
			if err != nil {
				return err
			}
			r.step().Claims = append(r.step().Claims, claim)
		}
	}
	return nil
}

func (r *reader) options(list ast.Node) error {
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		status, isAnswer := extension.TaskStatusOf(item)
		r.at = r.line(item)
		if !isAnswer {
			return errAnswer
		}
		option := Option{Right: status == extension.TaskStatusCompleted}
		for words := item.FirstChild().FirstChild(); words != nil; words = words.NextSibling() {
			r.write(&option.Text, words)
		}
		r.step().Options = append(r.step().Options, option)
	}
	return nil
}
