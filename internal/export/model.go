package export

import (
	"fmt"
	"strconv"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/denoise"
	"autoencoder-playground/internal/train"
)

// ReadModel opens a file of weights without its data set. Only a file from before they told of their images needs
// the finder, if those were one's own, and the loader, if they were patches.
func ReadModel(file []byte, find config.Finder, loader *train.Loader) (denoise.Model, error) {
	w, err := readWeights(file, func(metadata map[string]string) config.Finder {
		if metadata[imagesKey] == "" {
			return find
		}
		return func(name, _ string) (*dataset.Source, error) { return dataset.FromOutline(name, metadata[imagesKey]) }
	})
	if err != nil {
		return denoise.Model{}, err
	}
	s := w.Experiment.SettingsAt(0)[0]
	whole := s.Architecture().Allocate(nil)
	if err := w.fill(whole); err != nil {
		return denoise.Model{}, err
	}
	gain, err := w.gain(loader)
	return denoise.Model{Model: s.Phases()[s.PhaseOf(w.step)].Trained(whole), Settings: s, Gain: gain}, err
}

func (w Weights) gain(loader *train.Loader) (float32, error) {
	source, text := w.Experiment.Source(), w.file.Metadata[gainKey]
	if !source.Patches {
		return 0, nil
	}
	if text == "" && source.Load != nil {
		data, err := loader.Load(w.Experiment)
		if err != nil {
			return 0, err
		}
		return denoise.GainOf(data.Photo), nil
	}
	gain, err := strconv.ParseFloat(text, 32)
	if err != nil || gain < 0 || !train.Finite(gain) {
		return 0, fmt.Errorf("the metadata's %q must be a number from 0 up, not %.40q", gainKey, text)
	}
	return float32(gain), nil
}
