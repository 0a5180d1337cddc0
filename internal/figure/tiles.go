package figure

import (
	"image"
	"math"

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

// unitFilter shows one of the filters of a run's layer, from 0. A convolution's is cut down to the pixels that it sees.
func (s scene) unitFilter(run train.Run, layer int, weights []float32) render.Tile {
	maps := run.Whole.Encoder[layer].Maps()
	tile, seen := s.filterTile(weights), s.Seen(run.Whole.Encoder[:layer+1], image.Pt(maps.Width/2, maps.Height/2))
	if seen.Size() != image.Pt(tile.Width, tile.Height) {
		tile.Picture = cropped(tile.Picture, seen)
	}
	return tile
}

// differenceTile is on the scale of the pixels, so that a small difference looks small.
func (s scene) differenceTile(values []float32) render.Tile {
	tile := s.filterTile(values)
	tile.Low, tile.High = -1, 1
	return tile
}

// codeTile shows a model's code in about the room of one image.
func (s scene) codeTile(model ae.Model, values []float32, run train.Run) render.Tile {
	code := model.Encoder[model.Depth()-1]
	if _, ok := code.Conv(); !ok {
		return s.gridTile(values, run)
	}
	side := 2 * max(s.Data.Test.Width, s.Data.Test.Height) // a whole multiple, so that the images are enlarged to match
	tile, square := s.mosaicTile(newMosaic(code.Maps(), side, 0), values, run), blank(side, side, 1)
	paste(square, image.Rect(0, 0, side, side), tile.Picture, image.Rect(0, 0, tile.Width, tile.Height))
	tile.Width, tile.Height, tile.Values = side, side, square.Values
	return tile
}

// gridTile shows some units in about the room of one image.
func (s scene) gridTile(values []float32, run train.Run) render.Tile {
	columns, side := int(math.Ceil(math.Sqrt(float64(len(values))))), min(s.Data.Test.Width, s.Data.Test.Height)
	side *= max(1, 24/side) // a whole multiple, so that small images are enlarged to match
	pitch := max(1, side/columns)
	return s.grid(values, run, columns, pitch, min(1, pitch/4))
}

// asUnits colours a picture of some activations: in the run's colour above 0, and in the ink's below.
func (s scene) asUnits(picture render.Picture, values []float32, run train.Run) render.Picture {
	limit := max(1e-30, magnitude(values...))
	if limit > 0.5 { // so that a sigmoid's 1 is always the full colour
		limit = max(1, limit)
	}
	picture.Low, picture.High, picture.Ramp = -limit, limit, render.NewRamp(s.theme.Ink, s.theme.Faint, s.color(run))
	return picture
}

// grid draws each unit as a square.
func (s scene) grid(values []float32, run train.Run, columns, pitch, gap int) render.Tile {
	picture, side := s.asUnits(blank(columns*pitch, (len(values)+columns-1)/columns*pitch, 1), values, run), pitch-gap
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
