package web_test

import (
	"flag"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

var seed = flag.Uint64("seed", 7, "of the random walk")

const quick = `{"dataset": "fashion", "train_size": 1280, "holdout": 300, "epochs": 4, "runs": [{"layers": [4]}, {"layers": [16]}]}`

func TestThePageOpensTrainingAndFitsTheScreen(t *testing.T) {
	inEveryBrowser(t, func(t *testing.T) {
		p := newSite(t).open(t, "")
		const picture = `$("[data-shows=triples] canvas").toDataURL()`
		p.await(`state.status === "running" && state.runs.map((run) => run.name) == "code 2,code 8,code 32,code 128"`)
		p.await(picture+` !== %q`, p.run(picture))
		for _, size := range [][2]int{{1440, 900}, {1280, 720}, {390, 844}} {
			p.resize(size[0], size[1])
			p.await(`document.documentElement.scrollWidth <= innerWidth && (innerWidth < 1000 || document.documentElement.scrollHeight <= innerHeight) &&
			shown("ae-figure").every((f) => f.firstChild.offsetWidth <= f.offsetWidth && f.firstChild.offsetHeight <= f.offsetHeight)`)
			p.await(`shown("ae-figure canvas").every((c) => Number.isInteger(c.getBoundingClientRect().width / c.width))`)
		}
	})
}

func TestAPresetKeepsTheFiltersInViewAndNoFigureComplains(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.resize(1280, 720)
	p.run(`new MutationObserver((changes) => (window.complaint ??= changes[0].target.dataset.error))
		.observe(document.body, { subtree: true, attributeFilter: ["data-error"] })`)
	for _, preset := range [][2]string{{"Sparse", "activity"}, {"Deep", "features"}} {
		p.click(preset[0])
		p.await(`shown("[data-shows=%s]").length && document.documentElement.scrollHeight <= 720`, preset[1])
		p.settle()
	}
	if complaint := p.run(`window.complaint ?? ""`); complaint != "" {
		t.Errorf("a figure said: %s", complaint)
	}
	p.run(`app.look({ layer: 99 })`)
	p.await(`$("ae-filters ae-figure").dataset.error?.includes('"layer"')`)
}

func TestPauseStepResetAndUndo(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.await(`state.step > 2`)
	p.click("Pause")
	p.await(`state.status === "paused"`)
	step := p.run(`state.step`)
	p.click("Step")
	p.await(`state.step === %s + 1`, step)
	p.click("Reset")
	p.await(`state.step === 0 && $("ae-network .hint").textContent.includes("mean image")`)
	p.click("Undo")
	p.await(`state.step === %s + 1`, step)
	p.click("Play")
	p.finish()
	p.click("Train 4 more epochs")
	p.await(`state.status === "finished" && state.epoch === 8`)
}

func TestALinkRepeatsLiveEdits(t *testing.T) {
	s := newSite(t)
	p := s.open(t, linkTo(quick))
	p.await(`state.step > 2`)
	p.click("Masking")
	p.await(`$("[data-shows=triples] canvas").ariaLabel.includes("masking noise")`)
	p.click("Hold the test noise")
	p.enter("Noise level", "0.2")
	p.await(`app.run.settings.level === 0.2 && app.run.settings.test_level === 0.5 && state.undos === 0`)
	p.finish()
	p.click("Share")
	p.await(`$("dialog[open] .advice")?.textContent.includes("--addr 0.0.0.0") && !$(".qr")`)

	other := s.open(t, strings.TrimPrefix(p.run(`named("input", "Run this experiment").value`), s.URL+"/"))
	other.finish()
	if got, want := other.run(scores), p.run(scores); got != want || other.run(`state.id`) == p.run(`state.id`) {
		t.Errorf("the link ends with the errors %s, and the session with %s", got, want)
	}
}

func TestAReloadAndADroppedSocketRejoinAndAStrangerOnlyWatches(t *testing.T) {
	s := newSite(t)
	p := s.open(t, linkTo(quick))
	p.click("Pause")
	p.await(`state.status === "paused"`)
	id, step := p.run(`state.id`), p.run(`state.step`)
	p.reload()
	p.await(`state.id === %q && state.owner && state.step === %s`, id, step)

	viewer := s.open(t, "?session="+id)
	viewer.await(`named("button", "Step").matches(":disabled") && named("button", "Masking").matches(":disabled")`)
	s.dropSockets()
	p.click("Step")
	for _, page := range []*tab{p, viewer} {
		page.await(`state.id === %q && $("[data-shows=triples]").dataset.step == %s + 1`, id, step)
	}
	viewer.click("Make my own copy")
	viewer.await(`state.owner && state.id !== %q && state.step === %s + 1`, id, step)
	viewer.click("Step")
	viewer.await(`state.step === %s + 2`, step)
	p.await(`state.step === %s + 1`, step)
}

func TestAnySettingCanBeCompared(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.enter("The setting to compare", "tied")
	p.await(`state.runs.map((run) => run.name + run.settings.layers) == "tied16,untied16"`)
	for name := range strings.SplitSeq(p.run(`[...named("select", "The setting to compare").options].map((o) => o.value)`), ",") {
		p.enter("The setting to compare", name)
		p.await(`app.differs(%q) && !$(".notice.error")`, name)
		p.settle()
	}
	p.enter("The setting to compare", "layers")
	for runs := 4; runs < 8; runs++ {
		p.await(`state.runs.length === %d`, runs)
		p.click("+ Add")
	}
	p.await(`new Set(state.runs.map((run) => run.name)).size === 8 && named("button", "+ Add").disabled`)
	p.click("code 8")
	p.enter("Name", "<b>mine</b>")
	p.await(`named("button", "<b>mine</b>") && named("b.label", "<b>mine</b>")`)
	p.click("Remove this run")
	p.await(`state.runs.length === 7 && !state.runs.some((run) => run.settings.layers == 8)`)
}

func TestTheLayerEditorAndTheStackedDiagram(t *testing.T) {
	p := newSite(t).open(t, linkTo(`{"dataset": "fashion", "train_size": 1280, "holdout": 300, "layers": [8], "pretrain": 1, "labels": 100}`))
	p.click("Reset")
	p.click("Network")
	p.click("+ Layer")
	p.enter("Width of layer 1", "20")
	const roles = `shown("[data-half=encoder] .layer b").map((b) => b.textContent)`
	p.await(`app.run.settings.layers == "20,8" && ` + roles + ` == "learning,waiting"`)
	p.run(`Promise.all(Array.from({ length: 21 }, () => app.send({ type: "step" })))`)
	p.await(roles + ` == "frozen,learning"`)
	p.click("Play")
	p.finish()
	for tab, want := range map[string]string{"Label error": "misclassified", "Confusion": "commonest mistake", "Mistakes": "wrong", "Features": "In layer 2"} {
		p.click(tab)
		p.await(`$("[card=inside] canvas").ariaLabel.includes(%q)`, want)
	}
	p.run(`app.look({ tool: "map" })`)
	p.settle()
	p.await(`$("ae-explore").innerText.match(/No decoder/g).length === 1`)
}

func TestSparsityBringsItsSettingsAndSaysSo(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.click("Sparsity")
	p.enter("Sparsity β", "1")
	p.await(`app.run.settings.code === "sigmoid" && $(".notice").textContent.includes("sigmoid") && $("[data-shows=activity]")`)
}

func TestWhatGoesWrongIsExplained(t *testing.T) {
	s := newSite(t)
	p := s.open(t, linkTo(`{"level": 9}`))
	p.refusals = true
	p.await(`$(".notice.error").textContent.includes('"level" must be a number')`)

	p = s.open(t, linkTo(`{"train_size": 640, "output": "linear", "optimizer": "sgd", "runs": [{"rate": 3}, {"rate": 0.01}]}`))
	p.await(`$(".notice.trouble")?.textContent.includes("rate 3: Diverged")`)
	p.finish()
	p.await(`state.runs[1].epoch === 5`)

	p = s.open(t, linkTo(`{"train_size": 640, "output": "linear", "optimizer": "sgd", "rate": 3}`))
	p.finish()
	p.click("Start again")
	p.await(`state.status === "finished" && state.epoch === 5 && !app.run.diverged`)
}

// Pressing the button ends the typing, and the answer to that comes before the mouse is let go.
func TestAClickThatEndsTheTypingOfAWidthStillCounts(t *testing.T) {
	p := newSite(t).open(t, linkTo(`{"train_size": 640, "layers": [4]}`))
	p.click("Network")
	p.press("[data-setting=layers] input", kb.End, "0")
	x, y := p.locate(`named("button", "+ Layer")`, 0.5, 0.5)
	p.mouse(move, x, y)
	p.mouse(down, x, y)
	p.await(`app.run.settings.layers == "40" && !app.editing`)
	p.mouse(up, x, y)
	p.await(`app.run.settings.layers == "80,40"`)
}

// Each turn works one control, chosen at random among all that are on the page.
func TestARandomWalkOverTheControlsBreaksNothing(t *testing.T) {
	t.Run("dense", func(t *testing.T) { walkAtRandom(newSite(t).open(t, linkTo(quick)), 120, "") })
	t.Run("convolutional", func(t *testing.T) {
		p := newSite(t).open(t, linkTo(quickConvolutions))
		p.run(`app.look({ tool: "maps" })`)
		// It keeps to the tools and the networks' form, since most other controls would lead away from convolutions.
		walkAtRandom(p, 60, ":is(ae-explore, ae-network, ae-filters, ae-compare, .network, [data-setting=vary]) ")
	})
}

func walkAtRandom(p *tab, turns int, within string) {
	p.run(`shown("details").forEach((details) => (details.open = true))`)
	controls := `($("dialog[open]") ? "dialog " : "` + within + `") +
		":is(.mosaic, :is(button, select, [type=range], [type=checkbox]):enabled:not(.danger, .choose, .save))"`
	random := rand.New(rand.NewPCG(*seed, 8))
	for range turns {
		used := p.run(`((controls, which, how) => {
			const e = controls[Math.floor(which * controls.length)];
			const { x, y, width, height } = e.getBoundingClientRect();
			if (e.matches(".mosaic"))
				e.dispatchEvent(new PointerEvent("pointermove", { bubbles: true, clientX: x + how * width, clientY: y + how * height }));
			else if (e.matches("select")) e.selectedIndex = Math.floor(how * e.length);
			else if (e.matches("[type=range]")) e.value = Math.round(how * e.max);
			else e.click();
			if (!e.matches("button, [type=checkbox]")) for (const type of ["input", "change"]) e.dispatchEvent(new Event(type));
			return e.ariaLabel ?? e.textContent;
		})(shown(`+controls+`), %v, %v)`, random.Float64(), random.Float64())
		p.settle()
		if message := p.run(`$(".notice.error")?.textContent ?? ""`); message != "" {
			p.t.Fatalf("after %q: %s", used, message)
		}
	}
}

func TestADoubleClickNeitherClosesItsDialogNorUndoesTooMuch(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.finish()
	p.click("Reset")
	p.await(`state.undos === 1`)
	p.run(`[1, 2].forEach(() => named("button", "Undo").click())`)
	p.await(`state.undos === 0`)
	p.run(`app.send({ type: "keep" })`) // which is answered after both
	p.await(`!$(".notice.error")`)

	const clickOutside = `($("dialog").dispatchEvent(new MouseEvent("mousedown", { detail: %d })), Boolean($("dialog[open]")))`
	p.click("Lessons")
	p.await(`$("dialog[open]")`)
	if second, single := p.run(clickOutside, 2), p.run(clickOutside, 1); second != "true" || single != "false" {
		t.Errorf("the dialog is open after a second click: %s, and after a single one: %s", second, single)
	}
}

func TestPointingAtAPictureDoesNotCoverIt(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.click("The encoder's formulas")
	p.await(`app.view.formulas && shown("[data-opens]").every((cover) => getComputedStyle(cover).backgroundColor === "rgba(0, 0, 0, 0)")`)
}

func TestAFaultInAScriptIsNotBlamedOnTheNetwork(t *testing.T) {
	s := newSite(t)
	p := s.open(t, linkTo(quick))
	p.faults, p.refusals = true, true
	const said = `$(".notice.error").textContent`
	p.run(`app.send(() => app.missing())`)
	p.await(said + `.startsWith("Nothing was changed: the page has a fault (TypeError")`)
	p.run(`(app.view.tabs = null, app.look({}))`)
	p.await(said + `.startsWith("Something went wrong: the page has a fault (TypeError")`)
	p.run(`app.look({ tabs: {} })`)

	s.intercept("/files", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	p.click("Export")
	p.await(said + ` === "The files could not be listed: the server cannot be reached."`)
}

func TestAMenuShowsAllItsTextAndClosesAsMenusDo(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	const open = `shown(".panel").map((panel) => panel.className)`
	p.click("What this shows")
	p.expect(`shown(".panel").map((panel) => panel.scrollWidth <= panel.clientWidth)`, "true")
	p.click("Explore")
	p.expect(open, "panel explore")
	p.press(".panel button", kb.Escape)
	p.expect(`[`+open+`.length, document.activeElement.ariaLabel]`, "0,Explore")
	p.click("Download")
	p.click("Pause")
	p.expect(open, "")
}

func TestTheThemeColoursThePageAndTheRuns(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	const colours = `[getComputedStyle($("aside")).backgroundColor, getComputedStyle($("aside")).getPropertyValue("--run-1")]`
	for _, theme := range [][2]string{{"dark", "rgb(24, 34, 49)"}, {"light", "rgb(255, 255, 255)"}} {
		p.run(`app.look({ dark: %v })`, theme[0] == "dark")
		p.expect(colours, theme[1]+","+p.run(`app.catalogue.themes.%s.runs[1]`, theme[0]))
	}
}
