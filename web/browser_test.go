package web_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/server"
	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/store"
	"autoencoder-playground/web"
)

const patience = 40 * time.Second

const noBrowser = `
**************************************************************************
*  THE BROWSER TESTS WERE SKIPPED: no Chromium or Chrome is installed.   *
*  The page has NOT been tested.                                         *
**************************************************************************`

var (
	browser      context.Context
	browserError error
)

func TestMain(m *testing.M) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.Flag("disable-component-update", true))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	browser, _ = chromedp.NewContext(allocator)
	browserError = chromedp.Do(browser)
	status := m.Run()
	stop()
	if errors.Is(browserError, exec.ErrNotFound) {
		fmt.Println(noBrowser)
	}
	os.Exit(status)
}

// site is a real server, whose connections can be cut.
type site struct {
	*httptest.Server
	sessions    *session.Manager
	saved       *store.Store
	where       server.Site
	limits      session.Limits
	connections sync.Map
}

func newSite(t *testing.T) *site {
	if errors.Is(browserError, exec.ErrNotFound) && os.Getenv("CI") == "" {
		t.Skip("no browser")
	} else if browserError != nil {
		t.Fatal(browserError)
	}
	s := &site{limits: session.DefaultLimits}
	s.start(t, "127.0.0.1:0", t.TempDir())
	t.Cleanup(s.stop)
	return s
}

func (s *site) start(t *testing.T, address, folder string) {
	library, lessonError := lesson.Load(web.Lessons, "lessons")
	listener, listenError := net.Listen("tcp", address)
	var storeError error
	s.saved, storeError = store.Open(folder)
	if errors.Join(lessonError, listenError, storeError) != nil {
		t.Fatal(lessonError, listenError, storeError)
	}
	s.sessions = session.NewManager(s.saved, s.limits, library)
	s.Server = &httptest.Server{Listener: laggingListener{listener}, Config: server.New(s.sessions, s.where)}
	s.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			s.connections.Store(conn, true)
		}
	}
	s.Start()
}

func (s *site) stop() {
	s.sessions.Close()
	s.CloseClientConnections()
	s.Close()
	s.saved.Close()
}

func (s *site) restart(t *testing.T) {
	s.stop()
	s.start(t, s.Listener.Addr().String(), s.saved.Folder())
}

func (s *site) dropSockets() {
	for conn := range s.connections.Range {
		conn.(net.Conn).Close()
	}
}

// tab is a page in a browser profile of its own. Anything in its console fails the test, but for the
// refusals that the test expects.
type tab struct {
	t        *testing.T
	ctx      context.Context
	refusals bool
}

func (s *site) open(t *testing.T, path string) *tab {
	p := s.visit(t, path)
	p.run(`state.owner && app.send({ type: "pace", pace: "slow" })`) // so that a busy machine cannot miss the training
	p.settle()
	return p
}

// visit opens the page, and touches nothing.
func (s *site) visit(t *testing.T, path string) *tab {
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithNewBrowserContext())
	p := &tab{t: t, ctx: ctx}
	console := chromedp.Console(ctx)
	t.Cleanup(func() {
		p.run(`console.log("the end")`)
		for message, err := range console {
			if err != nil || message.Text == "the end" {
				break
			}
			// Reading a canvas back, as only these tests do, earns a hint about speed.
			if (!p.refusals || message.Source != "network") && !strings.Contains(message.Text, "willReadFrequently") {
				t.Errorf("the console says: %v", message)
			}
		}
		closeTab()
	})
	p.do(chromedp.EmulateViewport(1440, 900), chromedp.Navigate(s.URL+"/"+path))
	p.await(`state.status`)
	return p
}

func linkTo(experiment string) string { return "#experiment=" + url.QueryEscape(experiment) }

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

// The helpers that every script can use.
const prelude = `const { app } = await import("./js/app.js"), { state } = app;
	const $ = (selector) => document.querySelector(selector);
	const shown = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
	const named = (selector, name) => shown(selector).find((e) => (e.ariaLabel ?? e.textContent) === name);`

// run evaluates a JavaScript expression, and returns its value as a string.
func (p *tab) run(expression string, values ...any) string {
	p.t.Helper()
	script := fmt.Sprintf("(async () => { %s return String(await (%s)); })()", prelude, fmt.Sprintf(expression, values...))
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return result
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
	p.await(`state.id && !app.editing && shown("ae-figure").length > 0 &&
		shown("ae-figure").every((f) => f.ariaBusy === "false" && !f.dataset.error && f.querySelector("canvas").ariaLabel)`)
}

// click clicks the button, tab or summary of a name with the mouse. If the page moves under the mouse, as it may
// while figures arrive, the stray click is swallowed and it aims again.
func (p *tab) click(name string) {
	p.t.Helper()
	target := fmt.Sprintf(`named("button:enabled, summary b, label", %q)`, name)
	p.await("%s", target)
	p.run(`window.aiming = new AbortController()`)
	p.run(`["mousedown", "click"].forEach((type) => addEventListener(type, (event) => {
		if (!%s?.contains(event.target)) event.preventDefault(), event.stopImmediatePropagation();
		else if (type === "click") aiming.abort();
	}, { capture: true, signal: aiming.signal }))`, target)
	for range 5 {
		p.do(chromedp.MouseClickXY(p.locate(target, 0.5, 0.5)))
		if p.run(`aiming.signal.aborted`) == "true" {
			return
		}
	}
	p.t.Fatalf("the mouse cannot reach %q", name)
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
