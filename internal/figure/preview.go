package figure

import (
	"math/rand/v2"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/render"
)

// Preview shows a few of a collection's images as a network would be given them, each above its class.
func Preview(collection *dataset.Collection, options dataset.Options, query Query) (render.Figure, error) {
	const most = 24
	if err := query.checkView(); err != nil {
		return render.Figure{}, err
	}
	seen, row := collection.Sample(most).Seen(options), render.Row{}
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(min(most, seen.Count)) { // so that those that fit are of all classes
		pixels := make([]float32, seen.Pixels())
		seen.Read(pixels, i)
		tile := render.Tile{Picture: render.Plain(pixels, seen.Width, seen.Height)}
		if len(seen.Labels) > 0 {
			tile.Caption = render.Words{Text: collection.Classes[seen.Labels[i]], Color: query.Theme().Muted}
		}
		row.Tiles = append(row.Tiles, tile)
	}
	drawn := render.Sheet{Rows: []render.Row{row}, Wrap: true, Wanted: most / 2}.Figure(query.View, "Some of the images.")
	drawn.StandIns = standIns(collection.Classes)
	return drawn, nil
}
