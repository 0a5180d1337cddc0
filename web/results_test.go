package web_test

import "testing"

const scores = `state.runs.map((run) => run.test_error)`

func TestChangingAFinishedRunTrainsItAgain(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.enter("The setting to compare", "rate")
	p.await(`state.compared == "rate"`)
	p.finish()
	p.click("rate 0.03")
	old := p.run(`app.run.test_error`)
	p.run(`((box) => { box.value = 0.003; box.onchange(); })($(".run-editor [type=number]"))`)
	p.await(`state.status === "finished" && app.run.name === "rate 0.003" && app.run.test_error != %s`, old)
}

func TestNoiseChangedAfterTheEndIsATestUntilItIsTrainedOn(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.finish()
	p.enter("Noise level", "1")
	p.await(`$(".reminder")?.textContent.includes("only test them") && !$(".trouble") && $("ae-network .arrow").textContent === "add test noise"`)
	p.await(`state.runs.every((run) => run.exact)`)
	tested := p.run(`app.run.test_error`)
	p.click("Train again with it")
	p.await(`state.undos === 1 && state.status === "finished" && !$(".reminder") && state.experiment.level === 1 && app.run.test_error != %s`, tested)
}

func TestTheOfferToTrainOnNewNoiseHoldsInALinkToo(t *testing.T) {
	p := newSite(t).open(t, linkTo(`{"train_size": 640, "holdout": 300, "epochs": 1, "changes": [{"step": 10, "set": {"level": 1, "test_level": 1}}]}`))
	p.finish()
	p.click("Train again with it")
	p.await(`state.undos === 1 && state.status === "finished" && !$(".reminder") && state.experiment.level === 1`)
}

func TestOneButtonRecoversFromARateThatBlewUp(t *testing.T) {
	p := newSite(t).open(t, linkTo(`{"train_size": 6400, "holdout": 300, "epochs": 4, "runs": [{"layers": [2]}, {"layers": [8]}, {"layers": [128]}]}`))
	p.finish()
	healthy := p.run(scores)
	p.run(`app.set(() => ({ rate: 3, epochs: 8 })).then(() => app.send({ type: "play" }))`)
	p.await(`state.status === "finished" && $("ae-notices").textContent.includes("blew up")`)
	p.click("Start again with rate 0.002")
	p.await(`state.status === "finished" && !$(".trouble") && %s.every((score, run) => score < [%s][run])`, scores, healthy)
}

func TestTheCompareMenuNamesWhatIsRunningAndARemovalSparesTheOthers(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.finish()
	const menu, colour = `named("select", "The setting to compare").selectedOptions[0].text`, `getComputedStyle(named("button", "code 16")).color`
	p.expect(menu, "Bottleneck size")
	before, score := p.run(colour), p.run(`state.runs[1].test_error`)
	p.click("code 4")
	p.click("Remove this run")
	p.await(`state.runs.length === 1 && state.status === "finished" && state.runs[0].test_error == %s`, score)
	p.expect(`getComputedStyle($(".chips.runs button")).color`, before)
	p.expect(menu, "Choose…")
	p.enter("The setting to compare", "noise")
	p.await(menu + ` === "Noise"`)
	p.click("Undo")
	p.await(menu + ` === "Choose…"`)
}

func TestL1AndTopKMakeTheCodeSparse(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.click("The encoder's formulas")
	p.click("Sparsity")
	p.enter("L1 penalty", "0.1")
	p.await(formulas + `.includes("+0.1B∑∑j|zj|") && $(".sparsity summary").textContent.includes("L1 on")`)
	p.enter(p.run(`app.setting("topk").label`), "3")
	p.await(formulas + `.includes("z=top3(")`)
	p.finish()
	p.click("Move the code by hand")
	p.await(`((active) => active > 0 && active <= 3)(shown(".column:last-child .units output").filter((value) => value.textContent != 0).length)`)
}

func TestSlowMotionRingsTheNumberThatItsWordsAreAbout(t *testing.T) {
	p := newSite(t).open(t, linkTo(quick))
	p.finish()
	p.click("One step in slow motion")
	p.click("6. Update")
	p.await(`$(".column .words").textContent.includes("Adam follows") && shown(".column:first-child .ring").length === 3`)
}
