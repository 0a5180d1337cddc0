package export

import (
	"encoding/binary"
	"fmt"
	"math"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/experiment"
)

// tensor is a layer's weights or biases, named and shaped as PyTorch's Linear holds them.
type tensor struct {
	name       string
	shape      []uint64
	held       ae.Matrix // the model's own memory
	transposed bool      // held is inputs × outputs
}

// tensorsOf lists a model's tensors. A tied model has both halves.
func tensorsOf(model ae.Model) (tensors []tensor) {
	for _, part := range []struct {
		name   string
		layers ae.Network
	}{{"encoder", model.Encoder}, {"decoder", model.Decoder}, {"softmax", model.Softmax}} {
		for l, layer := range part.layers {
			weight, bias := layerTensors(part.name, l, layer)
			tensors = append(tensors, weight, bias)
		}
	}
	return tensors
}

func layerTensors(part string, l int, layer ae.Layer) (weight, bias tensor) {
	units, inputs := uint64(layer.Units()), uint64(layer.W.Rows*layer.W.Cols/layer.Units())
	return tensor{fmt.Sprintf("%s.%d.weight", part, l), []uint64{units, inputs}, layer.W, layer.ByInput},
		tensor{fmt.Sprintf("%s.%d.bias", part, l), []uint64{units}, layer.B, false}
}

func (t tensor) bytes() []byte {
	if t.transposed {
		return littleEndian(t.held.Transposed())
	}
	return littleEndian(t.held)
}

// set is the inverse of bytes.
func (t tensor) set(data []byte) error {
	columns := int(t.shape[len(t.shape)-1])
	for i := range len(data) / 4 {
		value := math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		if experiment.Reading(value).IsZero() {
			return fmt.Errorf("%s holds %v, and weights must be finite", t.name, value)
		}
		if row, column := i/columns, i%columns; t.transposed {
			t.held.Row(column)[row] = value
		} else {
			t.held.Row(row)[column] = value
		}
	}
	return nil
}

// littleEndian returns a matrix's values row by row.
func littleEndian(m ae.Matrix) []byte {
	data := make([]byte, 0, 4*m.Rows*m.Cols)
	for i := range m.Rows {
		data, _ = binary.Append(data, binary.LittleEndian, m.Row(i)) // fails only on a type without a size
	}
	return data
}
