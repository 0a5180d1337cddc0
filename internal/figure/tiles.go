package figure

import (
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

func (s scene) tile(pixels []float32) render.Tile {
	return render.Tile{Picture: render.Plain(pixels, s.Data.Test.Width, s.Data.Test.Height)}
}

func (s scene) tiles(batch ae.Matrix) []render.Tile {
	tiles := make([]render.Tile, batch.Rows)
	for i := range tiles {
		tiles[i] = s.tile(batch.Row(i))
	}
	return tiles
}

func (s scene) filterTile(weights []float32) render.Tile {
	return render.Tile{Picture: s.Signed(weights, s.Data.Test.Width, s.Data.Test.Height)}
}

// differenceTile is on the scale of the pixels, so that a small difference looks small.
func (s scene) differenceTile(values []float32) render.Tile {
	tile := s.filterTile(values)
	tile.Low, tile.High = -1, 1
	return tile
}

// gridTile shows some units in about the room of one image.
func (s scene) gridTile(values []float32, run train.Run) render.Tile {
	columns, side := int(math.Ceil(math.Sqrt(float64(len(values))))), min(s.Data.Test.Width, s.Data.Test.Height)
	side *= max(1, 24/side) // a whole multiple, so that small images are enlarged to match
	pitch := max(1, side/columns)
	return s.grid(values, run, columns, pitch, min(1, pitch/4))
}

// grid draws each unit as a square: in the run's colour above 0, and in the ink's below.
func (s scene) grid(values []float32, run train.Run, columns, pitch, gap int) render.Tile {
	limit, side := max(1e-30, slices.Max(values), -slices.Min(values)), pitch-gap
	if limit > 0.5 { // so that a sigmoid's 1 is always the full colour
		limit = max(1, limit)
	}
	picture := render.Picture{
		Width: columns * pitch, Height: (len(values) + columns - 1) / columns * pitch, Low: -limit, High: limit,
		Ramp: render.NewRamp(s.theme.Ink, s.theme.Faint, s.color(run)),
	}
	picture.Values = slices.Repeat([]float32{float32(math.NaN())}, picture.Width*picture.Height)
	for unit, value := range values {
		for i := range side * side {
			picture.Values[(unit/columns*pitch+i/side)*picture.Width+unit%columns*pitch+i%side] = value
		}
	}
	picture.Pitch = pitch
	return render.Tile{Picture: picture}
}

func captioned(tile render.Tile, caption render.Words) render.Tile {
	tile.Caption = caption
	return tile
}
