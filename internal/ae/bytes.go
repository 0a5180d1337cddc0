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

func (t *Trainer) moments() (all []*Matrix) {
	for p := range t.parameters {
		all = append(all, &t.parameters[p].m, &t.parameters[p].v)
	}
	return all
}

func sizeOf(matrices []*Matrix) (bytes int) {
	for _, m := range matrices {
		bytes += 4 * m.Rows * m.Cols
	}
	return bytes
}

func encode(matrices []*Matrix) []byte {
	data := make([]byte, 0, sizeOf(matrices))
	for _, m := range matrices {
		for i := range m.Rows {
			data, _ = binary.Append(data, binary.LittleEndian, m.Row(i)) // fails only on a type without a size
		}
	}
	return data
}

func decode(matrices []*Matrix, data []byte) error {
	if len(data) != sizeOf(matrices) {
		return fmt.Errorf("there are %d bytes of weights, where the model has %d", len(data), sizeOf(matrices))
	}
	for _, m := range matrices {
		for i := range m.Rows {
			read, _ := binary.Decode(data, binary.LittleEndian, m.Row(i)) // the length is checked
			data = data[read:]
		}
	}
	return nil
}
