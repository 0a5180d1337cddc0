package render

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// layers is the plot.Plotter that draws what is inside a chart's axes, and the labels beside its lines.
type layers struct {
	Chart
	view      *typesetter
	labelRoom float64
}

// labelGap lies between the end of a line and its label, and holds a leader if the label had to move.
const labelGap = 13

// endLabel is a series' label, with the end of its line and its own place.
type endLabel struct {
	Series
	end, at vg.Point
}

func (l *layers) Plot(canvas draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&canvas)
	// A point far outside is drawn nearer, where it is still clipped but cannot overflow the rasterizer.
	near := func(value float64, axis *plot.Axis, log bool) float64 {
		if log {
			return max(axis.Min/100, min(axis.Max*100, value))
		}
		return max(axis.Min-100*(axis.Max-axis.Min), min(axis.Max+100*(axis.Max-axis.Min), value))
	}
	place := func(point XY) vg.Point {
		return vg.Point{X: toX(near(point.X, &p.X, l.X.Log)), Y: toY(near(point.Y, &p.Y, l.Y.Log))}
	}
	l.drawCells(canvas, place)
	l.drawMarks(canvas, place)
	var labels []endLabel
	for _, series := range l.Series {
		var points []vg.Point
		for _, stretch := range stretches(series.Points) {
			points = make([]vg.Point, len(stretch))
			for i := range stretch {
				points[i] = place(stretch[i])
			}
			l.drawSeries(canvas, series, points)
		}
		if series.Label != "" && len(points) > 0 {
			labels = append(labels, endLabel{Series: series, end: points[len(points)-1]})
		}
	}
	l.drawLabels(canvas, labels)
	l.drawTags(canvas, place)
}

// drawTags draws every tag of a few. Of many, it leaves out those that would cover an earlier one.
func (l *layers) drawTags(canvas draw.Canvas, place func(XY) vg.Point) {
	var drawn []vg.Rectangle
	for _, tag := range l.Tags {
		style, at := l.view.style(tag.Words.Color, tag.Words.Bold), place(tag.At)
		style.XAlign, style.YAlign = draw.XCenter, draw.YCenter
		text := l.view.shorten(tag.Words.Text, tag.Words.Bold, float64(canvas.Size().X/px)/2)
		half := vg.Point{X: style.Width(text)/2 + 3*px, Y: 0.6 * style.Font.Size}
		box := vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}
		if len(l.Tags) > len(l.view.Theme().Classes) && slices.ContainsFunc(drawn, func(other vg.Rectangle) bool { return overlap(box, other) }) {
			continue
		}
		drawn = append(drawn, box)
		canvas.SetColor(tag.Fill)
		canvas.Fill(box.Path())
		canvas.FillText(style, at, text)
	}
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}

func (l *layers) drawSeries(canvas draw.Canvas, series Series, points []vg.Point) {
	line := series.line(l.view)
	switch series.Style {
	case Dots, Specks:
		glyph := draw.GlyphStyle{Color: series.Color, Radius: 3.6 * line.Width, Shape: draw.CircleGlyph{}}
		if series.Style == Specks {
			glyph.Radius = 1.4 * line.Width
		}
		for _, point := range points {
			canvas.DrawGlyph(glyph, point)
		}
	case Arrows:
		var strokes [][]vg.Point
		for pair := range slices.Chunk(points[:len(points)/2*2], 2) {
			strokes = append(strokes, pair, arrowhead(pair[0], pair[1], 3.5*line.Width))
		}
		var path vg.Path
		for _, stroke := range canvas.ClipLinesXY(strokes...) {
			for i, point := range stroke {
				if i == 0 {
					path.Move(point)
				} else {
					path.Line(point)
				}
			}
		}
		canvas.SetLineStyle(line)
		canvas.Stroke(path)
	case Filled:
		base := []vg.Point{{X: points[len(points)-1].X, Y: canvas.Min.Y}, {X: points[0].X, Y: canvas.Min.Y}}
		canvas.FillPolygon(series.Color, canvas.ClipPolygonXY(slices.Concat(points, base)))
	default:
		canvas.StrokeLines(line, canvas.ClipLinesXY(points)...)
	}
}

func arrowhead(from, to vg.Point, size vg.Length) []vg.Point {
	shaft := to.Sub(from)
	length := vg.Length(math.Hypot(float64(shaft.X), float64(shaft.Y)))
	back := shaft.Scale(-min(size, length/2) / max(length, 1e-6))
	side := vg.Point{X: -back.Y / 2, Y: back.X / 2}
	return []vg.Point{to.Add(back).Add(side), to, to.Add(back).Sub(side)}
}

func (l *layers) drawCells(canvas draw.Canvas, place func(XY) vg.Point) {
	for _, cell := range l.Cells {
		box := vg.Rectangle{Min: place(XY{X: cell.At.X - 0.47, Y: cell.At.Y - 0.47}), Max: place(XY{X: cell.At.X + 0.47, Y: cell.At.Y + 0.47})}
		canvas.SetColor(cell.Fill)
		canvas.Fill(box.Path())
		style := l.view.style(cell.Words.Color, false)
		style.XAlign, style.YAlign = draw.XCenter, draw.YCenter
		style.Font.Size = min(style.Font.Size, box.Size().Y*0.7, box.Size().X*0.52)
		if style.Font.Size >= 7*px {
			canvas.FillText(style, place(cell.At), cell.Words.Text)
		}
	}
}

// drawLabels moves apart the labels that would overlap: down from the top, then back up from the bottom.
func (l *layers) drawLabels(canvas draw.Canvas, labels []endLabel) {
	height := vg.Length(l.view.Type) * 1.1 * px
	for i := range labels {
		labels[i].Label = l.view.shorten(labels[i].Label, labels[i].bold(), l.labelRoom)
		labels[i].end = vg.Point{X: min(canvas.Max.X, labels[i].end.X), Y: max(canvas.Min.Y, min(canvas.Max.Y, labels[i].end.Y))}
		labels[i].at = labels[i].end.Add(vg.Point{X: labelGap * px})
		if labels[i].Style == Dots { // clear of a line through it
			labels[i].at = labels[i].end.Add(vg.Point{X: 0.55 * height, Y: 0.8 * height})
		}
	}
	slices.SortStableFunc(labels, func(a, b endLabel) int { return cmp.Compare(b.at.Y, a.at.Y) })
	right := func(e endLabel) vg.Length { return e.at.X + vg.Length(l.view.widthOf(e.Label, e.bold()))*px }
	collide := func(a, b endLabel) bool { return a.at.X < right(b) && b.at.X < right(a) }
	coversDot := func(e, dot endLabel) bool {
		across := e.at.X < dot.end.X+height/2 && dot.end.X-height/2 < right(e)
		return dot.Style == Dots && across && math.Abs(float64(e.at.Y-dot.end.Y)) < 0.7*float64(height)
	}
	for i := range labels {
		for _, above := range labels[:i] {
			if collide(above, labels[i]) {
				labels[i].at.Y = min(labels[i].at.Y, above.at.Y-height)
			}
		}
		for _, dot := range labels {
			if coversDot(labels[i], dot) {
				labels[i].at.Y = dot.end.Y - 0.8*height
			}
		}
	}
	for i := range slices.Backward(labels) {
		labels[i].at.Y = max(labels[i].at.Y, canvas.Min.Y+height/2)
		for _, below := range labels[i+1:] {
			if collide(below, labels[i]) {
				labels[i].at.Y = max(labels[i].at.Y, below.at.Y+height)
			}
		}
		if from, to := labels[i].end, labels[i].at; labels[i].Style != Dots && math.Abs(float64(to.Y-from.Y)) > float64(height/3) {
			canvas.StrokeLine2(draw.LineStyle{Color: labels[i].Color, Width: px / 2}, from.X+2*px, from.Y, to.X-2*px, to.Y)
		}
		style := l.view.style(labels[i].Color, labels[i].bold())
		style.YAlign = draw.YCenter
		canvas.FillText(style, labels[i].at, labels[i].Label)
	}
}
