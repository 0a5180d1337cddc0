package web_test

import (
	"context"
	"errors"
	"iter"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// One Chromium serves all the tests, since each can have a profile of its own in it.
var (
	chromiumAllocator, stopChromium = chromedp.NewExecAllocator(context.Background(),
		append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.Flag("disable-component-update", true))...)
	sharedChromium = sync.OnceValues(func() (context.Context, error) {
		ctx, _ := chromedp.NewContext(chromiumAllocator)
		return ctx, chromedp.Do(ctx)
	})
)

func TestMain(m *testing.M) {
	status := m.Run()
	stopChromium()
	os.Exit(status)
}

// chromium drives Chromium or Chrome by its DevTools protocol.
type chromium struct {
	t        *testing.T
	ctx      context.Context
	messages iter.Seq2[chromedp.ConsoleMessage, error]
	folder   string
	held     input.MouseButton
}

func startChromium(t *testing.T) driver {
	shared, err := sharedChromium()
	if errors.Is(err, exec.ErrNotFound) {
		skipWithout(t, "Chromium or Chrome")
	}
	check(t, err)
	return newChromiumTab(shared, t, chromedp.WithNewBrowserContext())
}

func newChromiumTab(parent context.Context, t *testing.T, options ...chromedp.ContextOption) *chromium {
	ctx, closeTab := chromedp.NewContext(parent, options...)
	c := &chromium{t: t, ctx: ctx, messages: chromedp.Console(ctx), folder: t.TempDir(), held: input.MouseButtonNone}
	t.Cleanup(closeTab)
	check(t, chromedp.Do(ctx))
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: "allow", DownloadPath: c.folder, BrowserContextID: chromedp.FromContext(ctx).BrowserContextID,
	})
	check(t, err)
	return c
}

// chromium is for what no other browser can be made to do, such as being a phone.
func (p *tab) chromium() *chromium {
	c, ok := p.driver.(*chromium)
	if !ok {
		p.t.Skip("this needs Chromium's protocol")
	}
	return c
}

// duplicate opens the same address in another tab of the same visitor.
func (p *tab) duplicate() *tab {
	other := newTab(p.t, newChromiumTab(p.chromium().ctx, p.t), p.run(`location.href`))
	other.settle()
	return other
}

func (c *chromium) do(steps ...chromedp.Action[chromedp.Void]) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	check(c.t, chromedp.Do(ctx, steps...))
}

func (c *chromium) navigate(address string) { c.do(chromedp.Navigate(address)) }
func (c *chromium) reload()                 { c.do(chromedp.Reload()) }
func (c *chromium) downloads() string       { return c.folder }

func (c *chromium) resize(width, height int) {
	c.do(chromedp.EmulateViewport(int64(width), int64(height)))
}

func (c *chromium) evaluate(promise string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](promise, chromedp.EvalAwaitPromise))
}

func (c *chromium) mouse(action mouseAction, x, y float64) {
	switch action {
	case move:
		c.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y, chromedp.ButtonType(c.held)))
	case down:
		c.held = input.MouseButtonLeft
		c.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	case up:
		c.held = input.MouseButtonNone
		c.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	}
}

func (c *chromium) keys(keys ...string) { c.do(chromedp.KeyEvent(strings.Join(keys, ""))) }

func (c *chromium) paste() {
	_, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}})
	check(c.t, err)
}

func (c *chromium) chooseFiles(selector string, paths ...string) {
	c.do(chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

func (c *chromium) console() (all []consoleMessage) {
	c.do(chromedp.Evaluate[chromedp.Void](`console.log("the end")`))
	for message, err := range c.messages {
		if err != nil || message.Text == "the end" {
			break
		}
		// Reading a canvas back, as only these tests do, earns a hint about speed.
		if !strings.Contains(message.Text, "willReadFrequently") {
			all = append(all, consoleMessage{message.String(), message.Source == "network"})
		}
	}
	return all
}
