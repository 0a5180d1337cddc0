package lesson

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"autoencoder-playground/internal/train/traintest"

	"golang.org/x/text/encoding/unicode"
)

// In these sources ~~~ fences the code blocks, which Markdown allows as well as backticks.
const sample = `# The title

An *intro*.

## First

Some text.

~~~view
{"show": ["loss"], "run": 1}
~~~

~~~experiment
{"dataset": "photos", "patch": 4, "train_size": 2000, "holdout": 200, "noise": "none", "runs": [{"layers": [1]}, {"layers": [12]}]}
~~~

### Predict

Which?

- [ ] This
- [x] *That*

### Why

Because.

~~~claims
0 < test_error(1) < (test_error(0) + mean_image()) / 2

test_error(0) < test_error(1)
psnr(7) < 100
~~~

## Second
`

func TestALessonIsReadAlikeHoweverItWasSaved(t *testing.T) {
	windows := strings.ReplaceAll(sample, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for _, text := range []string{sample, "\ufeff" + windows, utf16} {
		l, err := Parse("folder/my lesson.md", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		step := l.Steps[0]
		if l.Name != "my lesson" || l.Title != "The title" || l.Intro != "<p>An <em>intro</em>.</p>\n" || len(l.Steps) != 2 ||
			step.Text != "<p>Some text.</p>\n" || step.Question != "<p>Which?</p>\n" || step.Why != "<p>Because.</p>\n" || step.View.Run != 1 ||
			step.Options[0] != (Option{"This", false}) || step.Options[1] != (Option{"<em>That</em>", true}) || l.Steps[1].Experiment != step.Experiment {
			t.Errorf("got %+v", l)
		}
	}
}

func TestABrokenLessonIsRefusedByFileAndLine(t *testing.T) {
	for _, c := range []struct{ old, broken, want string }{
		{"# The title", "The title", "a.md:1: a lesson starts with its title"},
		{sample, "", "a.md:1: a lesson needs a title"},
		{sample, "# Title\n\n## Step\n\n## Next", "a.md:3: the first step needs"},
		{"## First", "First", "a.md:9: a block of the kind \"view\" belongs in a step"},
		{`"run": 1}`, `"run": 2}`, `a.md:9: "run" must be from 0 to 1`},
		{`["loss"]`, `["confusion"]`, `a.md:9: "show" cannot be "confusion"`},
		{`"show"`, `"shows"`, "a.md:9: a view is a JSON object"},
		{`"patch": 4`, `"patch": 400`, `a.md:13: in this experiment, "patch"`},
		{"~~~experiment", "~~~experimnet", "a.md:13: a code block's kind"},
		{"~~~claims", "~~~view\n{}\n~~~\n~~~claims", "a.md:28: this step already has"},
		{"- [x] *That*", "- That", "a.md:22: each answer starts"},
		{"### Why", "### Because", "a.md:24: after the title, a heading"},
		{"### Why", "### Why?", "a.md:24: after the title, a heading"},
		{"psnr(7) < 100", "psnr(7)", "a.md:32: a claim is a short chain"},
		{"psnr(7)", "beauty(7)", "a.md:32: the measurements are"},
		{"psnr(7)", "span(0)", "a.md:32: write it as span(run, layer)"},
		{"psnr(7)", `"text"`, "a.md:32: a claim is made of"},
		{"## Second", strings.Repeat("## More\n", MaxSteps), "a.md:64: a lesson may have 30 steps"},
		{"Because.", strings.Repeat("x", MaxBytes), "a.md: a lesson may be 256 KB"},
	} {
		if _, err := Parse("a.md", []byte(strings.Replace(sample, c.old, c.broken, 1))); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("with %.30q the error is %v, want %s", c.broken, err, c.want)
		}
	}
}

// slips are changes to the sample that are valid Markdown. With each, Reread gives so many steps and answers.
var slips = []struct {
	old, slip, want string
	steps, answers  int
}{
	{"Some text.", "~~~text\nSome text.", "7: this code block is not closed", 2, 2},
	{"Because.", "```\nBecause.", "26: this code block is not closed", 1, 2},
	{"Because.", "~~~~text\nBecause.\n~~~", "26: this code block is not closed", 1, 2},
	{"100\n~~~\n\n## Second\n", "100", "28: this code block is not closed", 1, 2},
	{"~~~view", "~~~", "9: name this code block's kind", 2, 2},
	{"~~~view", "~~~\nview", "9: name this code block's kind", 2, 2},
	{"~~~claims", "~~~", "28: name this code block's kind", 2, 2},
	{"~~~claims\n", "~~~claims 1 < 2\n", "28: start the block's content on the line after", 2, 2},
	{sampleView, `    {"run": 1}`, "9: put this between", 2, 2},
	{sampleView, "    ~~~view\n    {}\n    ~~~", "9: a code block opens with", 2, 2},
	{sampleView, "Look:\n'''view\n{}\n'''", "10: a code block opens with", 2, 2},
	{sampleView, "```view {} ```", "9: a code block opens with", 2, 2},
	{sampleView, "> ~~~view\n> {}\n> ~~~", "9: this code block is inside a list", 2, 2},
	{sampleView, "- Look\n  ~~~view\n  {}\n  ~~~", "10: this code block is inside a list", 2, 2},
	{`"run": 1}`, `"run": 1}, "decoder": true}`, "9: in this view, the JSON is broken", 2, 2},
	{`"run": 1}`, `"run": 1, "show": []}`, `9: in this view, "show" is given twice`, 2, 2},
	{sampleView, "~~~view\nnull\n~~~", "9: in this view, it must be a JSON object", 2, 2},

	{"### Why", "###Why", "24: a heading starts at the left margin and has a space", 2, 2},
	{"\n\n### Why", "\n###\u00a0Why", "23: a heading starts", 2, 2},
	{"## Second", "##Second", "35: a heading starts", 1, 2},
	{"## Second", "    ## Second", "35: a heading starts", 1, 2},
	{"## Second", "> ## Second", "35: this heading is inside", 1, 2},
	{"### Why", "  ### Why", "24: this is indented under an answer", 2, 2},
	{"### Why", "## Why", `24: write "### Why", since`, 3, 2},
	{"### Why", "**Why:**", `24: write "### Why"`, 2, 2},
	{"Because.", "Because.\n---", "26: the dashes under this text", 3, 2},
	{"## Second", "### Predict\n\n- [x] More", `35: this step already has a "### Predict"`, 1, 3},
	{"## Second", "## Second\n\n### Predict", "37: write the question", 2, 2},

	{"### Predict", "", `21: answers belong under`, 2, 0},
	{"- [ ] This", "- [] This", "21: each answer starts", 2, 0},
	{"- [ ] This", "- This", "21: each answer starts", 2, 0},
	{"- [ ] This", "[ ] This", "21: each answer starts", 2, 1},
	{"- [ ] This", "– [ ] This", "21: each answer starts", 2, 1},
	{"- [ ] This", "> - [ ] This", "21: this answer is inside", 2, 1},
	{"- [ ] This", "- [ ]", "21: this answer needs some words", 2, 2},
	{"- [ ] This\n- [x]", "- ( ) This\n- (x)", "21: each answer starts", 2, 0},
	{"- [x]", "-[x]", "22: each answer starts", 2, 1},
	{"- [x]", "* [ x]", "22: each answer starts", 2, 1},
	{"- [x]", "  - [x]", "22: this is indented under an answer", 2, 1},
}

const sampleView = "~~~view\n{\"show\": [\"loss\"], \"run\": 1}\n~~~"

func TestASlipIsRefusedInANewLessonButNotInAStoredOne(t *testing.T) {
	for _, c := range slips {
		for _, newline := range []string{"\n", "\r\n"} {
			text := []byte(strings.ReplaceAll(strings.Replace(sample, c.old, c.slip, 1), "\n", newline))
			if _, err := Parse("a.md", text); err == nil || !strings.HasPrefix(err.Error(), "a.md:"+c.want) {
				t.Errorf("with %q the error is %v, want %s", c.slip, err, c.want)
			}
			if l, err := Reread("a.md", text); err != nil || len(l.Steps) != c.steps || len(l.Steps[0].Options) != c.answers {
				t.Errorf("with %q a stored lesson is %+v (%v), want %d steps and %d answers", c.slip, l, err, c.steps, c.answers)
			}
		}
	}
}

func TestWhatOnlyLooksLikeASlipIsRead(t *testing.T) {
	for _, c := range [][2]string{
		{"Some text.", "#1 is [x](https://example.com), in\n[0, 1], and `view` or\n`claims`\n\n- Predict\n- Why"},
		{"Some text.", "~~~text\n###Why\n- [] Yes\n{\"run\": 1}\n~~~\n\n````text\n```view\n{}\n```\n````"},
		{"Some text.", "~~~\ny = f(x)\n~~~\n\n    x < y\n\n- Run:\n  ~~~sh\n  ls\n  ~~~\n\n> ### Note\n> ~~~\n> ~~~\n\n---"},
		{"- [x]", "- [ ]"},
		{"### Why", ""},
		{"Which?", "Predict:\n\nWhy?"},
		{"- [ ] This\n- [x] *That*", "1. [X] This, which\n   goes on\n\n2. [x] That\n\nA hint."},
		{"- [ ] This\n- [x] *That*", "- In your own words\n- With a number"},
		{"~~~view", "  ~~~ view "},
		{"## Second", "## Why"},
		{"## Second", "## Second\n\n### WHY\n\nSo.\n\n### predict\n\nWhat?"},
	} {
		if l, err := Parse("a.md", []byte(strings.Replace(sample, c[0], c[1], 1))); err != nil || len(l.Steps) != 2 || l.Steps[0].View.Run != 1 {
			t.Errorf("with %q the lesson is %+v (%v)", c[1], l, err)
		}
	}
}

func TestManyShortParagraphsAreNotCopiedOverAndOver(t *testing.T) {
	const paragraphs = 20_000
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	l, err := Parse("a.md", []byte(sample+strings.Repeat("a\n\n", paragraphs)))
	runtime.ReadMemStats(&after)
	if err != nil || string(l.Steps[1].Text) != strings.Repeat("<p>a</p>\n", paragraphs) {
		t.Fatalf("the text differs (%v)", err)
	}
	if each := (after.TotalAlloc - before.TotalAlloc) / paragraphs; each > 20_000 {
		t.Errorf("each paragraph takes %d bytes", each)
	}
}

func TestHTMLInALessonStaysText(t *testing.T) {
	const hostile = `<script>alert(1)</script> <img src=x onerror=alert(1)> [a](javascript:alert(1)) <javascript:alert(1)> [b](JaVa&#83;cript:alert(1))`
	l, err := Parse("a.md", []byte(strings.NewReplacer("Some text.", hostile, "*That*", hostile).Replace(sample)))
	if err != nil {
		t.Fatal(err)
	}
	for _, html := range []HTML{l.Steps[0].Text, l.Steps[0].Options[1].Text} {
		if text := strings.ToLower(string(html)); !strings.Contains(text, "&lt;script&gt;") || strings.Contains(text, "<script") || strings.Contains(text, "<img") || strings.Contains(text, `href="j`) {
			t.Errorf("it becomes %s", html)
		}
	}
}

func TestTrueClaimsHoldAndFalseOnesDoNot(t *testing.T) {
	l, _ := Parse("a.md", []byte(sample))
	var verdicts []Verdict
	for v, err := range l.Check(t.Context(), traintest.Loader, 2, math.Inf(1)) {
		if err != nil {
			t.Fatal(err)
		}
		verdicts = append(verdicts, v)
		if v.Holds != (v.Line == 29) {
			t.Errorf("line %d, seed %d: %v holds: %v", v.Line, v.Seed, v.Values, v.Holds)
		}
	}
	if len(verdicts) != 6 || verdicts[3].Seed != 2 || verdicts[0].Values[1] == verdicts[3].Values[1] {
		t.Errorf("two seeds give %+v", verdicts)
	}
}

func TestAFolderGivesItsLessonsAndNothingElse(t *testing.T) {
	folder := fstest.MapFS{"b.md": {Data: []byte(sample)}, "a.MD": {Data: []byte(sample)}, "._a.md": {}, "README.md": {}, "notes.txt": {}}
	if library, err := Load(folder, "course"); err != nil || len(library) != 2 || library[0] != library.Named("a") {
		t.Errorf("got %v, %v", library, err)
	}
	folder["c.md"] = &fstest.MapFile{Data: []byte("nothing")}
	if _, err := Load(folder, "course"); err == nil || !strings.HasPrefix(err.Error(), "course/c.md:1:") {
		t.Errorf("a broken lesson gives %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	for _, c := range slips {
		f.Add(strings.Replace(sample, c.old, c.slip, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if l, err := Parse("a.md", []byte(text)); err != nil && !strings.HasPrefix(err.Error(), "a.md:") || err == nil && l.Steps[0].Experiment == nil {
			t.Errorf("got %v, %v", l, err)
		}
	})
}
