package render

import (
	"image"
	imagedraw "image/draw"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A few tiles that can be read from a projector, in CSS pixels, are better than many that cannot.
const legibleTile, fewTiles = 40, 6

// layout places a sheet on a grid of cells, each one pixel of a picture.
type layout struct {
	view          *typesetter
	cell          float64 // in CSS pixels
	tile, pitch   image.Point
	left, right   int // room for the rows' words
	columns       int
	width, height int
	complete      bool // all that is wanted shows

	tiles   []placedTile
	labels  []Label
	regions []Region
}

type placedTile struct {
	Picture
	at image.Point
}

func (l *layout) css(cells int) float64 { return float64(cells) * l.cell }
func (l *layout) across() int           { return int(float64(l.view.Width) / l.cell) }
func (l *layout) cells(css float64) int { return int(math.Ceil(css/l.cell - 1e-9)) }

// measure works out the sheet's size at a zoom, in device pixels for each cell.
func (s Sheet) measure(view *typesetter, zoom int) *layout {
	l := &layout{view: view, tile: image.Pt(1, 1)}
	for _, row := range s.Rows {
		for _, tile := range row.Tiles {
			l.tile = image.Pt(max(l.tile.X, tile.Width), max(l.tile.Y, tile.Height))
		}
	}
	return l.zoomed(s, zoom)
}

func (l *layout) zoomed(s Sheet, zoom int) *layout {
	view := l.view
	z := &layout{view: view, tile: l.tile, cell: float64(zoom) / view.Density}
	if !s.Whole && float64((zoom-1)*z.tile.X) < legibleTile*view.Density {
		s.Wanted = min(s.Wanted, fewTiles)
	}
	gap := z.cells(max(1, z.css(z.tile.X)/40))
	if s.Airy {
		gap = max(gap, z.tile.X/20)
	}
	z.pitch = z.tile.Add(image.Pt(gap, gap))
	longest := 0
	z.right = z.margin(Words{Text: s.Widest}, 0.3)
	for _, row := range s.Rows {
		longest = max(longest, len(row.Tiles))
		z.left, z.right = max(z.left, z.margin(row.Left, 0.25), z.margin(row.Note, 0.27)), max(z.right, z.margin(row.Right, 0.3))
	}
	room := z.across() - z.left - z.right + gap
	z.columns = max(1, min(longest, room/z.pitch.X))
	z.width = z.left + z.columns*z.pitch.X - gap + z.right
	z.complete = room >= z.pitch.X && (s.Wrap || z.columns >= min(longest, s.Wanted))
	z.place(s, false)
	return z
}

// margin is the room for words beside the tiles, which take a share of the view's width at most.
func (l *layout) margin(words Words, share float64) int {
	if words.Text == "" {
		return 0
	}
	return l.cells(min(share*float64(l.view.Width), l.view.widthOf(words.Text, words.Bold)) + 10)
}

// place goes down the sheet to find its height and, if asked to keep them, where its parts go.
func (l *layout) place(s Sheet, keep bool) {
	textHeight, y := l.cells(l.view.lineHeight()), 0
	for _, row := range s.Rows {
		top, lineHeight := y, l.pitch.Y
		if row.Heading.Text != "" {
			l.write(keep, row.Heading, 0, l.css(y)+l.css(textHeight)/2, 0, l.css(l.across()))
			l.width = max(l.width, min(l.across(), l.cells(l.view.widthOf(row.Heading.Text, row.Heading.Bold))))
			y += textHeight
		}
		if slices.ContainsFunc(row.Tiles, func(t Tile) bool { return t.Caption.Text != "" && t.Values != nil }) {
			lineHeight += textHeight
		}
		middle := l.css(y) + l.css(l.tile.Y)/2
		l.writeLeft(keep, row, middle)
		l.write(keep, row.Right, l.css(l.left+l.columns*l.pitch.X-(l.pitch.X-l.tile.X)+l.right), middle, 1, l.css(l.right)-10)
		shown := min(len(row.Tiles), l.columns*l.linesFor(s, row, y-top, lineHeight))
		for i := 0; keep && i < shown; i++ {
			l.placeTile(row.Tiles[i], image.Pt(l.left+i%l.columns*l.pitch.X, y+i/l.columns*lineHeight))
		}
		y += (shown + l.columns - 1) / l.columns * lineHeight
		l.complete = l.complete && (!s.Wrap || shown >= min(len(row.Tiles), s.Wanted))
	}
	l.height = max(1, y-(l.pitch.Y-l.tile.Y))
	l.complete = l.complete && l.fitsHeight()
	for column := 0; keep && column < min(l.columns, len(s.Columns)); column++ {
		l.regions = append(l.regions, Region{l.css(l.left + column*l.pitch.X), 0, l.css(l.tile.X), l.css(l.height), s.Columns[column]})
	}
}

func (l *layout) writeLeft(keep bool, row Row, middle float64) {
	if line := 1.15 * float64(l.view.Type); row.Note.Text != "" && l.css(l.pitch.Y) >= 2*line {
		l.write(keep, row.Note, 0, middle+line/2, 0, l.css(l.left)-10)
		middle -= line / 2
	}
	l.write(keep, row.Left, 0, middle, 0, l.css(l.left)-10)
}

// fitsHeight keeps a sheet that may be any height to about the shape of a slide, or else to modest tiles.
func (l *layout) fitsHeight() bool {
	const modestTile, mostDots = 60, 16_000_000
	height := l.css(l.height)
	if l.view.Height > 0 {
		return height <= float64(l.view.Height)
	}
	dots := height * l.css(l.width) * l.view.Density * l.view.Density
	return (height <= 0.75*float64(l.view.Width) || l.css(l.tile.X) <= modestTile && height <= 2*float64(l.view.Width)) && dots <= mostDots
}

// linesFor gives each wrapping row an equal share of the height.
func (l *layout) linesFor(s Sheet, row Row, headingHeight, lineHeight int) int {
	switch {
	case !s.Wrap:
		return 1
	case s.Whole || l.view.Height == 0:
		return len(row.Tiles)
	}
	room := (int(float64(l.view.Height)/l.cell)+l.pitch.Y-l.tile.Y)/len(s.Rows) - headingHeight
	return max(1, room/lineHeight)
}

func (l *layout) placeTile(tile Tile, at image.Point) {
	x, y, size := l.css(at.X), l.css(at.Y), l.css(l.tile.Y)
	if tile.Values == nil {
		l.write(true, tile.Caption, x+l.css(l.tile.X)/2, y+size/2, 0.5, l.css(l.pitch.X))
		return
	}
	l.tiles = append(l.tiles, placedTile{tile.Picture, at})
	l.write(true, tile.Caption, x+l.css(l.tile.X)/2, y+size+l.view.lineHeight()/2, 0.5, l.css(l.pitch.X))
	corner, zoom := tile.fit(image.Rectangle{at, at.Add(l.tile)})
	left, top, pixel := l.css(corner.X), l.css(corner.Y), l.css(zoom)
	region := func(r image.Rectangle, pick Pick) Region {
		return Region{left + float64(r.Min.X)*pixel, top + float64(r.Min.Y)*pixel, float64(r.Dx()) * pixel, float64(r.Dy()) * pixel, pick}
	}
	if tile.Pick.Kind != "" {
		l.regions = append(l.regions, region(image.Rect(0, 0, tile.Width, tile.Height), tile.Pick))
	}
	if tile.Ring != nil {
		side := pixel * float64(max(1, tile.Pitch))
		radius := max(6, min(0.8*side, side/2+4))
		l.regions = append(l.regions, Region{left + tile.Ring.X*pixel - radius, top + tile.Ring.Y*pixel - radius, 2 * radius, 2 * radius, Pick{Kind: "ring"}})
	}
	for _, outline := range tile.Outlines {
		l.regions = append(l.regions, region(outline, Pick{Kind: "outline"}))
	}
	for p, text := range tile.Numbers {
		l.write(true, Words{Text: text, Color: tile.inkOn(p, l.view.Theme())}, left+(float64(p%tile.Width)+0.5)*pixel, top+(float64(p/tile.Width)+0.5)*pixel, 0.5, pixel)
	}
}

func (l *layout) write(keep bool, words Words, x, y, align, room float64) {
	if keep && words.Text != "" {
		l.labels = append(l.labels, Label{l.view.shorten(words.Text, words.Bold, room), words.Color, words.Bold, x, y, align})
	}
}

// draw draws the pictures as one image, and then the labels.
func (l *layout) draw(canvas draw.Canvas) {
	mosaic := image.NewRGBA(image.Rect(0, 0, l.width, l.height))
	imagedraw.Draw(mosaic, mosaic.Rect, image.NewUniform(l.view.Theme().Paper), image.Point{}, imagedraw.Src)
	for _, tile := range l.tiles {
		tile.paint(mosaic, image.Rectangle{tile.at, tile.at.Add(l.tile)})
	}
	canvas.DrawImage(canvas.Rectangle, mosaic)
	for _, region := range l.regions {
		switch {
		case l.view.Bare: // the page draws them
		case region.Kind == "ring":
			drawRing(canvas, region)
		case region.Kind == "outline":
			drawOutline(canvas, region)
		}
	}
	for _, label := range l.labels {
		style := l.view.style(label.Color, label.Bold)
		style.XAlign, style.YAlign = draw.XAlignment(-label.Align), draw.YCenter
		canvas.FillText(style, vg.Point{X: canvas.Min.X + vg.Length(label.X)*px, Y: canvas.Max.Y - vg.Length(label.Y)*px}, label.Text)
	}
}

// marker is a green that no picture has.
const marker = Color(0x00c853)

func drawRing(canvas draw.Canvas, around Region) {
	radius := vg.Length(around.Width/2) * px
	middle := vg.Point{X: canvas.Min.X + vg.Length(around.X)*px + radius, Y: canvas.Max.Y - vg.Length(around.Y)*px - radius}
	var ring vg.Path
	ring.Move(middle.Add(vg.Point{X: radius}))
	ring.Arc(middle, radius, 0, 2*math.Pi)
	canvas.SetLineStyle(draw.LineStyle{Color: marker, Width: 2 * px})
	canvas.Stroke(ring)
}

func drawOutline(canvas draw.Canvas, around Region) {
	corner := vg.Point{X: canvas.Min.X + vg.Length(around.X)*px, Y: canvas.Max.Y - vg.Length(around.Y+around.Height)*px}
	box := vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: vg.Length(around.Width) * px, Y: vg.Length(around.Height) * px})}
	for _, line := range []draw.LineStyle{{Color: Color(0), Width: 3 * px}, {Color: marker, Width: 2 * px}} {
		canvas.SetLineStyle(line)
		canvas.Stroke(box.Path())
	}
}
