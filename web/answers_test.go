package web_test

import "testing"

// cutOff makes the server unreachable, until mend is called.
func (s *site) cutOff(tabs ...*tab) {
	s.intercept("/api/", badGateway)
	s.dropSockets()
	for _, p := range tabs {
		p.refusals = true
		p.await(`!app.online`)
	}
}

const (
	written = `shown("ae-lesson textarea").map((box) => box.value)`
	kept    = `[state.lesson.answers[0].prediction, state.lesson.answers[0].note]`
)

func TestWhatIsTypedDuringAnOutageIsSentAfterIt(t *testing.T) {
	s := newSite(t)
	p := s.openLesson(t)
	s.cutOff(p)
	p.press(".prediction", "less")
	p.await(`shown(".unsent").length && !$(".notice.error")`)
	s.mend()
	p.await(kept + ` == "less," && !shown(".unsent").length`)

	p.click("Run")
	p.await(`$(".note")`)
	s.cutOff(p)
	p.press(".note", "so it was")
	p.reload()
	p.await(`$(".notice.error").textContent.includes("cannot be reached")`)
	s.mend()
	p.reload()
	p.await(kept + ` == "less,so it was" && ` + written + ` == "less,so it was"`)
}

func TestAnUnsentPredictionGoesBeforeTheRun(t *testing.T) {
	s := newSite(t)
	p := s.openLesson(t)
	s.cutOff(p)
	p.press(".prediction", "less")
	s.intercept("/stream", badGateway) // so commands get through before the page has rejoined
	p.run(`app.addEventListener("change", () => app.state.lesson.answers[0].stage && (window.predicted ??= app.state.lesson.answers[0].prediction))`)
	p.click("Run")
	p.await(`window.predicted === "less"`)
}

func TestASecondTabShowsTheNotesAndNeverUndoesThem(t *testing.T) {
	s := newSite(t)
	first := s.openLesson(t)
	first.click("Run")
	second := first.duplicate()
	first.press(".note", "a")
	second.await(written + ` == "a"`)
	second.press(".note", "b")
	first.await(written + ` == "ab"`)

	s.cutOff(first, second)
	first.press(".note", "c")
	second.await(written + ` == "abc"`)
	s.mend()
	for _, p := range []*tab{first, second} {
		p.await(kept + ` == ",abc" && app.online && !app.editing`)
	}

	first.withSlowLink(func() {
		first.press(".note", "d")
		second.await(written + ` == "abcd"`)
		second.press(".note", "e")
		second.await(kept + ` == ",abcde"`)
	})
	first.run(`app.send({ type: "keep" })`)
	first.await(kept + ` == ",abcde" && ` + written + ` == "abcde"`)
}

func TestAPredictionStandsOnceRunAndAViewerSeesNoBoxes(t *testing.T) {
	s := newSite(t)
	p := s.openLesson(t)
	viewer := s.open(t, "?session="+p.run(`state.id`))
	viewer.await(`shown(".question").length && !$("ae-lesson textarea")`)
	p.press(".prediction", "less")
	p.explain()
	p.press(".prediction", "x")
	p.press(".note", "y")
	p.await(kept + ` == "less,y" && ` + written + ` == "less,y"`)
	viewer.await(`shown(".why").length && !$("ae-lesson textarea")`)
}
