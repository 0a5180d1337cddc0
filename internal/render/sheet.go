package render

import (
	"image"
	"slices"
)

// Sheet is rows of pictures in boxes of one size, enlarged by a whole number so that every pixel is a square.
type Sheet struct {
	Rows []Row
	// Wanted is how many tiles of a row must show before any is enlarged further. What does not fit is left
	// out, unless the view's height is 0, which stands for as much as it takes.
	Wanted  int
	Wrap    bool   // a row's tiles flow onto further lines
	Whole   bool   // none is left out for the sake of larger ones, or of the view's height
	Airy    bool   // the tiles stand well apart, since each is several pictures
	Widest  string // the rows' right margin holds at least this, so that changing numbers move nothing
	Columns []Pick // what a click on each column chooses
}

// Row is a line of tiles, with words above it or at either end.
type Row struct {
	Heading, Left, Right Words
	Note                 Words // under Left, where the tiles are tall enough for two lines
	Tiles                []Tile
}

// Tile is a picture with words beneath it or, if it has no values, in its place.
type Tile struct {
	Picture
	Caption  Words
	Pick     Pick
	Ring     *XY               // a place in the picture to draw a ring around
	Outlines []image.Rectangle // of some of the picture's pixels
	Numbers  []string          // one to write on each pixel
}

// Figure lays the sheet out as large as the view allows.
func (s Sheet) Figure(view View, alt string) Figure { return newFigure(view, alt, s.layOut) }

func (s Sheet) layOut(view *typesetter) Figure {
	const largestTile = 520 // CSS pixels
	best := s.measure(view, 1)
	for zoom := 2; s.hasTiles() && float64(zoom*best.tile.X) <= largestTile*view.Density; zoom++ {
		larger := best.zoomed(s, zoom)
		if !larger.complete {
			break
		}
		best = larger
	}
	best.place(s, true)
	figure := Figure{Width: best.css(best.width), Height: best.css(best.height), Regions: best.regions, view: view.View, density: view.Density}
	if view.Bare {
		figure.Labels, figure.density, best.labels = best.labels, 1/best.cell, nil
	}
	figure.draw = best.draw
	return figure
}

func (s Sheet) hasTiles() bool {
	return slices.ContainsFunc(s.Rows, func(row Row) bool { return len(row.Tiles) > 0 })
}
