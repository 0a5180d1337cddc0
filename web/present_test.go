package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const figures = `shown("ae-figure:not(.veiled)").map((f) => f.dataset.shows)`

func TestPresentFollowsAClicker(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.resize(1280, 720)
	p.click("Present")
	p.await(figures + ` == "triples,loss" && parseFloat(getComputedStyle($("[data-shows=loss]")).fontSize) >= 18 && document.documentElement.scrollHeight <= 720`)
	p.keys(".")
	p.await(`state.status === "paused"`)
	step := p.run(`state.step`)
	p.keys(kb.F5, kb.PageDown)
	p.await(`state.step === %s + 1 && `+figures+` == "filters,filters"`, step)
	p.keys(kb.PageUp, kb.PageUp)
	p.await(figures + ` == "clean,noisy,code,answer"`)
	p.click("Settings")
	p.click("Masking")
	p.press("ae-noise [type=range]", kb.ArrowLeft, kb.F5)
	p.await(`app.run.settings.level < 0.5 && state.step === %s + 2`, step)
	p.keys(kb.PageDown)
	p.await(`$("[data-shows=triples] canvas").ariaLabel.includes("masking noise") && !shown("ae-settings").length`)
	if readout := p.run(`(dispatchEvent(new Event("offline")), $(".readout").innerText)`); !strings.Contains(readout, "reconnecting") {
		t.Errorf("without a network it says %q", readout)
	}
	p.await(`app.online`)
	p.click("Exit")
	p.await(`shown("ae-settings").length && !$(".lit")`)
}

func TestASlideWhoseFigureHasGoneGivesWayToTheReconstructions(t *testing.T) {
	p := newSite(t).open(t, linkTo(`{"train_size": 640, "layers": [16, 4]}`))
	p.click("Present")
	p.run(`app.point(["features"])`)
	p.await(figures + ` == "features"`)
	p.click("Settings")
	p.click("Network")
	p.click("Remove layer 1")
	p.await(figures + ` == "triples,loss"`)
}

func TestAClickersF5ButtonStepsAndOnlyAnEscapeOfItsOwnLeaves(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.click("Reset")
	p.click("Present")
	p.keys(kb.F5, kb.Escape, kb.F5)
	p.await(`state.step === 3 && !app.editing`)
	p.reload()
	p.settle()
	p.keys(kb.Escape)
	p.await(`state.step === 4 && app.view.presenting`)
	p.keys(kb.Escape)
	p.await(`shown("ae-settings").length && !$(".lit") && state.step === 4`)
}

func TestAReloadStaysInPresentOnTheSameSlide(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.click("Present")
	p.keys(kb.PageDown)
	p.reload()
	p.await(figures + ` == "filters,filters" && !shown(".masthead").length`)
	p.click("Exit")
	p.reload()
	p.await(`shown("ae-settings").length && !app.view.presenting`)
}

// clicker presses Next once a press would count.
func (p *tab) clicker() {
	p.t.Helper()
	p.await(`$("ae-lesson .primary").ariaDisabled !== "true"`)
	p.keys(kb.PageDown)
}

func TestADoubleOrHeldPressSkipsNoPrediction(t *testing.T) {
	p := newSite(t).openLesson(t)
	p.explain()
	p.click("Present")
	const place = `[state.lesson.step, state.lesson.answers[1].stage]`
	const ready = `$("ae-lesson .primary").ariaDisabled === "false"`
	p.await(ready)
	// The second press comes as soon as the first has brought the next question.
	p.run(`new Promise((resolve) => {
		const press = () => dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
		const again = () => app.state.lesson.step === 1 && (app.removeEventListener("change", again), setTimeout(() => resolve(press())));
		app.addEventListener("change", again);
		press();
	})`)
	p.await(ready)
	p.expect(place, "1,0")

	p.run(`dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", repeat: true }))`)
	p.expect(`$("ae-lesson .primary").dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", repeat: true, bubbles: true, cancelable: true }))`, "false")
	p.run(`app.send({ type: "keep" })`) // which is answered after anything that the keys have sent
	p.expect(place, "1,0")
	p.clicker()
	p.await(place + ` == "1,1"`)
}

func TestAClickerStopsAtTheEndOfALessonAndNamesTheNext(t *testing.T) {
	s := newSite(t)
	first, next := s.sessions.Library[6], s.sessions.Library[7]
	p := s.open(t, "?lesson="+first.Name)
	p.run(`app.send({ type: "goto", step: %d })`, len(first.Steps)-1)
	p.explain()
	p.click("Present")
	p.clicker()
	const ended = `state.lesson.name === %q && $("ae-lesson").innerText.includes("end of this lesson") && $("ae-lesson").innerText.includes(%q)`
	p.await(ended, first.Name, next.Title)
	p.keys(kb.PageUp)
	p.await(`shown(".why").length && state.lesson.step === %d`, len(first.Steps)-1)
	p.clicker()
	p.await(ended, first.Name, next.Title)
	p.clicker()
	p.await(`shown("ae-lesson h2")[0].textContent === %q && state.status === "paused"`, next.Title)
}

func TestSettingsInPresentShowWhatTheNoiseDoes(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.finish()
	p.click("Draw your own")
	p.changes("drawing", p.drawStroke)
	p.click("Present")
	p.click("Settings")
	p.changes("triples", func() { p.enter("Noise level", "0.9") })
	p.click("Settings")
	p.await(figures + ` == "drawing"`)

	p.run(`app.point(["filters"])`)
	p.click("Settings")
	p.await(figures + ` == "triples,filters,filters"`)
}
