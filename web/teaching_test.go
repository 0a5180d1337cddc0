package web_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryStepOfEveryLessonOpensAndShowsItsFigures(t *testing.T) {
	s := newSite(t)
	if len(s.sessions.Library) < 11 {
		t.Fatalf("there are %d lessons", len(s.sessions.Library))
	}
	p := s.open(t, "")
	for _, l := range s.sessions.Library {
		p.click("Lessons")
		p.run(`named("a", %q).click()`, l.Title)
		for i, step := range l.Steps {
			if len(l.Steps) < 3 || len(l.Steps) > 6 || step.Question == "" || step.Why == "" || len(step.View.Show) == 0 {
				t.Errorf("step %d of %s lacks a part, or the lesson is not of 3 to 6 steps", i+1, l.Name)
			}
			t.Logf("%s, step %d", l.Name, i+1)
			p.await(`state.lesson?.name === %q`, l.Name)
			p.run(`app.send({ type: "pause" }).then(() => app.send({ type: "goto", step: %d }))`, i)
			p.await(`$("ae-lesson h3")?.textContent === %q && !$(".lit") && !app.view.baselines`, step.Title)
			p.run(`app.send({ type: "answer", step: %d, answer: { stage: 1 } }).then(() => app.send({ type: "step" }))`, i)
			for _, name := range step.View.Show {
				p.await(`shown(".lit [data-shows=%[1]s], [data-tool=%[1]s], ae-%[1]s.lit, .lit ae-%[1]s").length`, name)
			}
			p.await(`app.view.baselines === %v`, step.View.Baselines)
			p.settle()
		}
	}
}

func TestAPhoneThatFollowsIsBroughtBackToEachQuestion(t *testing.T) {
	s := newSite(t)
	teacher := s.open(t, "?lesson="+s.sessions.Library[1].Name)
	phone := s.open(t, "?session="+teacher.run(`state.id`))
	phone.chromium().resize(390, 844)
	phone.await(`(scrollTo(0, 9999), scrollY > 1000) && !shown("ae-lesson footer").length`)
	teacher.run(`app.send({ type: "goto", step: 1 })`)
	phone.await(`state.lesson.step === 1 && $("ae-lesson h3").getBoundingClientRect().top > 0`)
}

// openFile opens a lesson as a student would open their homework.
func (p *tab) openFile(name, markdown string) {
	path := filepath.Join(p.t.TempDir(), name)
	if err := os.WriteFile(path, []byte(markdown), 0o600); err != nil {
		p.t.Fatal(err)
	}
	p.click("Lessons")
	p.chooseFiles("dialog[open] [type=file]", path)
}

// openLesson opens a quick one, whose later steps go on with the first's networks but for the last.
func (s *site) openLesson(t *testing.T) *tab {
	step := func(title, experiment, view string) string {
		if experiment != "" {
			experiment = "```experiment\n" + experiment + "\n```"
		}
		return "\n\n## " + title + "\n\n" + experiment + "\n\n```view\n" + view + "\n```\n\n### Predict\n\nWell?\n\n### Why\n\nBecause."
	}
	p := s.open(t, linkTo(quick))
	p.openFile("quick.md", "# Quick"+
		step("One", `{"train_size": 640, "holdout": 300, "layers": [16, 4]}`, `{"show": ["filters", "robustness"]}`)+
		step("Two", "", `{"show": ["network", "triples"]}`)+
		step("Three", "", `{"show": ["filters"]}`)+
		step("Four", "", `{"show": ["filters"], "layer": 2}`)+
		step("Five", "", `{"show": ["walk"]}`)+
		step("Six", `{"train_size": 640, "holdout": 300, "layers": [8]}`, `{"show": ["loss"]}`))
	p.await(`$("ae-lesson h3").textContent === "One" && !app.editing`)
	return p
}

// explain runs the open step, and shows why.
func (p *tab) explain() {
	p.t.Helper()
	p.click("Run")
	p.finish()
	p.click("Why?")
	p.await(`shown(".why").length`)
}

func TestAnExplanationNeverStandsBesideUntrainedNetworks(t *testing.T) {
	p := newSite(t).openLesson(t)
	p.explain()
	p.click("Reset")
	p.await(`state.step === 0 && state.lesson.answers[0].stage === 2 && !$(".why")`)
	p.click("Run")
	p.await(`state.status === "finished" && shown(".why").length && named("button", "Next step")`)
}

func TestALessonStartsAfreshAndOnlyOneFromTheMenuHasALink(t *testing.T) {
	s := newSite(t)
	p := s.openLesson(t)
	p.explain()
	p.click("Start afresh")
	p.await(`state.step === 0 && state.lesson.answers[0].stage === 0 && !named("button", "Start afresh")`)

	name := p.run(`app.catalogue.lessons[0].name`)
	p.run(`app.send({ type: "lesson", name: "%s.md", markdown: "# Mine\n\n## One\n\n~~~experiment\n{}\n~~~" })`, name)
	p.click("Share")
	p.await(`state.lesson.name === %q && named("input", "Run this experiment") && !named("input", "Do this lesson")`, name)
}

func TestNoFigureGivesAPredictionAway(t *testing.T) {
	s := newSite(t)
	p := s.openLesson(t)
	p.click("Step")
	p.await(`state.step === 1 && !$(".veiled")`)
	p.explain()
	viewer := s.open(t, "?session="+p.run(`state.id`))
	const inputs, network = "clean,noisy", "clean,noisy,code,answer"
	const everything = network + ",triples,loss,filters"
	for i, want := range []string{inputs + ",robustness,filters", network + ",triples", inputs} {
		p.run(`app.send({ type: "goto", step: %d })`, i+1)
		p.await(figures+` == %q`, want)
		viewer.await(figures+` == %q`, want)
	}
	p.reload()
	p.await(figures+` == %q && $(".question")`, inputs)
	p.click("Look")
	p.await(figures+` == %q`, everything+",features")
	p.click("Step 5: Five") // whose tool stays closed
	p.await(figures+` == %q && $("ae-lesson h3").textContent === "Five"`, everything+",features")

	p.click("Step 2: Two")
	p.click("Present")
	p.await(figures + ` == "robustness,filters" && !shown(".veiled").length`)
	p.click("Settings")
	p.await(figures + ` == "triples"`)
	p.click("Exit")
	p.run(`app.send({ type: "goto", step: 5 })`)
	p.await(figures+` == %q`, everything)
}

func TestACopiedViewBecomesALessonThatKeepsItsAnswers(t *testing.T) {
	inEveryBrowser(t, func(t *testing.T) {
		p := newSite(t).open(t, linkTo(quick))
		p.click("By noise level")
		p.settle()
		p.click("Lessons")
		step := p.run(`$("dialog[open] textarea").value`)
		p.click("Close")
		p.click("Error")

		p.openFile("broken.md", "# Homework\n\n"+strings.Replace(step, `"epochs":4`, `"epochs":-4`, 1))
		p.await(`$(".notice.error")?.textContent.includes('broken.md:7: in this experiment, "epochs"')`)
		p.openFile("homework.md", "# Homework <i>1</i>\n\n<img src=x onerror=\"console.error('ran')\">\n\n"+step)
		p.await(`$("ae-lesson h2")?.textContent === "Homework <i>1</i>" && $("ae-lesson .intro").textContent.startsWith("<img")`)
		p.click("A wrong one")
		p.await(`state.lesson.answers[0].prediction === "1" && !$("ae-lesson .why")`)
		p.click("Run")
		p.await(`$(".lit [data-shows=robustness]")`)
		p.finish()
		p.click("Why?")
		p.await(`$("ae-lesson .why")`)
		p.press("ae-lesson .note", "o", "k")
		p.await(`state.lesson.answers[0].note === "ok"`)
		p.reload()
		p.await(`$("ae-lesson .note")?.value === "ok" && $(".option[aria-pressed=true]").textContent === "A wrong one"`)
	})
}

func TestALessonThatCouldNotBeLoadedComesWithTheNetwork(t *testing.T) {
	s := newSite(t)
	p, l := s.open(t, linkTo(quick)), s.sessions.Library[0]
	p.refusals = true
	s.intercept("/lesson", badGateway)
	p.run(`app.send({ type: "lesson", name: %q })`, l.Name)
	p.await(`$(".notice.error").textContent.includes("The lesson could not be loaded")`)
	s.mend()
	s.dropSockets()
	p.await(`$("ae-lesson h3").textContent === %q`, l.Steps[0].Title)
}

func TestALessonsLinkOpensPaused(t *testing.T) {
	s := newSite(t)
	l := s.sessions.Library[2]
	s.open(t, "?lesson="+l.Name+"&step=2").await(`state.status === "paused" && state.step === 0 && $("ae-lesson h3")?.textContent === %q`, l.Steps[1].Title)
}

func TestAxeFindsNothingSerious(t *testing.T) {
	s := newSite(t)
	axe, err := os.ReadFile("../node_modules/axe-core/axe.min.js")
	if err != nil {
		skipWithout(t, "axe-core, from npm ci")
	}
	p := s.open(t, linkTo(quick))
	p.click("Pause")
	p.run("(() => { %s\n })()", axe)
	p.run(`shown("details").forEach((details) => (details.open = true))`)
	audit := func(screen string) {
		p.settle()
		const serious = `axe.run().then(({ violations }) => violations.filter((v) => ["serious", "critical"].includes(v.impact)).map((v) => v.id + " at " + v.nodes[0].html))`
		if found := p.run(serious); found != "" {
			t.Errorf("%s: %s", screen, found)
		}
	}
	for _, name := range []string{
		"code 4", "The encoder's formulas", "Switch between light and dark", "Share", "Close", "Lessons", "Close",
		"Export", "Close", "My sessions", "Close", "Your own…", "Close",
		"Draw your own", "Code map", "Sliders", "Switch between light and dark", "Walk", "Build up", "One unit", "Slow motion", "Clean a picture", "Present",
	} {
		p.click(name)
		if name != "Close" {
			p.await(`!["Share", "Export"].includes(%q) || $("dialog[open]")`, name) // which first ask the server
			audit(name)
		}
	}
	p.click("Exit")
	p.run(`app.send({ type: "load", experiment: %s })`, quickConvolutions)
	for _, name := range []string{"Shift", "Feature maps"} {
		p.click(name)
		audit(name)
	}
	p.run(`app.send({ type: "lesson", name: %q })`, s.sessions.Library[0].Name)
	p.click("Run")
	audit("a lesson")
}
