package experiment

import "autoencoder-playground/internal/ae"

// NextStep is the step that a run takes after a snapshot, with the very numbers that training gets.
type NextStep struct {
	ae.Trace
	Clean ae.Matrix // what the learning layers would be given without noise
	Phase Phase
	Noise Corruption
}

// NextStep takes a run's next step on a copy. For a run that has finished, that is the first of one more epoch.
func (s *Snapshot) NextStep(of Run) NextStep {
	return Remember(s, [2]any{"next step", of.Index}, func() NextStep {
		r := &run{settings: of.Settings, model: of.Whole.Clone(), step: of.Step, phase: of.phaseIndex}
		r.settings.Epochs += max(0, int(r.settings.Epoch(r.step))+1-r.settings.TotalEpochs())
		r.phases = r.settings.Phases()
		r.plan()
		memory := of.memory
		if r.phase != of.phaseIndex {
			memory = ae.Memory{}
		}
		r.batch = newBatcher(s.Data.Train, r.settings, r.frozen, r.draw.pool).make(r.draw)
		trace := r.trainer.Trace(memory, r.batch.noisy, r.target(), r.penalties(), r.rate())
		return NextStep{trace, r.batch.clean, r.phases[r.phase], r.draw.noise}
	})
}
