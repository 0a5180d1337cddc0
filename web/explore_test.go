package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// changes does something, and waits until a figure's picture is another.
func (p *tab) changes(figure string, do func()) {
	p.t.Helper()
	picture := fmt.Sprintf(`shown("[data-shows=%s] canvas").at(-1)?.toDataURL()`, figure)
	p.await("%s", picture)
	p.settle()
	before := p.run("%s", picture)
	do()
	p.await("%s !== %q", picture, before)
}

func (p *tab) placeIn(selector string, x, y float64) (left, top float64) {
	return p.locate(fmt.Sprintf(`shown(%q).at(-1)`, selector), x, y)
}

func (p *tab) drawStroke() {
	x, y := p.placeIn(".pad", 0.5, 0.2)
	p.mouse(move, x, y)
	p.mouse(down, x, y)
	p.mouse(move, x-15, y+75)
	p.mouse(move, x-30, y+150)
	p.mouse(up, x-30, y+150)
}

func TestAViewerCanUseEveryToolAndChangesNothing(t *testing.T) {
	inEveryBrowser(t, func(t *testing.T) {
		s := newSite(t)
		owner := s.open(t, linkTo(quick))
		owner.finish()
		p := s.open(t, "?session="+owner.run(`state.id`))
		revision := p.run(`state.revision`)

		p.click("Draw your own")
		p.changes("drawing", p.drawStroke)
		p.changes("drawing", func() { p.press(".pad", " ", kb.ArrowRight, kb.ArrowRight, kb.ArrowRight, " ") })
		p.changes("drawing", func() { p.click("Erase part of an image") })
		p.changes("drawing", func() { p.clickAt(p.placeIn(".pad", 0.5, 0.6)) })

		p.click("Code map")
		p.changes("decoded", func() {
			x, y := p.placeIn(".plane", 0.2, 0.2)
			p.mouse(move, x, y)
		})
		p.await(`Math.abs(app.view.x - 0.2) < 0.02 && Math.abs(app.view.y - 0.8) < 0.02 && shown("[data-shows=codegrid]").length === 2`)
		p.changes("decoded", func() { p.press(".plane", kb.ArrowRight, kb.ArrowDown) })

		p.click("Sliders")
		p.changes("sliders", func() { p.press(".units input", kb.End) })
		p.click("Walk")
		p.changes("walk", func() { p.clickAt(p.placeIn(".gallery .region", 0.5, 0.5)) })
		p.click("Build up")
		p.changes("buildup", func() { p.enter("Units so far", "5") })

		p.click("Back to the figures")
		p.settle()
		p.click("Look at unit 5")
		p.await(`shown("[data-shows=filter] canvas").at(-1)?.ariaLabel.startsWith("Unit 5 ")`)
		p.changes("unit", func() { p.press(".check input", " ") })

		p.click("Slow motion")
		for _, stage := range []string{"2. Encode", "3. Decode", "4. Compare", "5. Gradient", "6. Update"} {
			p.changes("step", func() { p.click(stage) })
		}
		p.await(`shown(".words").every((words) => words.textContent.includes("so it goes from")) && state.revision === %s`, revision)
	})
}

func TestADrawingAndMovedSlidersOutlastAVisitToAnotherTool(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.finish()
	const drawing = `[$(".pad > canvas").toDataURL(), $(".beside > ae-figure").wanted().strokes]`
	p.click("Draw your own")
	p.changes("drawing", p.drawStroke)
	drawn := p.run(drawing)
	p.click("Sliders")
	p.changes("sliders", func() { p.press(".units input", kb.End) })
	p.click("Draw")
	p.expect(drawing, drawn)
	p.click("Sliders")
	p.settle()
	p.expect(`shown(".moved").length`, "1")

	p.click("Back to the figures")
	p.click("+ Add")
	p.await(`state.runs.length === 3`)
	p.click("Draw your own")
	p.settle()
	p.expect(drawing, drawn)
}

func TestAFingerDrawsOnAPhone(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.click("Pause")
	p.chromium().do(chromedp.EmulateViewport(390, 844, chromedp.EmulateScale(3), chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.await(`innerWidth === 390`)
	p.chromium().do(chromedp.TapXY(p.placeIn("[data-opens=draw]", 0.5, 0.5)))
	p.changes("drawing", func() { p.chromium().do(chromedp.TapXY(p.placeIn(".pad", 0.5, 0.5))) })
	for _, tool := range []string{"Draw", "Code map", "Sliders", "Walk", "Build up", "One unit", "Shift", "Slow motion"} {
		p.run(`named("button", %q).click()`, tool)
		p.settle()
		p.await(`document.documentElement.scrollWidth <= 390 && shown("ae-explore button").every((b) => b.getBoundingClientRect().right <= 390)`)
	}
}

func TestAPhoneShowsTheNoiseAndItsEffectTogether(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.chromium().resize(390, 844)
	const slider = `$("ae-noise [type=range]").getBoundingClientRect()`
	p.await(`innerWidth === 390 && ` + slider + `.top > innerHeight`)
	p.click("Settings")
	p.await(slider + `.bottom < innerHeight && $("[name=answer]").getBoundingClientRect().bottom < $("ae-settings").getBoundingClientRect().top`)
	p.click("Done")
	p.await(slider + `.top > innerHeight`)
}

func TestTheTimelineMovesEveryFigure(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.finish()
	const allAt = `shown("ae-figure").every((f) => f.dataset.step == %v)`
	p.enter("Timeline", "0")
	p.await(allAt+` && $("ae-network .hint").textContent.includes("mean image")`, 0)
	p.press("ae-timeline input", kb.ArrowRight, kb.ArrowRight)
	p.await(allAt, 2)
	p.click("To now")
	p.await(allAt, "state.step")
	p.click("Replay")
	p.await(`app.view.step > 3`)
}

const formulas = `$("ae-formulas .lines").textContent.replaceAll("ˆ", "^")`

func TestFormulasFollowTheSettingsAndPointAtTheirPictures(t *testing.T) {
	inEveryBrowser(t, func(t *testing.T) {
		p := newSite(t).open(t, linkTo(quick))
		p.click("The encoder's formulas")
		p.await(formulas + `.includes("z=ReLU(Wx~+b)x^=σ(WTz+c)L=12‖x^−x‖2")`)
		p.clickOn(`$("[data-part=weights]")`)
		p.mouse(move, 5, 5)
		p.await(`$("ae-filters.pointed") && $("ae-formulas .hint").textContent.includes("the encoder's weights")`)
		p.click("Textbook: tied sigmoid")
		p.await(formulas + `.includes("y=σ(Wx~+b)z=σ(WTy+c)L=12‖z−x‖2") && $("[data-symbol=code]").textContent === "y"`)
		p.click("Textbook: untied")
		p.await(formulas + `.includes("x^=σ(Vz+c)L=‖x−x^‖2")`)
	})
}

func TestFormulasAndTheArrowAreThoseOfThePhaseInView(t *testing.T) {
	p := newSite(t).open(t, linkTo(`{"train_size": 1280, "holdout": 300, "epochs": 1, "layers": [20, 8], "pretrain": 1, "labels": 100}`))
	p.finish()
	p.click("The encoder's formulas")
	const arrow = `$("ae-network .arrow").textContent`
	p.await(formulas + `.includes("softmax") && ` + arrow + ` === "no noise"`)
	p.run(`app.look({ step: 1 })`)
	p.await(formulas + `.includes("z=ReLU(W1x~+b1)x^=σ(W1Tz+c1)") && !` + formulas + `.includes("W2") && ` + arrow + ` === "add noise"`)
}

func TestAToolThatDoesNotApplySaysWhy(t *testing.T) {
	p := newSite(t).open(t, linkTo(`{"dataset": "spiral"}`))
	p.click("Explore")
	p.await(`shown(".panel button:disabled").some((tool) => tool.title.includes("these are points"))`)
}
