package figure

import (
	"fmt"
	"slices"
	"strings"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/experiment"
	"autoencoder-playground/internal/render"
)

// triples shows the same test images clean, noisy, and as each run reconstructs them.
func triples(s scene) render.Figure {
	if s.Source().Points {
		return manifold(s)
	}
	picks, noise := s.Data.Showcase, s.TestNoise()
	clean, noisy := s.Examiner.Images(s.Data.TestSet.Only(picks...), noise)
	sheet := render.Sheet{Wanted: 10, Widest: "0.000 · 00.0 dB"}
	if s.Height > 0 {
		sheet.Wanted = min(10, s.Width/(9*s.Type)+1)
	}
	for _, pick := range picks {
		sheet.Columns = append(sheet.Columns, render.Pick{Kind: "image", Index: pick})
	}
	add := func(name render.Words, score string, tiles []render.Tile) {
		sheet.Rows = append(sheet.Rows, render.Row{Left: name, Right: s.muted("%s", score), Tiles: tiles})
	}
	addMethod := func(method experiment.Method) {
		add(s.muted("%s", method.Name), s.score(s.Error(method, s.Scored(), noise)), s.tiles(method.Apply(noisy)))
	}

	add(s.muted("clean"), "error · PSNR", s.tiles(clean))
	if noise != experiment.Clean && slices.ContainsFunc(s.shown, func(run experiment.Run) bool { return !run.Model.Classifies }) {
		addMethod(s.NoisyInput())
	}
	for _, run := range s.shown {
		if run.Model.Classifies {
			add(s.title(run), s.runScore(run), s.verdicts(run, clean, picks))
		} else {
			add(s.title(run), s.runScore(run), s.tiles(run.Model.Network().Apply(noisy)))
		}
	}
	if s.Query.Baselines {
		for _, method := range s.Snapshot.Baselines(s.shown) {
			addMethod(method)
		}
	}
	var alt []string
	for _, row := range sheet.Rows[1:] {
		alt = append(alt, row.Left.Text+": "+row.Right.Text)
	}
	return sheet.Figure(s.View, fmt.Sprintf("Test images under %s, and their reconstructions. Squared error and PSNR: %s.", noise, strings.Join(alt, "; ")))
}

// verdicts writes a classifier's answers where its reconstructions would be.
func (s scene) verdicts(run experiment.Run, clean ae.Matrix, picks []int) (tiles []render.Tile) {
	answers := run.Model.Network().Apply(clean)
	for row, pick := range picks {
		class := experiment.Largest(answers.Row(row))
		words := render.Words{Text: s.Source().Classes[class], Color: s.theme.Ink}
		if class != int(s.Data.Test.Labels[pick]) {
			words = render.Words{Text: words.Text + "?", Color: s.theme.Alert, Bold: true}
		}
		tiles = append(tiles, render.Tile{Caption: words})
	}
	return tiles
}
