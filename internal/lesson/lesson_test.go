package lesson

import (
	"math"
	"strings"
	"testing"
	"testing/fstest"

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
		{"~~~claims", "~~~view", "a.md:28: this step already has"},
		{"- [x] *That*", "- That", "a.md:22: each answer starts"},
		{"### Why", "### Because", "a.md:24: after the title, a heading"},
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
	for v := range l.Check(t.Context(), 2, math.Inf(1)) {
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
	f.Fuzz(func(t *testing.T, text string) {
		if l, err := Parse("a.md", []byte(text)); err != nil && !strings.HasPrefix(err.Error(), "a.md:") || err == nil && l.Steps[0].Experiment == nil {
			t.Errorf("got %v, %v", l, err)
		}
	})
}
