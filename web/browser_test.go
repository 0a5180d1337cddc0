package web_test

import (
	"flag"
	"os"
	"path"
	"testing"
)

var usualBrowser = flag.String("browser", "chromium", "for the tests that run in one browser: chromium, firefox or webkit")

// driver works one tab of a browser. A failure ends the test, but for that of a script.
type driver interface {
	navigate(address string)
	reload()
	resize(width, height int) // as nearly as a window allows
	evaluate(promise string) (string, error)
	mouse(action mouseAction, x, y float64)
	keys(keys ...string) // characters, or those of package kb
	paste()
	chooseFiles(selector string, paths ...string)
	downloads() (folder string)
	console() []consoleMessage
}

type mouseAction int

const (
	move mouseAction = iota
	down
	up
)

type consoleMessage struct {
	text    string
	network bool // it is about a request, and not from a script
}

// browsers each start with an empty profile, and stop with the test.
var browsers = map[string]func(*testing.T) driver{"chromium": startChromium, "firefox": startFirefox, "webkit": startWebKit}

// inEveryBrowser makes a subtest for each.
func inEveryBrowser(t *testing.T, test func(*testing.T)) {
	for _, name := range []string{"chromium", "firefox", "webkit"} {
		t.Run(name, test)
	}
}

// browserOf names the one that a test is named after, or else the usual one.
func browserOf(t *testing.T) string {
	if name := path.Base(t.Name()); browsers[name] != nil {
		return name
	}
	if browsers[*usualBrowser] == nil {
		t.Fatalf("there is no browser %q", *usualBrowser)
	}
	return *usualBrowser
}

// skipWithout skips a test for lack of a tool, except in CI, which must run them all.
func skipWithout(t *testing.T, tool string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("this needs %s", tool)
	}
	t.Skipf("this needs %s", tool)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
