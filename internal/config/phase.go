package config

import (
	"fmt"

	"autoencoder-playground/internal/ae"
)

// Phase is a stretch of a run in which the same layers learn the same task.
type Phase struct {
	Name       string `json:"name"`
	Layer      int    `json:"layer"` // the layer being pre-trained, from 1, or 0 for the whole network
	Classifies bool   `json:"classifies"`
	Start      int    `json:"start"` // in epochs
	Epochs     int    `json:"epochs"`
}

// Phases lists the run's phases.
func (s Settings) Phases() (phases []Phase) {
	for l := 0; s.Pretrain > 0 && l < s.depth(); l++ {
		phases = append(phases, Phase{Name: fmt.Sprint("pretrain ", l+1), Layer: l + 1, Start: l * s.Pretrain, Epochs: s.Pretrain})
	}
	last := Phase{Name: "train", Classifies: s.Labels > 0, Start: len(phases) * s.Pretrain, Epochs: s.Epochs}
	if last.Classifies {
		last.Name = "classify"
	} else if s.Pretrain > 0 {
		last.Name = "fine-tune"
	}
	return append(phases, last)
}

// PhaseOf returns the number, from 0, of the phase that took the last of so many steps.
func (s Settings) PhaseOf(steps int) int {
	if s.Pretrain == 0 {
		return 0
	}
	return min(s.depth(), max(0, steps-1)/(s.Pretrain*s.StepsPerEpoch()))
}

// TotalEpochs counts the epochs of every phase.
func (s Settings) TotalEpochs() int { return s.Pretrain*s.depth() + s.Epochs }

// Task is what a run's model learns in a phase.
func (s Settings) Task(p Phase, model ae.Model) ae.Task {
	switch {
	case p.Layer > 0:
		return model.Pretrain(p.Layer-1, losses.named[s.Loss])
	case p.Classifies:
		return model.Classify()
	}
	return model.Reconstruct(losses.named[s.Loss])
}

// Trained returns the part of a model that has been trained by this phase.
func (p Phase) Trained(model ae.Model) ae.Model {
	switch {
	case p.Layer > 0:
		return model.Stack(p.Layer)
	case p.Classifies:
		return model.Classifier()
	}
	return model.Autoencoder()
}
