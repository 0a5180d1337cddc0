package web_test

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const (
	patchCleaner = `{"dataset": "scenes", "patch": 6, "level": 0.1, "layers": [12], "output": "linear", "train_size": 20000, "holdout": 100, "epochs": 1}`
	captions     = `shown(".wipe .caption").map((caption) => caption.textContent).join(" | ")`
	wiped        = `$(".wipe canvas").toDataURL()`
)

// noisyPicture saves a ramp with Gaussian noise of σ = 0.08.
func noisyPicture(t *testing.T, width, height int) (path string) {
	picture, random := image.NewGray(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 1))
	for p := range picture.Pix {
		picture.Pix[p] = byte(max(0, min(255, float64(80+100*(p%width)/width)+0.08*255*random.NormFloat64())))
	}
	var file bytes.Buffer
	check(t, (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, picture))
	path = filepath.Join(t.TempDir(), "dusk.png")
	check(t, os.WriteFile(path, file.Bytes(), 0o644))
	return path
}

func (p *tab) cleanFile(path string) {
	p.t.Helper()
	p.run(`app.look({ tool: "cleaning" })`)
	p.settle()
	p.chooseFiles(`ae-explore [type=file]`, path)
	p.await(`$(".facts").textContent.includes("dusk.png")`)
	p.settle()
}

// repaints does something, and waits until the picture is another.
func (p *tab) repaints(do func()) {
	p.t.Helper()
	p.settle()
	p.run(`void (window.before = %s)`, wiped)
	do()
	p.await(`%s !== before`, wiped)
}

func TestAPictureIsCleanedComparedAndSavedAtItsOwnSize(t *testing.T) {
	inEveryBrowser(t, func(t *testing.T) {
		p := newSite(t).open(t, linkTo(patchCleaner))
		p.finish()
		p.cleanFile(noisyPicture(t, 301, 203))
		p.expect(`/301 × 203, in grey.*Gaussian noise, σ = 0\.0(7[6-9]|8[0-4]?)\./.test($(".facts").textContent)`, "true")
		p.expect(captions, "input | code 12")

		p.repaints(func() { p.press(".divider", kb.ArrowLeft) })
		p.repaints(func() { p.click("Zoom in") })
		p.repaints(func() { p.press(".wipe canvas", "+", kb.ArrowRight) })
		p.repaints(func() { p.enter("Left side", "blur") })
		p.repaints(func() { p.enter("Right side", "removed") })
		p.await(`/^blur [\d.]+ px \| removed/.test(%s)`, captions)

		p.click("Download PNG")
		size := eventually(t, func() (image.Config, error) {
			file, _ := os.ReadFile(filepath.Join(p.downloads(), "dusk-cleaned.png"))
			return png.DecodeConfig(bytes.NewReader(file))
		})
		if size.Width != 301 || size.Height != 203 {
			t.Errorf("the download is %d×%d", size.Width, size.Height)
		}

		p.enter("Right side", "network")
		p.click("Add noise")
		p.await(`/^blur .* dB \| code 12: .* dB$/.test(%s)`, captions)
		p.click("Add noise")
		p.await(`/^blur [\d.]+ px \| code 12$/.test(%s)`, captions)
	})
}

func TestAPhotographDroppedOnDigitsIsOfferedANetworkThatClearsIt(t *testing.T) {
	s := newSite(t)
	p := s.open(t, linkTo(quick))
	p.resize(390, 844)
	p.click("Pause")
	p.drop("night.png", "image/png", `new Promise((resolve) => $("[data-shows=noisy] canvas").toBlob(resolve))`, 0.5)
	p.await(`$(".facts").textContent.includes("night.png")`)
	p.cleanFile(noisyPicture(t, 150, 120))
	p.expect(`$(".advice").textContent.includes("28×28") && named("button", "Download PNG").disabled`, "true")
	p.click("Train one that suits")
	p.await(`state.experiment.skips && Math.abs(state.experiment.level - 0.08) < 0.005 && $(".wipe").dataset.step > 0`)
	p.await(`$(".wipe").dataset.step > %s && !named("button", "Train one that suits")`, p.run(`$(".wipe").dataset.step`))
	p.click("Pause")
	p.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")

	p.refusals = true
	s.restart(t) // which forgets the picture
	p.repaints(func() { p.enter("Left side", "median") })
	p.await(`%s.startsWith("median")`, captions)
}

func TestALargePictureIsCleanedWhereItIsSeenAndLongWorkCanBeCancelled(t *testing.T) {
	s := newSite(t)
	p := s.open(t, linkTo(patchCleaner))
	p.finish()
	p.cleanFile(noisyPicture(t, 1600, 1000))
	p.click("Add noise")
	p.await(`%s.endsWith("dB in this part")`, captions)
	p.settle()

	given := make(chan struct{}, 1)
	s.intercept("cleaned.png", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte(`{"progress": 0.25}` + "\n"))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
		given <- struct{}{}
	})
	p.click("Fit")
	p.await(`shown(".work progress")[0].value === 0.25`)
	p.click("Cancel")
	<-given
	s.mend()
	p.click("Try again")
	p.await(`/dB \| code 12: .* dB$/.test(%s)`, captions)
}
