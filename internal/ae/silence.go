package ae

import "slices"

// silence holds one unit at 0.
type silence struct{ unit, units int }

// Silenced returns the model with one unit of the encoder's block l held at 0. It shares m's weights.
func (m Model) Silenced(l, unit int) Model {
	m.Encoder = slices.Clone(m.Encoder)
	m.Encoder[l] = append(slices.Clip(m.Encoder[l]), silence{unit, m.Encoder[l].Outputs()})
	return m
}

func (s silence) Outputs() int { return s.units }

func (s silence) Forward(b Batch) {
	for i := range b.X.Rows {
		copy(b.Y.Row(i), b.X.Row(i))
		b.Y.Row(i)[s.unit] = 0
	}
}

func (s silence) Backward(b Batch) {
	for i := range b.X.Rows {
		b.DX.Row(i)[s.unit] = 0
	}
}

func (s silence) Formula(x string, _ Letters) string { return x }
