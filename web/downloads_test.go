package web_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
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
			if file := p.save("filters." + format); !bytes.Contains(file, []byte(mark)) {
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
				if browserOf(t) == "webkit" { // whose library on Linux takes a close between two chunks for the end
					w.Header().Set("Content-Length", "2000000")
				}
				_, _ = io.WriteString(w, strings.Repeat("half", 250_000))
				panic(http.ErrAbortHandler)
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
