package lesson

import (
	"context"
	"iter"
	"time"

	"autoencoder-playground/internal/experiment"
)

// Verdict is whether a claim held for one seed.
type Verdict struct {
	Claim
	Seed    int
	Values  []float64
	Holds   bool
	Seconds float64 // that the step's experiment took to train
}

// Check trains a lesson's experiments with their own seed and those after it, and tests each step's claims.
// It passes over the experiments that take more work than the limit, in experiment.Work's measure.
func (l *Lesson) Check(ctx context.Context, seeds int, workLimit float64) iter.Seq[Verdict] {
	return func(yield func(Verdict) bool) {
		for offset := range seeds {
			var of *experiment.Experiment
			var trained *results
			var seconds float64
			for _, step := range l.Steps {
				if len(step.Claims) == 0 || step.Experiment.Work() > workLimit {
					continue
				}
				if step.Experiment != of {
					of = step.Experiment
					trained, seconds = train(ctx, of.Reseeded(offset))
				}
				for _, claim := range step.Claims {
					values, holds := claim.check(trained)
					if ctx.Err() != nil || !yield(Verdict{claim, trained.Runs[0].Seed, values, holds, seconds}) {
						return
					}
				}
			}
		}
	}
}

func train(ctx context.Context, e experiment.Experiment) (trained *results, seconds float64) {
	training, start := experiment.Start(e), time.Now()
	for !training.Done() && ctx.Err() == nil {
		training.Step()
	}
	seconds = time.Since(start).Seconds()
	snapshot := training.Snapshot()
	return &results{snapshot, snapshot.Reports(snapshot.Runs, seconds)}, seconds
}
