// Package export writes what has been trained as files that other programs read.
package export

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/nlpodyssey/safetensors"

	"autoencoder-playground/internal/ae"
)

// Safetensors returns a model's weights, named and shaped as PyTorch's Linear holds them: outputs × inputs.
// A tied model has both halves.
func Safetensors(model ae.Model) ([]byte, error) {
	tensors := map[string]safetensors.TensorView{}
	for part, network := range map[string]ae.Network{"encoder": model.Encoder, "decoder": model.Decoder, "softmax": model.Softmax} {
		for l, layer := range network {
			for name, values := range map[string][]float32{"weight": outputsByInputs(layer), "bias": layer.B.Row(0)} {
				shape := []uint64{uint64(layer.Units())}
				if name == "weight" {
					shape = append(shape, uint64(len(values)/layer.Units()))
				}
				tensor, err := safetensors.NewTensorView(safetensors.F32, shape, littleEndian(values))
				if err != nil {
					return nil, err
				}
				tensors[fmt.Sprintf("%s.%d.%s", part, l, name)] = tensor
			}
		}
	}
	return safetensors.Serialize(tensors, nil)
}

func outputsByInputs(layer ae.Layer) (values []float32) {
	w := layer.ByUnit()
	for unit := range w.Rows {
		values = append(values, w.Row(unit)...)
	}
	return values
}

func littleEndian(values []float32) []byte {
	data := make([]byte, 0, 4*len(values))
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	return data
}
