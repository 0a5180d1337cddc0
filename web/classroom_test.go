package web_test

import (
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// pictures writes a dozen colour pictures, and a file that is none.
func pictures(t *testing.T) (paths []string) {
	folder := t.TempDir()
	for i := range 13 {
		paths = append(paths, filepath.Join(folder, fmt.Sprintf("<b>%d.png", i)))
		file, err := os.Create(paths[i])
		if picture := image.NewRGBA(image.Rect(0, 0, 20, 16)); err == nil && i < 12 {
			for p := range 20 * 16 {
				picture.Set(p%20, p/20, color.RGBA{uint8(20 * i), uint8(p % 20 * 12), uint8(p * i), 255})
			}
			err = png.Encode(file, picture)
		}
		if err != nil || file.Close() != nil {
			t.Fatal(err)
		}
	}
	return paths
}

// drop drops a file at a place across the page. Its content is a script's.
func (p *tab) drop(name, kind, content string, across float64) {
	p.t.Helper()
	p.run(`(async (dataTransfer) => {
		dataTransfer.items.add(new File([await %s], %q, { type: %q }));
		for (const type of ["dragover", "drop"]) dispatchEvent(new DragEvent(type, { dataTransfer, clientX: %v * innerWidth, cancelable: true }));
	})(new DataTransfer())`, content, name, kind, across)
}

func TestOwnImagesArePreviewedTrainedOnAndListed(t *testing.T) {
	inEveryBrowser(t, func(t *testing.T) {
		p := newSite(t).open(t, linkTo(quick))
		p.drop("short.csv", "text/csv", `"1,2\n3"`, 0.9)
		p.await(`$("dialog[open] .problem")?.textContent.includes("short.csv") && state.inputs === 784`)
		p.chooseFiles(`dialog[open] [multiple]`, pictures(t)...)
		const about = `$("dialog[open]")?.textContent`
		p.await(about + `.includes("12 images of 20 × 16, in colour") && ` + about + `.includes("<b>12.png") && $(".preview img").naturalWidth > 0`)
		p.click("Transpose")
		p.await(about + `.includes("16 × 20")`)
		p.click("Train on these")
		p.await(`state.data.width === 16 && state.inputs === 960 && state.step > 0`)
		p.settle()

		p.drop("one.png", "image/png", `new Promise((resolve) => $("[data-shows=clean] canvas").toBlob(resolve))`, 0.9)
		p.await(`app.view.picture.length === 1280 && $(".pad ae-figure canvas")?.ariaLabel?.includes("Your picture")`)
		p.settle()

		p.click("My sessions")
		p.enter("Name of 13 files", "<i>mine")
		p.click("Close")
		p.await(`named("button", "<i>mine")`)
	})
}

func TestADroppedFolderIsReadWithItsClasses(t *testing.T) {
	p, folder := newSite(t).open(t, linkTo(quick)), t.TempDir()
	for _, class := range []string{"cats", "dogs"} {
		if err := os.Rename(filepath.Dir(pictures(t)[0]), filepath.Join(folder, class)); err != nil {
			t.Fatal(err)
		}
	}
	for _, kind := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		drag := input.DispatchDragEventParams{Type: kind, X: 900, Y: 400, Data: &input.DragData{Items: []*input.DragDataItem{}, Files: []string{folder}, DragOperationsMask: 1}}
		if _, err := chromedp.Call(p.chromium().ctx, input.DispatchDragEvent, drag); err != nil {
			t.Fatal(err)
		}
	}
	p.await(`$("dialog[open]")?.textContent.includes("2 classes: cats (12), dogs (12)")`)
}

func TestARefusalIsSaidOnceAndGoesWithTheNextTry(t *testing.T) {
	s := newSite(t)
	s.limits.Disk = 1
	s.restart(t)
	p := s.open(t, linkTo(quick))
	p.finish()
	const errors = `shown(".notice.error").map((notice) => notice.textContent)`
	p.click("Sparse")
	p.await(errors + `[0]?.includes("disk space") && state.status === "finished"`)
	p.run(`(state.warning = "Not being saved.", app.look({}))`)
	p.await(errors + `.length === 1`)
	p.click("Lessons")
	p.await(`!` + errors + `.some((text) => text.includes("disk space"))`)
}

func TestExportedWeightsCanBeDroppedBack(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.finish()
	want := p.run(`state.runs[1].test_error`)
	p.click("Export")
	weights := base64.StdEncoding.EncodeToString(p.save("run-1.safetensors"))
	p.drop("run-1.safetensors", "", fmt.Sprintf(`Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))`, weights), 0.1)
	p.await(`state.runs.length === 1 && state.runs[0].test_error === %s`, want)
}

func TestAClassFollowsTheTeacherThroughARestartOfTheServer(t *testing.T) {
	inEveryBrowser(t, func(t *testing.T) {
		s := newSite(t)
		s.where.Public, _ = url.Parse("https://class.example/play/")
		s.restart(t)
		teacher := s.open(t, "?lesson="+s.sessions.Library[0].Name)
		teacher.click("Share")
		id := teacher.run(`state.id`)
		teacher.await(`$(".qr").width > 20 && named("input", "Watch this session").value === "https://class.example/play/?session=%s"`, id)
		teacher.click("Close")
		student := s.open(t, "?session="+id)
		teacher.click("Step")
		student.await(`state.step === 1`)

		teacher.refusals, student.refusals = true, true
		s.restart(t)
		teacher.await(`await fetch("healthz").then((answer) => answer.json()).then(({ viewers }) => viewers === 2) && app.online`)
		teacher.run(`app.send({ type: "step" }).then(() => app.send({ type: "answer", step: 0, answer: { stage: 1 } }))`)
		student.await(`state.id === %q && state.step === 2 && $("ae-lesson").dataset.stage === "looking"`, id)
		student.click("Make my own copy")
		student.await(`state.owner && state.step === 2 && $("ae-lesson fieldset:enabled")`)

		teacher.click("My sessions")
		teacher.click("Delete Lesson: " + s.sessions.Library[0].Title)
		teacher.await(`$(".danger")`)
		teacher.run(`[$(".danger"), $(".danger")].forEach((twice) => twice.click())`)
		teacher.await(`state.id !== %q && $("dialog[open]").textContent.includes("None yet. A session") && !$(".problem").textContent`, id)
	})
}

func TestAPasserByLeavesNothingOnTheDisk(t *testing.T) {
	s := newSite(t)
	p := s.visit(t, "")
	p.await(`state.step > 20`)
	if stored := s.saved.Bytes(); stored > 0 {
		t.Errorf("%d bytes are stored", stored)
	}
	p.click("Pause")
	p.await(`await fetch("api/sessions").then((answer) => answer.json()).then((list) => list.length === 1)`)
}

func TestCopyCopiesOverPlainHTTP(t *testing.T) {
	inEveryBrowser(t, func(t *testing.T) {
		p := newSite(t).open(t, linkTo(quick))
		p.run(`delete Navigator.prototype.clipboard`) // as at any address but this computer's own
		p.click("Share")
		p.click("Copy")
		p.await(`named("button", "Copied")`)
		link := p.run(`named("input", "Watch this session").value`)
		p.click("Close")
		p.run(`document.body.appendChild(document.createElement("textarea")).focus()`)
		p.paste()
		p.await(`$("textarea").value === %q`, link)
	})
}

// These events have no relatedTarget, as in Safari.
func TestTheDropCoverStaysUntilTheDragLeavesTheWindow(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.click("Your own…")
	drag := func(kind, over string) {
		p.run(`((dataTransfer) => {
			dataTransfer.items.add(new File([], "a.png", { type: "image/png" }));
			$(%q).dispatchEvent(new DragEvent(%q, { dataTransfer, bubbles: true }));
		})(new DataTransfer())`, over, kind)
	}
	drag("dragenter", "dialog")
	drag("dragover", "dialog")
	drag("dragenter", ".box")
	drag("dragleave", "dialog")
	p.expect(`shown("dialog ae-drop").length`, "1")
	drag("dragleave", ".box")
	p.expect(`shown("ae-drop").length`, "0")
}
