package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const quickConvolutions = `{"train_size": 640, "holdout": 100, "epochs": 1, "conv": [4, 6], "tied": false, "output": "linear",
	"runs": [{"layers": [], "skips": true}, {"layers": [8]}]}`

const sumInWords = `$("ae-explore .words").textContent`

// outlined is the width of the outline on the input, in its pixels. The output's region, the last but one, is as large as the input.
const outlined = `Math.round(28 * $(".outline").offsetWidth / shown(".mosaic").at(-2).offsetWidth)`

func TestAPlaceInAFeatureMapShowsWhatItSeesAndItsSum(t *testing.T) {
	inEveryBrowser(t, func(t *testing.T) {
		p := newSite(t).open(t, linkTo(quickConvolutions))
		p.finish()
		p.click("Explore")
		p.click("Feature maps")
		p.await(`shown(".mosaic").length === 5`)
		x, y := p.locate(`shown(".mosaic")[1]`, 0.5, 0.25) // six maps of 7×7, in two rows
		p.mouse(move, x, y)
		p.await(sumInWords + `.startsWith("Map 1 of layer 2, at row 3 and column 3, sees 7×7 pixels") && ` + outlined + ` === 7`)

		p.run(`shown(".mosaic")[1].focus()`)
		p.keys(kb.ArrowUp, kb.ArrowUp, kb.ArrowUp, kb.ArrowUp, kb.ArrowRight)
		p.await(sumInWords + `.includes("row 0 and column 4, sees 7×4 pixels")`)
		p.press(".knobs [type=number]", kb.ArrowUp)
		p.await(sumInWords + `.startsWith("Map 2 of layer 2, at row 0 and column 4")`)
		p.run(`shown(".mosaic").at(-2).focus()`)
		p.await(sumInWords + `.includes("mirror 1") && ` + outlined + ` === 28`)

		p.clickOn(`$(".knobs .runs button")`)
		p.await(sumInWords + `.includes("The skip adds")`)
	})
}

func TestAFingerPointsAtAFeatureMap(t *testing.T) {
	p := newSite(t).open(t, linkTo(quickConvolutions))
	p.finish()
	p.chromium().do(chromedp.EmulateViewport(390, 844, chromedp.EmulateScale(3), chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.run(`app.look({ tool: "maps" })`)
	p.await(`innerWidth === 390 && shown(".mosaic").length`)
	p.settle()
	p.chromium().do(chromedp.TapXY(p.locate(`$(".mosaic")`, 0.77, 0.77)))
	p.await(sumInWords + `.startsWith("Map 3 of layer 1, at row 7 and column 7") && document.documentElement.scrollWidth <= 390`)
	p.settle()
	p.chromium().do(chromedp.TapXY(p.locate(`shown(".mosaic").at(-1)`, 2.5/14, 11.5/14))) // that map, enlarged
	p.await(sumInWords + `.startsWith("Map 3 of layer 1, at row 11 and column 2")`)
}

func TestTheControlsBuildAConvolutionalNetworkThatTheDiagramAndFormulasFollow(t *testing.T) {
	p := newSite(t).open(t, linkTo(`{"train_size": 640, "holdout": 100, "epochs": 1, "layers": [8]}`))
	const layers = `shown("ae-network .layer").map((layer) => layer.innerText.replace(/\s+/g, " ").trim()).join("; ")`
	p.click("Network")
	p.click("The encoder's formulas")
	p.expect(`shown("[data-setting=strides], [data-setting=skips]").length`, "0")
	p.click("+ Convolution")
	p.await(layers + ` === "conv 14×14×16; dense 8; dense 14×14×16; conv 28×28×1"`)
	p.await(formulas + `.includes("h1=ReLU(W1∗2x~+b1)z=W2flat(h1)+b2g1=ReLU(W2Tz+c2)x^=σ(W1∗2Tmaps(g1)+c1)")`)
	p.click("Remove layer 1")
	p.await(`$("ae-network .hint").textContent.includes("larger than the image") && $("[data-count=code]").textContent.includes("3,136")`)
	p.enter("Stride of convolution 1", "1")
	p.enter("Skips", "skips")
	p.await(layers + ` === "conv 28×28×16 skip 1; conv 28×28×1 skip 1"`)
	p.await(formulas + `.includes("z=ReLU(W∗1(x~−0.5)+b)x^=V∗1Tz+c+x~") && $("[data-count=weights]").textContent === "288 weights"`)
	p.click("Explore")
	p.await(`named("button:disabled", "Walk").title.includes("no bottleneck")`)

	p.enter("The setting to compare", "conv")
	p.await(`state.runs.map(({ name, widths }) => name + widths).join(" ") === "dense32 deep256,32 convolutional16,32"`)
	p.await(`named("select", "The setting to compare").value === "conv" && named(".label", "50,176 weights")`)
}

func TestTheDiagramsLabelsFitTheirLayersOnASmallLaptop(t *testing.T) {
	p := newSite(t).open(t, linkTo(quickConvolutions))
	p.chromium().do(chromedp.EmulateViewport(1024, 768))
	for run, layers := range []string{"4", "6"} {
		p.run(`app.look({ run: %d })`, run)
		p.await(`innerWidth === 1024 && shown("ae-network .layer").filter((layer) => layer.scrollWidth <= layer.clientWidth + 1).length === %s`, layers)
	}
}

func TestTheShiftToolMovesThePicturesAndChartsEveryRun(t *testing.T) {
	p := newSite(t).open(t, linkTo(quickConvolutions))
	p.finish()
	p.click("Explore")
	p.click("Shift")
	p.changes("shifted", func() { p.enter("Pixels to the right", "1") })
	p.await(`named(".label", "moved 1 px") && $("[data-shows=shifts] canvas").ariaLabel.match(/dB to/g).length === 2`)
}
