package ae

import (
	"encoding/binary"
	"fmt"
)

// Bytes returns the model's weights and biases, in an order that only SetBytes need know.
func (m Model) Bytes() []byte { return encode(m.matrices()) }

// SetBytes overwrites the weights and biases with what Bytes gave for a model of the same shape.
func (m Model) SetBytes(data []byte) error { return decode(m.matrices(), data) }

// Moments is all that a trainer remembers.
type Moments struct {
	Steps int
	Bytes []byte
}

// Moments returns a copy of what the trainer remembers.
func (t *Trainer) Moments() Moments { return Moments{t.steps, encode(t.moments())} }

// SetMoments makes the trainer carry on where another on the same task left off.
func (t *Trainer) SetMoments(moments Moments) error {
	t.steps = moments.Steps
	return decode(t.moments(), moments.Bytes)
}

func (t *Trainer) moments() (all []stored) {
	for n := range t.parameters {
		p := &t.parameters[n]
		transposed := n == firstWeights && t.task.Learning[0].turnedTied
		all = append(all, stored{&p.m, transposed}, stored{&p.v, transposed})
	}
	return all
}

// stored is a matrix in its place in the bytes. Tied weights have a row for each unit there, however they are held.
type stored struct {
	*Matrix
	transposed bool
}

func sizeOf(matrices []stored) (bytes int) {
	for _, m := range matrices {
		bytes += 4 * m.Rows * m.Cols
	}
	return bytes
}

func (s stored) rows() Matrix {
	if s.transposed {
		return s.Transposed()
	}
	return *s.Matrix
}

func encode(matrices []stored) []byte {
	data := make([]byte, 0, sizeOf(matrices))
	for _, m := range matrices {
		rows := m.rows()
		for i := range rows.Rows {
			data, _ = binary.Append(data, binary.LittleEndian, rows.Row(i)) // fails only on a type without a size
		}
	}
	return data
}

func decode(matrices []stored, data []byte) error {
	if len(data) != sizeOf(matrices) {
		return fmt.Errorf("there are %d bytes of weights, where the model has %d", len(data), sizeOf(matrices))
	}
	for _, m := range matrices {
		rows := m.rows()
		for i := range rows.Rows {
			read, _ := binary.Decode(data, binary.LittleEndian, rows.Row(i)) // the length is checked
			data = data[read:]
		}
		if m.transposed {
			copy(m.Padded(), rows.Transposed().Padded())
		}
	}
	return nil
}
