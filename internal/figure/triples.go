package figure

import (
	"fmt"
	"slices"
	"strings"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// triples shows the same test images clean, noisy, and as each run reconstructs them.
func triples(s scene) render.Figure {
	if s.Source().Points {
		return manifold(s)
	}
	picks, noise := s.Data.Showcase, s.TestNoise()
	clean, noisy := s.Evaluator.Images(s.Data.TestSet.Only(picks...), noise)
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
	unclipped := ""

	add(s.muted("clean"), "error · PSNR", s.tiles(clean))
	if noise != config.Clean && slices.ContainsFunc(s.shown, func(run train.Run) bool { return run.Model.Decodes() }) {
		input := s.NoisyInput()
		if s.Clips(noise) {
			unclipped = fmt.Sprintf(" Unclipped, as the networks get it, the noisy input has %s.", s.score(s.Error(input, s.Scored(), noise)))
			input = s.ClippedInput()
		}
		add(s.muted("%s", s.noisyLabel()), s.score(s.Error(input, s.Scored(), noise)), s.tiles(noisy))
	}
	for _, run := range s.shown {
		if run.Model.Classifies() {
			add(s.title(run), s.runScore(run), s.verdicts(run, clean, picks))
		} else {
			add(s.title(run), s.runScore(run), s.tiles(run.Given(noise).Network().Apply(noisy)))
		}
		if run.Labels == 0 && slices.ContainsFunc(s.shown, func(run train.Run) bool { return run.Whole.Convolutional() }) {
			sheet.Rows[len(sheet.Rows)-1].Note = s.weights(run)
		}
	}
	if s.Query.Baselines {
		for _, method := range s.methods(noise) {
			add(s.muted("%s", method.Label()), s.score(s.Error(method, s.Scored(), noise)), s.tiles(method.Apply(noisy)))
		}
	}
	var alt []string
	for _, row := range sheet.Rows[1:] {
		alt = append(alt, strings.TrimSuffix(row.Left.Text+": "+row.Right.Text+", with "+row.Note.Text, ", with "))
	}
	return sheet.Figure(s.View, fmt.Sprintf("Test images under %s, and their reconstructions. Squared error and PSNR: %s.", noise, strings.Join(alt, "; "))+unclipped)
}

// noisyLabel says so where a screen cannot show all of the noise.
func (s scene) noisyLabel() string {
	if s.Clips(s.TestNoise()) {
		return "noisy, clipped"
	}
	return "noisy"
}

// verdicts writes a classifier's answers where its reconstructions would be.
func (s scene) verdicts(run train.Run, clean ae.Matrix, picks []int) (tiles []render.Tile) {
	answers := run.Model.Network().Apply(clean)
	for row, pick := range picks {
		class := train.Largest(answers.Row(row))
		words := render.Words{Text: s.Source().Classes[class], Color: s.theme.Ink}
		if class != int(s.Data.Test.Labels[pick]) {
			words = render.Words{Text: words.Text + "?", Color: s.theme.Alert, Bold: true}
		}
		tiles = append(tiles, render.Tile{Caption: words})
	}
	return tiles
}
