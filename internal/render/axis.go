package render

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Axis is one axis of a chart.
type Axis struct {
	Label    string
	Min, Max float64
	Log      bool
	Percent  bool
	Ticks    []Tick // instead of round numbers
	Hidden   bool
}

// Tick is a labelled place on an axis.
type Tick = plot.Tick

// limits returns a range that is safe to draw. gonum hangs on a NaN, and panics on an empty range or on
// a logarithm of zero.
func (a Axis) limits() (low, high float64) {
	const huge = 1e15
	low, high = a.Min, a.Max
	if !(math.Abs(low) < huge) {
		low = 0
	}
	if a.Log {
		low = max(low, 1/huge)
	}
	if !(high > low+math.Abs(low)*1e-6+1/huge) {
		high = low + max(1, math.Abs(low))
	}
	return low, min(high, 4*huge)
}

// apply sets up a gonum axis with room for about so many ticks.
func (a Axis) apply(axis *plot.Axis, view *typesetter, room float64) {
	muted := view.Theme().Muted
	axis.Min, axis.Max = a.limits()
	axis.Padding, axis.Label.Padding = 0, 3*px
	axis.LineStyle = draw.LineStyle{Color: muted, Width: px}
	axis.Tick.LineStyle, axis.Tick.Length = axis.LineStyle, 4*px
	style := view.style(muted, false)
	for _, words := range []*draw.TextStyle{&axis.Label.TextStyle, &axis.Tick.Label} {
		words.Font, words.Color, words.Handler = style.Font, muted, view
	}
	ticks := a.Ticks
	switch {
	case a.Hidden:
		ticks, axis.Width, axis.Tick.Length = nil, 0, vg.Length(0)
	case ticks != nil:
	case a.Log:
		ticks = a.logTicks(axis.Min, axis.Max, room)
	default:
		ticks = a.linearTicks(axis.Min, axis.Max, room)
	}
	axis.Tick.Marker = plot.ConstantTicks(ticks)
	if a.Log {
		axis.Scale = plot.LogScale{}
	}
}

// cutTicks returns the axis with no tick's label wider than some room.
func (a Axis) cutTicks(view *typesetter, room float64, ending string) Axis {
	a.Ticks = slices.Clone(a.Ticks)
	for i, tick := range a.Ticks {
		a.Ticks[i].Label = view.cut(tick.Label, false, room, ending)
	}
	return a
}

func (a Axis) linearTicks(low, high, room float64) (ticks []Tick) {
	least := (high - low) / max(2, min(8, room))
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < least {
			step *= factor
		}
	}
	for n := int(math.Ceil(low / step)); float64(n)*step <= high+step*1e-9; n++ {
		ticks = append(ticks, a.tick(min(high, float64(n)*step)))
	}
	return ticks
}

func (a Axis) logTicks(low, high, room float64) (ticks []Tick) {
	decades, leads := math.Log10(high/low), []float64{1}
	if 2*decades <= max(2, room) {
		leads = []float64{1, 2, 5}
	}
	for power := math.Floor(math.Log10(low)); power <= math.Log10(high); power += math.Ceil(decades / max(2, room)) {
		for _, lead := range leads {
			if value := lead * math.Pow(10, power); value >= low && value <= high {
				ticks = append(ticks, a.tick(value))
			}
		}
	}
	return ticks
}

func (a Axis) tick(value float64) Tick {
	if a.Percent {
		return Tick{Value: value, Label: strconv.FormatFloat(100*value, 'g', 6, 64) + "%"}
	}
	return Tick{Value: value, Label: strconv.FormatFloat(value, 'g', 6, 64)}
}
