package export

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"autoencoder-playground/internal/experiment"
)

// The names of the metadata.
const experimentKey, runKey, stepKey, runStepKey = "experiment", "run", "step", "run_step"

// writeWeights includes the layers that pre-training has yet to reach, so that training can go on from the file.
func (s Subject) writeWeights(w io.Writer, run experiment.Run) (err error) {
	views := map[string]safetensors.TensorView{}
	for _, t := range tensorsOf(run.Whole.Model) {
		if views[t.name], err = safetensors.NewTensorView(safetensors.F32, t.shape, t.bytes()); err != nil {
			return err
		}
	}
	return safetensors.SerializeToWriter(views, map[string]string{
		experimentKey: compact(s.Snapshot.Experiment),
		runKey:        strconv.Itoa(run.Index),
		stepKey:       strconv.Itoa(s.Snapshot.Step),
		runStepKey:    strconv.Itoa(run.Step),
	}, w)
}

// MaxWeightsBytes is the largest file that Open takes: the largest tied model's two halves, its biases and
// softmax, and a header.
const MaxWeightsBytes = 2*4*experiment.MaxWeights + 5<<20 + maxHeaderBytes

// A header holds the experiment, with its quotes escaped.
const maxHeaderBytes = 3 * experiment.MaxBytes

// WeightsPrefix is how many bytes IsWeights needs.
const WeightsPrefix = 9

// IsWeights reports whether a file starts as safetensors does: with the length of a JSON object, and its brace.
func IsWeights(file []byte) bool {
	return len(file) >= WeightsPrefix && binary.LittleEndian.Uint64(file) <= math.MaxUint32 && file[8] == '{'
}

func readSafetensors(file []byte) (tensors safetensors.SafeTensors, metadata map[string]string, err error) {
	switch {
	case len(file) > MaxWeightsBytes:
		return tensors, nil, fmt.Errorf("a file of weights may be %d MB at most", MaxWeightsBytes>>20)
	case !IsWeights(file):
		return tensors, nil, errors.New("this is not a safetensors file")
	case binary.LittleEndian.Uint64(file) > maxHeaderBytes:
		return tensors, nil, errors.New("this safetensors file has a longer header than any that the playground saves")
	}
	_, header, err := safetensors.ReadMetadata(file)
	if err == nil {
		tensors, err = safetensors.Deserialize(file)
	}
	// The library's sum of the lengths can wrap round.
	for name, info := range header.Tensors() {
		if info.DataOffsets[1] > uint64(len(file)) {
			err = fmt.Errorf("%q lies beyond its end", name)
		}
	}
	if err != nil {
		return tensors, nil, fmt.Errorf("this safetensors file is cut short or damaged (%.100s)", err.Error())
	}
	return tensors, header.Metadata(), nil
}
