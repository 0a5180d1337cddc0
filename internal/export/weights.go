package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/denoise"
	"autoencoder-playground/internal/tensors"
	"autoencoder-playground/internal/train"
)

// The names of the metadata.
const (
	experimentKey, runKey, stepKey, runStepKey = "experiment", "run", "step", "run_step"
	imagesKey, gainKey                         = "images", "gain" // so that the model can be used without its data
)

// MaxWeightsBytes is the largest file that ReadWeights takes: the largest tied model's two halves, its biases and
// softmax, and a header.
const MaxWeightsBytes = 2*4*config.MaxWeights + 5<<20 + tensors.MaxHeaderBytes

// writeWeights includes the layers that pre-training has yet to reach, so that training can go on from the file.
func (s Subject) writeWeights(w io.Writer, run train.Run) error {
	metadata := map[string]string{
		experimentKey: compact(s.Snapshot.Experiment),
		runKey:        strconv.Itoa(run.Index),
		stepKey:       strconv.Itoa(s.Snapshot.Step),
		runStepKey:    strconv.Itoa(run.Step),
	}
	if own := s.Snapshot.Source().Own; own != nil {
		metadata[imagesKey] = own.Outline()
	}
	if photo := s.Snapshot.Data.Photo; photo != nil {
		metadata[gainKey] = compact(denoise.GainOf(photo))
	}
	return tensors.File{Tensors: run.Whole.Tensors(), Metadata: metadata}.Write(w)
}

// Weights is a safetensors file of ours, which holds one run.
type Weights struct {
	Experiment config.Experiment // of that run alone
	step       int
	file       tensors.Reader
}

// ReadWeights reads what a file says of itself.
func ReadWeights(file []byte, find config.Finder) (Weights, error) {
	return readWeights(file, func(map[string]string) config.Finder { return find })
}

func readWeights(file []byte, finder func(metadata map[string]string) config.Finder) (w Weights, err error) {
	if len(file) > MaxWeightsBytes {
		return w, fmt.Errorf("a file of weights may be %d MB at most", MaxWeightsBytes>>20)
	}
	if w.file, err = tensors.Open(file); err != nil {
		return w, err
	}
	metadata, counts := w.file.Metadata, map[string]int{}
	if metadata[experimentKey] == "" {
		return w, errors.New("these weights were not saved by the playground: their metadata holds no experiment")
	}
	e, err := finder(metadata).Parse([]byte(metadata[experimentKey]))
	if err != nil {
		return w, fmt.Errorf("the experiment in these weights: %w", err)
	}
	for _, key := range []string{runKey, stepKey, runStepKey} {
		count, err := strconv.ParseUint(metadata[key], 10, 53)
		if err != nil {
			return w, fmt.Errorf("the metadata's %q must be a whole number, not %.40q", key, metadata[key])
		}
		counts[key] = int(count)
	}
	if counts[runKey] >= len(e.Runs) {
		return w, fmt.Errorf("the experiment has no run %d", counts[runKey])
	}
	w.Experiment, w.step = e.Alone(counts[runKey], counts[stepKey], counts[runStepKey]), counts[runStepKey]
	if w.Experiment.WeightBytes() > len(file) { // or a small file could make us build a large model
		return w, misfit(errors.New("there are too few of them"))
	}
	return w, nil
}

// Open makes a training of the run, at the step where it was saved.
func (w Weights) Open(data *train.Data) (*train.Training, error) {
	training, err := train.Reopen(w.Experiment, data, w.step, w.fill)
	if err != nil {
		return nil, err
	}
	training.Settle()
	for _, curve := range training.Curves() {
		if m := curve[0].Test; !train.Finite(m.MeanActivation) || !train.Finite(m.Error) && !train.Finite(m.LabelError) {
			return nil, errors.New("these weights are so large that the model's outputs are not finite")
		}
	}
	return training, nil
}

func misfit(cause error) error {
	return fmt.Errorf("these weights do not fit their experiment: %w", cause)
}

func (w Weights) fill(model ae.Model) (err error) {
	all := model.Tensors()
	if err := w.file.Fill(all...); err != nil {
		return misfit(err)
	} else if w.file.Len() != len(all) {
		return misfit(fmt.Errorf("there are %d tensors, where the model has %d", w.file.Len(), len(all)))
	}
	for _, t := range model.Distinct() {
		t.Each(func(_ int, value *float32) {
			if !train.Finite(float64(*value)) && err == nil {
				err = fmt.Errorf("%s holds %v, and weights must be finite", t.Name, *value)
			}
		})
		// A tied decoder has overwritten its encoder.
		if saved, _ := w.file.Tensor(t.Name); err == nil && model.Tied() && !bytes.Equal(t.Bytes(), saved.Data()) {
			err = misfit(fmt.Errorf("the model is tied, but %s differs from its mirror in the decoder", t.Name))
		}
	}
	return err
}
