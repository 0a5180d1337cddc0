package figure

import (
	"fmt"
	"math"
	"slices"

	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/render"
)

// photo shows a whole photograph clean, noisy, and as each run denoises it.
func photo(s scene) render.Figure {
	clean, noisy := s.Data.Photo, s.NoisyPhoto(s.TestNoise())
	row, alt := render.Row{}, "A whole photograph, denoised."
	add := func(caption render.Words, values []float32) {
		if squares := squaredDistance(values, clean.Values); squares > 0 {
			caption.Text += fmt.Sprintf(": %.1f dB", -10*math.Log10(squares/float64(len(values))))
			alt += " " + caption.Text + "."
		}
		row.Tiles = append(row.Tiles, render.Tile{Picture: render.Plain(values, clean.Width, clean.Height), Caption: caption})
	}
	if !slices.Equal(noisy, clean.Values) {
		add(s.muted("%s", s.noisyLabel()), measure.Clip(slices.Clone(noisy)))
	}
	for _, run := range s.shown {
		add(s.title(run), s.DenoisePhoto(noisy, run))
	}
	for _, method := range s.methods(s.TestNoise()) {
		if method.Name != s.MeanImage().Name { // which is no photograph
			add(s.muted("%s", method.Label()), s.PhotoBy(method, noisy))
		}
	}
	add(s.muted("clean"), clean.Values)
	return render.Sheet{Rows: []render.Row{row}, Wrap: true, Whole: true}.Figure(s.View, alt)
}

// cleaned stands for the tool that cleans pictures, where there is no page: it shows what a run removes from the data's own.
func cleaned(s scene) render.Figure {
	whole := s.Data.Photo
	if whole == nil {
		return s.message("This network has not learned from photographs.")
	}
	noisy := s.NoisyPhoto(s.TestNoise())
	answer, removed := s.DenoisePhoto(noisy, s.shown[0]), make([]float32, len(noisy))
	for p, value := range measure.Clip(noisy) {
		removed[p] = 0.5 + value - answer[p]
	}
	tile := func(caption string, values []float32) render.Tile {
		return render.Tile{Picture: render.Plain(values, whole.Width, whole.Height), Caption: s.muted("%s", caption)}
	}
	row := render.Row{Tiles: []render.Tile{tile("input", noisy), tile("cleaned", answer), tile("removed", measure.Clip(removed))}}
	return s.sheet(render.Sheet{Rows: []render.Row{row}, Wrap: true, Whole: true}, "A photograph, the same cleaned, and what was removed from it.")
}
