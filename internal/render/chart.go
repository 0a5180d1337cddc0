package render

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

// Chart is series on a pair of axes.
type Chart struct {
	Title     Words
	X, Y      Axis
	Series    []Series
	Marks     []Mark
	Cells     []Cell
	Tags      []Cell   // words on a badge, over everything else
	Key       []Series // explains the styles of line, above the chart
	Square    bool
	Pointable bool // the figure has a region of the kind "plane" for the area inside the axes
}

// XY is a point. One that is not finite breaks a line.
type XY = plotter.XY

// Gap breaks a line.
var Gap = XY{X: math.NaN()}

// Style is how a series is drawn.
type Style int

// The styles.
const (
	Solid Style = iota
	Thin
	Dashed
	Dotted
	Dots   // a large dot at each point
	Specks // a small one
	Arrows // from each even point to the next
	Filled // the area between the line and the x axis
)

// Series is some points. Its label is written beside the last, so that no legend need be matched by colour.
type Series struct {
	Label  string
	Color  Color
	Style  Style
	Points []XY
}

// Cell is a filled unit square of a table, around a point.
type Cell struct {
	At    XY
	Fill  Color
	Words Words
}

// Charts lays out charts side by side, in as many rows as keeps them nearest to square.
func Charts(view View, alt string, charts ...Chart) Figure {
	if view.Height == 0 {
		view.Height = view.Width * 9 / 16
	}
	return newFigure(view, alt, func(view *typesetter) Figure { return layOutCharts(view, charts) })
}

func layOutCharts(view *typesetter, charts []Chart) Figure {
	tiles, best := draw.Tiles{PadX: 8 * px, PadY: 8 * px}, -1
	for columns := 1; columns <= len(charts); columns++ {
		rows := (len(charts) + columns - 1) / columns
		if side := min(view.Width/columns, view.Height/rows); side > best {
			tiles.Cols, tiles.Rows, best = columns, rows, side
		}
	}
	// A whole number of device pixels, or the browser would smooth the picture to fit.
	snap := func(css int) float64 { return math.Floor(float64(css)*view.Density) / view.Density }
	figure := Figure{Width: snap(view.Width), Height: snap(view.Height), view: view.View, density: view.Density}
	drawAll := func(canvas draw.Canvas) (forPage []Label) {
		view := *view // so that drawing leaves the figure as it is
		for i, chart := range charts {
			chart.draw(tiles.At(canvas, i%tiles.Cols, i/tiles.Cols), &view)
		}
		return view.forPage
	}
	figure.draw = func(canvas draw.Canvas) { drawAll(canvas) }
	dryRun := draw.NewCanvas(&recorder.Canvas{}, vg.Length(figure.Width)*px, vg.Length(figure.Height)*px)
	if view.Bare && !drawable(allText(charts)) {
		for _, label := range drawAll(dryRun) {
			label.Y = figure.Height - label.Y
			figure.Labels = append(figure.Labels, label)
		}
	}
	for i, chart := range charts {
		if chart.Pointable {
			p, area := chart.plot(tiles.At(dryRun, i%tiles.Cols, i/tiles.Cols), view)
			inside := p.DataCanvas(area)
			figure.Regions = append(figure.Regions, Region{
				float64(inside.Min.X / px), figure.Height - float64(inside.Max.Y/px), float64(inside.Size().X / px), float64(inside.Size().Y / px), Pick{"plane", i},
			})
		}
	}
	return figure
}

func allText(charts []Chart) string {
	var all strings.Builder
	for _, c := range charts {
		all.WriteString(c.Title.Text + c.X.Label + c.Y.Label)
		for _, tick := range slices.Concat(c.X.Ticks, c.Y.Ticks) {
			all.WriteString(tick.Label)
		}
		for _, series := range slices.Concat(c.Series, c.Key) {
			all.WriteString(series.Label)
		}
		for _, mark := range c.Marks {
			all.WriteString(mark.Label)
		}
		for _, cell := range slices.Concat(c.Cells, c.Tags) {
			all.WriteString(cell.Words.Text)
		}
	}
	return all.String()
}

func (c Chart) draw(canvas draw.Canvas, view *typesetter) {
	p, area := c.plot(canvas, view)
	if inside := p.DataCanvas(area); inside.Size().X >= 8*px && inside.Size().Y >= 8*px {
		p.Draw(area)
		c.drawHeading(draw.Crop(canvas, inside.Min.X-canvas.Min.X, 0, 0, 0), view)
	}
}

// plot returns the chart as a gonum plot, and the part of the canvas that leaves room for its labels.
func (c Chart) plot(canvas draw.Canvas, view *typesetter) (*plot.Plot, draw.Canvas) {
	theme, p := view.Theme(), plot.New()
	p.BackgroundColor = nil
	width, height := float64(canvas.Size().X/px), float64(canvas.Size().Y/px)
	p.X.Label.Text, p.Y.Label.Text = view.shorten(c.X.Label, false, width), view.shorten(c.Y.Label, false, height-view.lineHeight())
	c.Y.cutTicks(view, 0.35*width, "…").apply(&p.Y, view, height/(3.5*float64(view.Type)))
	c.X.apply(&p.X, view, width/(5*float64(view.Type)))

	labelRoom := 0.0
	for _, series := range c.Series {
		labelRoom = max(labelRoom, min(0.3*width, view.widthOf(series.Label, series.bold())))
	}
	top := view.lineHeight() / 3
	if c.Title.Text != "" || len(c.Key) > 0 {
		top = view.lineHeight()
	}
	area := draw.Crop(canvas, 0, -vg.Length(labelRoom+labelGap+1)*px, 2*px, -vg.Length(top)*px)
	if len(c.Cells) > 0 && len(c.X.Ticks) > 0 { // a table's columns have no room for an ellipsis
		c.X.cutTicks(view, 0, "").apply(&p.X, view, 0)
		column := float64(p.DataCanvas(area).Size().X/px) / float64(len(c.X.Ticks))
		c.X.cutTicks(view, column-2, "").apply(&p.X, view, 0)
	}
	if c.Square {
		size := p.DataCanvas(area).Size()
		spare := (size.X - size.Y) / 2
		area = draw.Crop(area, max(0, spare), -max(0, spare), max(0, -2*spare), 0)
	}
	if !c.Y.Hidden && len(c.Cells) == 0 {
		p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: theme.Faint, Width: px}})
	}
	p.Add(&layers{c, view, labelRoom})
	return p, area
}

func (c Chart) drawHeading(canvas draw.Canvas, view *typesetter) {
	at := vg.Point{X: canvas.Min.X, Y: canvas.Max.Y - vg.Length(view.lineHeight()/2-1)*px}
	write := func(words Words) {
		style := view.style(words.Color, words.Bold)
		style.YAlign = draw.YCenter
		text := view.shorten(words.Text, words.Bold, float64((canvas.Max.X-at.X)/px))
		canvas.FillText(style, at, text)
		at.X += style.Width(text) + 12*px
	}
	if c.Title.Text != "" {
		write(c.Title)
	}
	for _, series := range c.Key {
		canvas.StrokeLine2(series.line(view), at.X, at.Y, at.X+20*px, at.Y)
		at.X += 24 * px
		write(Words{Text: series.Label, Color: view.Theme().Muted})
	}
}

func (s Series) bold() bool { return s.Style != Dotted && s.Style != Thin }

func (s Series) line(view *typesetter) draw.LineStyle {
	unit := vg.Length(view.Type) / 12 * px
	style := draw.LineStyle{Color: s.Color, Width: 1.25 * unit}
	switch s.Style {
	case Solid:
		style.Width = 2.25 * unit
	case Dashed:
		style.Dashes = []vg.Length{5 * unit, 3 * unit}
	case Dotted:
		style.Dashes = []vg.Length{1.5 * unit, 3 * unit}
	}
	return style
}

func finite(p XY) bool { return !math.IsNaN(p.X+p.Y) && !math.IsInf(p.X+p.Y, 0) }

// stretches splits points at their gaps.
func stretches(points []XY) (all [][]XY) {
	for len(points) > 0 {
		end := slices.IndexFunc(points, func(p XY) bool { return !finite(p) })
		if end < 0 {
			return append(all, points)
		}
		if end > 0 {
			all = append(all, points[:end])
		}
		points = points[end+1:]
	}
	return all
}
