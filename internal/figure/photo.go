package figure

import (
	"fmt"
	"math"
	"slices"

	"autoencoder-playground/internal/render"
)

// photo shows a whole photograph clean, noisy, and as each run denoises it.
func photo(s scene) render.Figure {
	clean, noisy := s.Data.Photo, s.NoisyPhoto(s.TestNoise())
	row, alt := render.Row{}, "A photograph denoised patch by patch."
	add := func(caption render.Words, values []float32) {
		if squares := squaredDistance(values, clean.Values); squares > 0 {
			caption.Text += fmt.Sprintf(": %.1f dB", -10*math.Log10(squares/float64(len(values))))
			alt += " " + caption.Text + "."
		}
		row.Tiles = append(row.Tiles, render.Tile{Picture: render.Plain(values, clean.Width, clean.Height), Caption: caption})
	}
	if !slices.Equal(noisy, clean.Values) {
		add(s.muted("noisy"), noisy)
	}
	for _, run := range s.shown {
		add(s.title(run), s.DenoisePhoto(noisy, run.Model.Network()))
	}
	add(s.muted("clean"), clean.Values)
	return render.Sheet{Rows: []render.Row{row}, Wrap: true, Whole: true}.Figure(s.View, alt)
}
