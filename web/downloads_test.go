package web_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// save presses the button that saves a file, and returns what arrives on the disk.
func (p *tab) save(name string) []byte {
	p.t.Helper()
	p.run(`((create) => (URL.createObjectURL = (blob) => (window.saving = blob, create(blob))))(URL.createObjectURL)`)
	p.run(`delete window.saving`)
	p.clickOn(`shown(".save").find((button) => button.title === %q)`, name)
	p.await(`window.saving`)
	size := p.run(`saving.size`)
	return eventually(p.t, func() ([]byte, error) {
		content, err := os.ReadFile(filepath.Join(p.downloads(), name))
		if err == nil && strconv.Itoa(len(content)) != size {
			err = fmt.Errorf("%s has %d bytes of %s", name, len(content), size)
		}
		return content, err
	})
}

func TestFiguresAndExportsDownload(t *testing.T) {
	inEveryBrowser(t, func(t *testing.T) {
		p := newSite(t).open(t, linkTo(quick))
		p.finish()
		p.click("All the filters of code 16")
		p.await(`$("dialog[open] canvas").ariaLabel.includes("16 encoder filters")`)
		for format, mark := range map[string]string{"png": "\x89PNG", "svg": "<svg", "pdf": "%PDF"} {
			if file := p.save("filters-code-16." + format); !bytes.Contains(file, []byte(mark)) {
				t.Errorf("the %s begins %.20q", format, file)
			}
		}
		p.click("Close")
		p.click("Export")
		file := p.save("results.zip")
		if _, err := zip.NewReader(bytes.NewReader(file), int64(len(file))); err != nil {
			t.Error(err)
		}
	})
}

func TestAToolOffersEachColumnAsItIsOnScreen(t *testing.T) {
	s := newSite(t)
	p := s.open(t, linkTo(quick))
	p.finish()
	p.run(`app.set(() => ({ name: "β/宽 0.5" }), "", 0)`)
	// saves checks that the menu's file is the figure with some options.
	saves := func(name, figure string) {
		t.Helper()
		p.click("Download")
		got := p.save(name)
		p.keys(kb.Escape)
		response, err := http.Get(s.URL + "/api/sessions/" + p.run(`state.id`) + "/figures/" + figure)
		check(t, err)
		defer response.Body.Close()
		if want, _ := io.ReadAll(response.Body); !bytes.Equal(got, want) {
			t.Errorf("%s is not %s", name, figure)
		}
	}
	p.click("Look at unit 2") // of the first run
	p.press(".knobs [type=number]", kb.End, "7")
	p.press(".check input", " ")
	saves("filter-β-宽-0.5.png", "filter.png?run=0&unit=2")
	saves("unit-code-16.png", "unit.png?run=1&unit=7&off=true")

	p.click("Slow motion")
	p.click("3. Decode")
	saves("step-β-宽-0.5.png", "step.png?run=0&stage=2")

	p.click("Sliders")
	p.changes("sliders", func() { p.press(".units input", kb.End) })
	set := p.run(`JSON.stringify(JSON.stringify({ 15: Number(shown(".units input").at(-1).valueAsNumber.toPrecision(4)) }))`)
	saves("sliders-code-16.png", "sliders.png?run=1&image=0&set="+url.QueryEscape(set))
	saves("sliders-β-宽-0.5.png", "sliders.png?run=0&image=0")

	p.click("Code map")
	p.click("Download")
	p.expect(`shown(".panel h3, .panel span").map((e) => e.textContent).join("; ")`,
		"β/宽 0.5; Code map; The point, decoded; The map, decoded; code 16; Code map; The point, decoded; The map, decoded")
}

func TestAFailedExportSaysSoAndSavesNothing(t *testing.T) {
	inEveryBrowser(t, func(t *testing.T) {
		s := newSite(t)
		p := s.open(t, linkTo(quick))
		p.refusals = true
		p.click("Pause")
		p.click("Export")
		for reason, answer := range map[string]http.HandlerFunc{
			"there is no room": func(w http.ResponseWriter, _ *http.Request) {
				http.Error(w, `{"error": "there is no room"}`, http.StatusInternalServerError)
			},
			"the server cannot be reached": badGateway,
			"the transfer was cut short": func(w http.ResponseWriter, _ *http.Request) {
				_, _ = io.WriteString(w, strings.Repeat("half", 250_000))
				conn, _, _ := http.NewResponseController(w).Hijack()
				_ = conn.(laggingConn).Conn.(*net.TCPConn).SetLinger(0) // as the server does
				conn.Close()
			},
		} {
			s.intercept("results.zip", answer)
			p.clickOn(`$("[title='results.zip']")`)
			p.await(`$(".notice.error").textContent === "results.zip was not saved: %s."`, reason)
			p.await(`((box) => document.elementFromPoint(box.x + 20, box.y + 20).closest(".error"))($(".notice.error").getBoundingClientRect())`)
		}
		p.save("curves.csv")
		if failed, _ := filepath.Glob(filepath.Join(p.downloads(), "results*")); len(failed) > 0 {
			t.Errorf("it saved %v", failed)
		}
	})
}
