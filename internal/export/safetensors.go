package export

import (
	"io"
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
