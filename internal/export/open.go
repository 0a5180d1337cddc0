package export

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/nlpodyssey/safetensors"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/experiment"
)

// Open makes a training of the one run that a safetensors file of ours holds, at the step where it was saved.
func Open(file []byte, find experiment.Finder) (*experiment.Training, error) {
	tensors, metadata, err := readSafetensors(file)
	if err != nil {
		return nil, err
	}
	if metadata[experimentKey] == "" {
		return nil, errors.New("these weights were not saved by the playground: their metadata holds no experiment")
	}
	e, err := find.Parse([]byte(metadata[experimentKey]))
	if err != nil {
		return nil, fmt.Errorf("the experiment in these weights: %w", err)
	}
	counts := map[string]int{}
	for _, key := range []string{runKey, stepKey, runStepKey} {
		count, err := strconv.ParseUint(metadata[key], 10, 53)
		if err != nil {
			return nil, fmt.Errorf("the metadata's %q must be a whole number, not %.40q", key, metadata[key])
		}
		counts[key] = int(count)
	}
	// A small file must not make us build a large model only to find that it does not fit.
	if alone, run := e, counts[runKey]; run < len(e.Runs) {
		alone.Runs = e.Runs[run:][:1]
		if alone.WeightBytes() > len(file) {
			return nil, misfit("there are too few of them")
		}
	}
	training, err := experiment.Reopen(e, counts[runKey], counts[stepKey], counts[runStepKey], func(model ae.Model) error {
		return setWeights(model, tensors)
	})
	if err != nil {
		return nil, err
	}
	training.Settle()
	if overflows(training.Curves()[0][0].Test) {
		return nil, errors.New("these weights are so large that the model's outputs are not finite")
	}
	return training, nil
}

func misfit(format string, values ...any) error {
	return fmt.Errorf("these weights do not fit their experiment: "+format, values...)
}

func setWeights(model ae.Model, saved safetensors.SafeTensors) error {
	tensors := tensorsOf(model)
	for _, t := range tensors {
		view, ok := saved.Tensor(t.name)
		switch {
		case !ok:
			return misfit("%s is missing", t.name)
		case view.DType() != safetensors.F32:
			return misfit("%s must be float32, not %v", t.name, view.DType())
		case !slices.Equal(view.Shape(), t.shape):
			return misfit("%s must have the shape %v, not %.40s", t.name, t.shape, fmt.Sprint(view.Shape()))
		}
		if err := t.set(view.Data()); err != nil {
			return err
		}
	}
	if saved.Len() != len(tensors) {
		return misfit("there are %d tensors, where the model has %d", saved.Len(), len(tensors))
	}
	for _, t := range tensors { // a tied decoder has overwritten its encoder
		if view, _ := saved.Tensor(t.name); model.Tied && !bytes.Equal(t.bytes(), view.Data()) {
			return misfit("the model is tied, but %s differs from its mirror in the decoder", t.name)
		}
	}
	return nil
}

func overflows(m experiment.Measurement) bool {
	meaningless := func(value float64) bool { return experiment.Reading(value).IsZero() }
	return meaningless(m.MeanActivation) || meaningless(m.Error) && meaningless(m.LabelError)
}
