package figure

import (
	"fmt"
	"image"
	"slices"

	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// hierarchy shows, for the first units of each layer, the pieces of test images that excite each most. It follows
// Zeiler and Fergus, "Visualizing and understanding convolutional networks" (2014).
func hierarchy(s scene) render.Figure {
	const units = 10
	run, shape := s.shown[0], s.Data.Test.Shape
	layers, whole := s.Excitements(run), image.Pt(shape.Width, shape.Height)
	box := pieceBox(layers, max(shape.Width, shape.Height))
	rows := 2
	if s.Height > 0 && float64(len(layers)*(2*box+6)) > float64(s.Height)*s.Density {
		rows = 1
	}
	sheet, alt := render.Sheet{Wanted: max(2, min(5, s.Width/(8*s.Type))), Airy: true}, "For some units of each layer, the pieces of test images that excite them most."
	for l, layer := range layers {
		size := layer[0].Best[0].Pixels.Size()
		sees := fmt.Sprintf("%d×%d px", size.X, size.Y)
		if size == whole {
			sees = "whole image"
		}
		row := render.Row{Left: render.Words{Text: sees, Color: s.color(run), Bold: true}, Note: s.muted("layer %d", l+1)}
		for _, unit := range layer {
			if dead := unit.Best[0].Activation == 0 && unit.Mean == 0; !dead && len(row.Tiles) < units {
				row.Tiles = append(row.Tiles, s.piecesTile(unit.Best, box, rows))
			}
		}
		if len(row.Tiles) == 0 {
			row.Tiles = []render.Tile{{Caption: s.muted("none")}}
		}
		sheet.Rows, alt = append(sheet.Rows, row), alt+fmt.Sprintf(" Layer %d sees: %s.", l+1, sees)
	}
	sheet.Rows[0].Heading = s.heading(s.title(run))
	if slices.ContainsFunc(s.Runs, func(other train.Run) bool { return other.Index != run.Index && other.Whole.Convolutional() }) {
		sheet.Rows[0].Heading = s.title(run)
	}
	return sheet.Figure(s.View, alt)
}

// pieceBox is the side of a square that holds the whole image, and that each layer's pieces nearly fill once enlarged.
func pieceBox(layers [][]measure.Excitement, side int) int {
	side *= max(1, 24/side)
	box := side
	for _, layer := range layers {
		size := layer[0].Best[0].Pixels.Size()
		field := max(size.X, size.Y)
		if filled := (side + field - 1) / field * field; filled <= side+side/8 {
			box = max(box, filled)
		}
	}
	return box
}

// piecesTile sets rows of two pieces in a grey frame, so that neither black nor white is lost against the paper.
func (s scene) piecesTile(pieces []measure.Piece, box, rows int) render.Tile {
	pieces = pieces[:min(2*rows, len(pieces))]
	size, channels := pieces[0].Pixels.Size(), s.Data.Test.Channels()
	size = size.Mul(box / max(size.X, size.Y))
	framed := image.Rect(0, 0, 2*(size.X+1)+1, rows*(size.Y+1)+1)
	frame := render.Plain(slices.Repeat([]float32{0.5}, framed.Dx()*framed.Dy()*channels), framed.Dx(), framed.Dy())
	for i, piece := range pieces {
		pixels, corner := make([]float32, len(s.Data.Mean)), image.Pt(1+i%2*(size.X+1), 1+i/2*(size.Y+1))
		s.Data.Test.Read(pixels, piece.Image)
		paste(frame, image.Rectangle{corner, corner.Add(size)}, s.tile(pixels).Picture, piece.Pixels)
	}
	return render.Tile{Picture: frame}
}
