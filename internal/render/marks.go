package render

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Mark is a vertical line with a few words, such as a change of setting.
type Mark struct {
	X     float64
	Label string
	Color Color // grey if zero; a mark with a colour has the first claim to room
}

// span is the stretch of the x axis that a mark's words take, with its line.
type span struct{ from, to vg.Length }

// drawMarks goes from the right, through the coloured marks and then the grey ones. It leaves out a line or
// words that would run into those already drawn.
func (l *layers) drawMarks(canvas draw.Canvas, place func(XY) vg.Point) {
	marks := slices.Clone(l.Marks)
	slices.Reverse(marks) // of two in one place, the later wins
	slices.SortStableFunc(marks, func(a, b Mark) int {
		return cmp.Or(cmp.Compare(min(b.Color, 1), min(a.Color, 1)), cmp.Compare(b.X, a.X))
	})
	theme := l.view.Theme()
	var lines []vg.Length
	var taken []span
	for _, mark := range marks {
		x := place(XY{X: mark.X}).X
		if !canvas.ContainsX(x) || slices.ContainsFunc(lines, func(line vg.Length) bool { return max(line-x, x-line) < 2*px }) {
			continue
		}
		lines = append(lines, x)
		line := draw.LineStyle{Color: cmp.Or(mark.Color, theme.Faint.Towards(theme.Muted, 0.45)), Width: px}
		canvas.StrokeLine2(line, x, canvas.Min.Y, x, canvas.Max.Y)
		taken = l.writeMark(canvas, mark, x, taken)
	}
}

// writeMark puts words to the right of their line. Coloured ones go to the left if they fit better there.
func (l *layers) writeMark(canvas draw.Canvas, mark Mark, x vg.Length, taken []span) []span {
	const gap = 3 * px
	free := span{canvas.Min.X, canvas.Max.X}
	if mark.Color == 0 { // which may reach in among the series' labels
		free.to += vg.Length(l.labelRoom+labelGap) * px
	}
	for _, other := range taken {
		if other.to > x {
			free.to = min(free.to, other.from)
		}
		if other.from < x {
			free.from = max(free.from, other.to)
		}
	}
	style := l.view.style(cmp.Or(mark.Color, l.view.Theme().Muted), false)
	room, at := free.to-x, x+gap
	if mark.Color != 0 && room < style.Width(mark.Label)+2*gap && room < x-free.from {
		room, at, style.XAlign = x-free.from, x-gap, draw.XRight
	}
	text := l.view.shorten(mark.Label, false, float64(room/px)-5)
	width := style.Width(text)
	if whole := text == l.view.written(mark.Label); room < width || !whole && mark.Color == 0 && width <= 4*style.Font.Size {
		return taken
	}
	canvas.FillText(style, vg.Point{X: at, Y: canvas.Min.Y + gap}, text)
	start := at + vg.Length(style.XAlign)*width
	return append(taken, span{min(x, start), max(x, start+width)})
}
