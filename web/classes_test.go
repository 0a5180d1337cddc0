package web_test

import "testing"

func TestClassesAreChosenByTheirChips(t *testing.T) {
	p := newSite(t).open(t, linkTo(`{"dataset": "fashion", "train_size": 200, "holdout": 100, "layers": [4]}`))
	p.click("Training")
	const pressed = `document.querySelectorAll("[data-setting=classes] [aria-pressed=true]").length`
	p.await(pressed + ` === 10`)
	p.click("bag")
	p.await(pressed + ` === 9 && app.value("classes")?.length === 9 && !app.value("classes").includes("bag")`)
	p.click("bag")
	p.await(pressed + ` === 10 && app.value("classes") === null`)

	p.click("Tell it the level")
	p.await(`app.value("told") && app.value("vary") && !app.value("tied")`)
}
