package web_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

type object = map[string]any

// command is one of WebDriver's, by its name in Firefox and its path over HTTP.
type command struct{ name, path string }

// webDriver drives a browser by the commands of https://www.w3.org/TR/webdriver2/.
type webDriver struct {
	t      *testing.T
	send   func(command, object) (json.RawMessage, error)
	folder string
}

func (w *webDriver) must(c command, parameters object) json.RawMessage {
	w.t.Helper()
	value, err := w.send(c, parameters)
	check(w.t, err)
	return value
}

func (w *webDriver) script(promise string) string {
	w.t.Helper()
	text, err := w.evaluate(promise)
	check(w.t, err)
	return text
}

func (w *webDriver) evaluate(promise string) (text string, err error) {
	value, err := w.send(command{"ExecuteScript", "execute/sync"}, object{"script": "return " + promise, "args": []any{}})
	if err != nil {
		return "", err
	}
	return text, json.Unmarshal(value, &text)
}

// WebDriver cannot read the console, so the page's errors are noted as they come.
const noteErrors = `["error", "unhandledrejection"].forEach((type) => window.addEventListener(type, (event) => {
	sessionStorage.errors = (sessionStorage.errors ?? "") + (event.message ?? event.reason) + "\n";
})) ?? ""`

func (w *webDriver) navigate(address string) {
	w.must(command{"Navigate", "url"}, object{"url": address})
	w.script(noteErrors)
}

func (w *webDriver) reload() {
	w.must(command{"Refresh", "refresh"}, object{})
	w.script(noteErrors)
}

func (w *webDriver) console() (all []consoleMessage) {
	for line := range strings.Lines(w.script(`sessionStorage.errors ?? ""`)) {
		all = append(all, consoleMessage{text: line})
	}
	return all
}

func (w *webDriver) downloads() string { return w.folder }

func (w *webDriver) resize(width, height int) {
	var frameWidth, frameHeight int
	_, _ = fmt.Sscan(w.script(`[outerWidth - innerWidth, outerHeight - innerHeight].join(" ")`), &frameWidth, &frameHeight)
	w.must(command{"SetWindowRect", "window/rect"}, object{"width": width + frameWidth, "height": height + frameHeight})
}

func (w *webDriver) perform(device string, actions ...object) {
	w.must(command{"PerformActions", "actions"}, object{"actions": []object{{"id": device, "type": device, "actions": actions}}})
}

func (w *webDriver) mouse(action mouseAction, x, y float64) {
	w.perform("pointer", map[mouseAction]object{
		move: {"type": "pointerMove", "x": int(x), "y": int(y), "duration": 0},
		down: {"type": "pointerDown", "button": 0},
		up:   {"type": "pointerUp", "button": 0},
	}[action])
}

const controlKey = "\uE009"

var webDriverKeys = map[string]string{
	kb.Enter: "\uE007", kb.Escape: "\uE00C", kb.PageUp: "\uE00E", kb.PageDown: "\uE00F", kb.End: "\uE010",
	kb.ArrowLeft: "\uE012", kb.ArrowUp: "\uE013", kb.ArrowRight: "\uE014", kb.ArrowDown: "\uE015", kb.F5: "\uE035",
}

func key(action, value string) object { return object{"type": action, "value": value} }

func (w *webDriver) keys(keys ...string) {
	for character := range strings.SplitSeq(strings.Join(keys, ""), "") {
		value := cmp.Or(webDriverKeys[character], character)
		w.perform("key", key("keyDown", value), key("keyUp", value))
	}
}

func (w *webDriver) paste() {
	w.perform("key", key("keyDown", controlKey), key("keyDown", "v"), key("keyUp", "v"), key("keyUp", controlKey))
}

func (w *webDriver) chooseFiles(selector string, paths ...string) {
	var element map[string]string
	check(w.t, json.Unmarshal(w.must(command{"FindElement", "element"}, object{"using": "css selector", "value": selector}), &element))
	id := element["element-6066-11e4-a52e-4f735466cecf"]
	w.must(command{"ElementSendKeys", "element/" + id + "/value"}, object{"id": id, "text": strings.Join(paths, "\n")})
}

// program prepares the first of some programs that is installed, to be stopped with the test.
func program(t *testing.T, names []string, arguments ...string) *exec.Cmd {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			ctx, stop := context.WithCancel(context.Background())
			cmd := exec.CommandContext(ctx, path, arguments...)
			cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 5*time.Second
			t.Cleanup(func() {
				stop()
				_ = cmd.Wait() // which only says that it was interrupted
			})
			return cmd
		}
	}
	skipWithout(t, strings.Join(names, " or "))
	return nil
}

// eventually tries something until it succeeds.
func eventually[T any](t *testing.T, try func() (T, error)) T {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(15 * time.Millisecond) {
		result, err := try()
		if err == nil {
			return result
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}
