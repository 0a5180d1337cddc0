package web_test

import (
	"fmt"
	"net/url"
	"testing"
	"time"
)

const patience = 40 * time.Second

// tab is the page in a browser. Anything in its console fails the test, unless the test expects it.
type tab struct {
	driver
	t        *testing.T
	refusals bool // requests may fail
	faults   bool // scripts may fail
}

func (s *site) open(t *testing.T, path string) *tab {
	p := s.visit(t, path)
	p.run(`state.owner && app.send({ type: "pace", pace: "slow" })`) // so that a busy machine cannot miss the training
	p.settle()
	return p
}

// visit opens the page as a new visitor, and touches nothing.
func (s *site) visit(t *testing.T, path string) *tab {
	return newTab(t, browsers[browserOf(t)](t), s.URL+"/"+path)
}

func newTab(t *testing.T, d driver, address string) *tab {
	p := &tab{driver: d, t: t}
	t.Cleanup(func() {
		for _, message := range p.console() {
			if message.network && !p.refusals || !message.network && !p.faults {
				t.Errorf("the console says: %s", message.text)
			}
		}
	})
	p.resize(1440, 900)
	p.navigate(address)
	p.await(`state.status`)
	return p
}

func linkTo(experiment string) string { return "#experiment=" + url.QueryEscape(experiment) }

// The helpers that every script can use.
const prelude = `if (!window.app) await new Promise((onload) =>
		document.head.append(Object.assign(document.createElement("script"), { type: "module", src: "expose.js", onload })));
	const { app } = window, { state } = app;
	const $ = (selector) => document.querySelector(selector);
	const shown = (selector) => [...document.querySelectorAll(selector)]
		.filter((e) => e.getClientRects().length && !e.matches("details:not([open]) > :not(summary), details:not([open]) > :not(summary) *"));
	const named = (selector, name) => shown(selector).find((e) => (e.getAttribute("aria-label") ?? e.textContent) === name);`

// run evaluates a JavaScript expression, and returns its value as a string.
func (p *tab) run(expression string, values ...any) string {
	p.t.Helper()
	script := fmt.Sprintf("(async () => { %s return String(await (%s)); })()", prelude, fmt.Sprintf(expression, values...))
	result, err := p.evaluate(script)
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return result
}

func (p *tab) expect(expression, want string) {
	p.t.Helper()
	if got := p.run("%s", expression); got != want {
		p.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// await waits for a condition to hold. One that throws, since what it looks at is not there yet, does not hold.
func (p *tab) await(condition string, values ...any) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(15 * time.Millisecond) {
		outcome := p.run("(async () => Boolean("+condition+"))().catch(String)", values...)
		if outcome == "true" {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("%s is still %s, with %s", fmt.Sprintf(condition, values...), outcome, p.run(circumstances))
		}
	}
}

const circumstances = `JSON.stringify({
	notices: $("ae-notices").innerText, editing: app.editing, status: state.status, step: state.step, lesson: state.lesson, view: app.view,
	figures: shown("ae-figure").map((f) => ({ ...f.dataset, busy: f.ariaBusy, wanted: f.wanted() })), experiment: state.experiment,
})`

// settle waits until every edit is answered and every figure in view has been drawn.
func (p *tab) settle() {
	p.t.Helper()
	p.await(`state.id && !app.editing && shown("ae-figure, .wipe").length > 0 && shown(".wipe").every((wipe) => wipe.ariaBusy === "false") &&
		shown("ae-figure:not(.veiled, .unsuited)").every((f) => f.ariaBusy === "false" && !f.dataset.error && f.querySelector("canvas").ariaLabel)`)
}

// click clicks the button, tab or summary of a name.
func (p *tab) click(name string) {
	p.t.Helper()
	p.clickOn(`named("button:enabled:not(.primary[aria-disabled=true]), summary b, label", %q)`, name)
}

// clickOn clicks an element with the mouse. If the page moves under the mouse, as it may while figures arrive, the
// stray click is swallowed and it aims again.
func (p *tab) clickOn(element string, values ...any) {
	p.t.Helper()
	target := fmt.Sprintf(element, values...)
	p.await("%s", target)
	p.run(`window.aiming = new AbortController()`)
	p.run(`["mousedown", "click"].forEach((type) => addEventListener(type, (event) => {
		if (!%s?.contains(event.target)) event.preventDefault(), event.stopImmediatePropagation();
		else if (type === "click") aiming.abort();
	}, { capture: true, signal: aiming.signal }))`, target)
	for range 5 {
		p.clickAt(p.locate(target, 0.5, 0.5))
		if p.run(`aiming.signal.aborted`) == "true" {
			return
		}
	}
	p.t.Fatalf("the mouse cannot reach %s", target)
}

func (p *tab) clickAt(x, y float64) {
	p.mouse(move, x, y)
	p.mouse(down, x, y)
	p.mouse(up, x, y)
}

// press gives the focus to the last element that a selector finds, and types.
func (p *tab) press(selector string, keys ...string) {
	p.t.Helper()
	p.await(`shown(%q).length`, selector)
	p.run(`shown(%q).at(-1).focus()`, selector)
	p.keys(keys...)
}

// locate scrolls to an element, and returns where a place in it, from 0 to 1, is on the screen once it holds
// still. A click goes by the last frame that was drawn, so it must not follow a scroll at once.
func (p *tab) locate(element string, x, y float64) (left, top float64) {
	_, _ = fmt.Sscan(p.run(`(async (find) => {
		for (let last, now; ; last = now) {
			find().scrollIntoView({ block: "center" });
			for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
			const box = find().getBoundingClientRect();
			if ((now = [box.x + %v * box.width, box.y + %v * box.height].join(" ")) === last) return now;
		}
	})(() => %s)`, x, y, element), &left, &top)
	return left, top
}

// enter gives a value to the input or select of a name.
func (p *tab) enter(name, value string) {
	p.t.Helper()
	p.await(`named("input, select", %q)`, name)
	p.run(`((e) => { e.value = %q; for (const type of ["input", "change"]) e.dispatchEvent(new Event(type)); })(named("input, select", %q))`, value, name)
}

func (p *tab) finish() {
	p.t.Helper()
	p.enter("Pace", "full")
	p.await(`state.status === "finished"`)
}
