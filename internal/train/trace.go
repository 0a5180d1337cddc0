package train

import (
	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
)

// NextStep is the step that a run takes after a snapshot, with the very numbers that training gets.
type NextStep struct {
	ae.Trace
	Clean ae.Matrix // what the learning layers would be given without noise
	Phase config.Phase
	Task  ae.Task
	Noise config.Corruption
}

// NextStep takes a run's next step on a copy. For a run that has finished, that is the first of one more epoch.
func (s *Snapshot) NextStep(of Run) NextStep {
	return s.Remember([2]any{"next step", of.Index}, func() NextStep {
		settings := of.Next
		settings.Epochs += max(0, int(settings.Epoch(of.Step))+1-settings.TotalEpochs())
		r := newRun(settings, of.Whole.Clone())
		r.Step, r.Phase = of.Step, of.phaseIndex
		r.plan()
		memory, phase := of.memory, r.phases[r.Phase]
		if r.Phase != of.phaseIndex {
			memory = ae.UnitMemory{}
		}
		r.batch = newBatcher(s.Data.Train, settings, r.frozen, r.draw.pool).make(r.draw)
		trace := r.trainer.Trace(memory, r.batch.noisy, r.target(), r.step(r.progress()), settings.RateAt(r.progress()))
		return NextStep{trace, r.batch.clean, phase, settings.Task(phase, settings.Architecture().Model()), r.draw.noise}
	})
}
