package lesson

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"autoencoder-playground/internal/config"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/text"
)

// proofreader finds the slips that are valid Markdown, but would leave a part of a lesson missing or misplaced.
type proofreader struct {
	source
	at     int  // the line to blame for an error
	hashes bool // steps start with "## ", and not with underlined titles
	step   draft
}

// draft is what a step has had so far.
type draft struct {
	sections []string // "Predict" and "Why"
}

func (d draft) has(section string) bool { return slices.Contains(d.sections, section) }
func (d draft) predicting() bool {
	return len(d.sections) > 0 && d.sections[len(d.sections)-1] == "Predict"
}

// proofread returns the first slip, and its line.
func proofread(s source, document ast.Node) (line int, err error) {
	p := &proofreader{source: s, hashes: bytes.Contains(s, []byte("\n## "))}
	err = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if _, isBlock := node.(ast.BlockNode); !entering || !isBlock {
			return ast.WalkContinue, nil
		}
		return ast.WalkContinue, p.block(node)
	})
	return p.at, err
}

func isNested(node ast.Node) bool { return node.Parent().Kind() != ast.KindDocument }

func (p *proofreader) block(node ast.Node) error {
	p.at = p.line(node)
	switch node := node.(type) {
	case *ast.Heading:
		return p.heading(node)
	case *ast.CodeBlock:
		if node.CodeBlockKind == ast.CodeBlockKindFenced {
			return p.fenced(node)
		} else if looksLikeData(node.Value.Bytes(p.source)) {
			return errors.New("put this between ``` lines that name its kind: experiment, view, claims or text")
		}
		return p.prose(node, node.Value.Segments())
	case *ast.ListItem:
		return p.answer(node)
	case *ast.Paragraph:
		return p.prose(node, node.Source())
	}
	return nil
}

// sectionNamed returns "Predict", "Why" or nothing.
func sectionNamed(title string) string {
	return map[string]string{"predict": "Predict", "why": "Why"}[strings.ToLower(title)]
}

func (p *proofreader) heading(heading *ast.Heading) error {
	section := sectionNamed(p.raw(heading))
	switch {
	case heading.Level == 2 && heading.HeadingKind == ast.HeadingKindSetext && p.hashes:
		return errors.New(`the dashes under this text make it a step's title; put a blank line before them, or write "## Name"`)
	case isNested(heading) && (heading.Level == 2 || section != ""):
		return errors.New("this heading is inside a list or a quote; start it at the left margin")
	case heading.Level == 2 && section != "" && !p.step.has(section):
		return fmt.Errorf(`write "### %s", since "## " starts a new step`, section)
	case heading.Level == 2:
		p.step = draft{}
	case !isNested(heading) && heading.PreviousSibling() != nil && (heading.Level != 3 || section == ""):
		return errHeading
	case p.step.has(section):
		return fmt.Errorf(`this step already has a "### %s"; start the next step with "## Name"`, section)
	case section == "Predict" && (heading.NextSibling() == nil || heading.NextSibling().Kind() == ast.KindHeading):
		return errors.New(`write the question under "### Predict"`)
	case section != "":
		p.step.sections = append(p.step.sections, section)
	}
	return nil
}

func (p *proofreader) answer(item *ast.ListItem) error {
	isAnswer, list := extension.IsTask(item), item.Parent()
	switch {
	case !isAnswer && extension.IsTask(list.FirstChild()):
		return errAnswer
	case !isAnswer:
		return nil
	case !p.step.predicting():
		return errors.New(`answers belong under a step's "### Predict"`)
	case isNested(list):
		return errors.New("this answer is inside a list or a quote; start it at the left margin")
	case !extension.IsTask(list.FirstChild()):
		p.at = p.line(list)
		return errAnswer
	case !item.FirstChild().HasChildren():
		return errors.New("this answer needs some words after its box")
	case item.ChildCount() > 1:
		p.at = p.line(item.FirstChild().NextSibling())
		return errors.New("this is indented under an answer, which is one paragraph; start it at the left margin")
	}
	return nil
}

var fence = regexp.MustCompile("^[ \t>]*(```+|~~~+)")

func (p *proofreader) fenced(code *ast.CodeBlock) error {
	kind, content := p.kind(code), code.Value.Bytes(p.source)
	switch isData := slices.Contains([]string{"experiment", "view", "claims"}, strings.ToLower(kind)); {
	case !p.isClosed(code):
		return errors.New("this code block is not closed; end it with a line that holds only the ``` or ~~~ that opened it")
	case kind == "" && looksLikeData(content):
		return errors.New("name this code block's kind on its first line: ```experiment, ```view, ```claims or ```text")
	case isData && isNested(code):
		return errors.New("this code block is inside a list or a quote; start it at the left margin")
	case isData && len(code.Info.Value(p.source)) > len(kind):
		return fmt.Errorf("start the block's content on the line after %q", kind)
	case kind == "view":
		if _, err := config.Members(content, "it"); err != nil {
			return fmt.Errorf("in this view, %w", err)
		}
	}
	return nil
}

// isClosed is false for a block that runs to the end of the file, or on into the next block.
func (p *proofreader) isClosed(code *ast.CodeBlock) bool {
	opening, rest, _ := bytes.Cut(p.source[max(0, code.Pos()):], []byte("\n"))
	marks := fence.FindSubmatch(opening)
	for line := range bytes.Lines(rest) {
		if end := fence.FindSubmatch(line); marks != nil && end != nil && bytes.HasPrefix(end[1], marks[1]) {
			return len(bytes.TrimSpace(line[len(end[0]):])) == 0
		}
	}
	return marks == nil
}

var dataStart = regexp.MustCompile(`^(\{\s*["}]|\{$|(experiment|view|claims)$)`)

// looksLikeData reports whether code starts as an experiment, a view or claims do.
func looksLikeData(code []byte) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(string(code)), "\n")
	first = strings.TrimSpace(first)
	_, notAClaim := parseClaim(first, 0)
	return dataStart.MatchString(first) || notAClaim == nil
}

// Lines that Markdown takes for text, but that were meant as something else.
var (
	nearHeading = regexp.MustCompile(`^[#＃]{2,}`)
	nearSection = regexp.MustCompile(`^[#*_]*(Predict|Why)[*_:]*$`)
	nearAnswer  = regexp.MustCompile(`^([-*+•–—]|\d+[.)])?[\s\pZ]*(\[[\s\pZ]*[xX✓✔*]?[\s\pZ]*\]|\([ xX]\))([^(\[]|$)`)
	nearFence   = regexp.MustCompile("(?i)([`~'´‘’]{2,}|^`) *(experiment|view|claims) *($|\\{)")
)

func (p *proofreader) prose(node ast.Node, lines []text.Segment) error {
	for i, segment := range lines {
		line := bytes.TrimSpace(segment.Bytes(p.source))
		switch section := nearSection.FindSubmatch(line); {
		case nearHeading.Match(line):
			return errors.New(`a heading starts at the left margin and has a space after its marks, as in "## Add noise" or "### Why"`)
		case section != nil && !isNested(node) && !p.step.has(string(section[1])):
			return fmt.Errorf(`write "### %s"`, section[1])
		case nearAnswer.Match(line) && (i > 0 || !extension.IsTask(node.Parent())):
			return errAnswer
		case nearFence.Match(line):
			return errors.New("a code block opens with ``` and its kind, on a line of their own at the left margin")
		}
		p.at++
	}
	return nil
}
