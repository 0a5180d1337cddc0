package ae

import "slices"

// silence holds one unit at 0, which for a convolution is a whole channel.
type silence struct {
	unit int
	maps Maps
}

// Silenced returns the model with one unit of the encoder's block l held at 0. It shares m's weights.
func (m Model) Silenced(l, unit int) Model {
	m.Encoder = slices.Clone(m.Encoder)
	m.Encoder[l] = append(slices.Clip(m.Encoder[l]), silence{unit, m.Encoder[l].Maps()})
	return m
}

func (s silence) Outputs() int { return s.maps.Size() }

func (s silence) Forward(b Batch) {
	for i := range b.X.Rows {
		copy(b.Y.Row(i), b.X.Row(i))
		s.clear(b.Y.Row(i))
	}
}

func (s silence) Backward(b Batch) {
	for i := range b.X.Rows {
		s.clear(b.DX.Row(i))
	}
}

func (s silence) clear(row []float32) {
	for j := s.unit; j < len(row); j += s.maps.Channels {
		row[j] = 0
	}
}

func (s silence) Formula(x string, _ Letters) string { return x }
