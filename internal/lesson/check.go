package lesson

import (
	"context"
	"iter"
	"time"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/train"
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
// It passes over the experiments that take more work than the limit, in Experiment.Work's measure.
func (l *Lesson) Check(ctx context.Context, loader *train.Loader, seeds int, workLimit float64) iter.Seq2[Verdict, error] {
	return func(yield func(Verdict, error) bool) {
		for offset := range seeds {
			var of *config.Experiment
			var trained *results
			var seconds float64
			for _, step := range l.Steps {
				if len(step.Claims) == 0 || step.Experiment.Work() > workLimit {
					continue
				}
				if step.Experiment != of {
					of = step.Experiment
					data, err := loader.Load(*of)
					if err != nil {
						yield(Verdict{}, err)
						return
					}
					trained, seconds = finish(ctx, train.Start(of.Reseeded(offset), data))
				}
				for _, claim := range step.Claims {
					values, holds := claim.check(trained)
					if ctx.Err() != nil || !yield(Verdict{claim, trained.Runs[0].Seed, values, holds, seconds}, nil) {
						return
					}
				}
			}
		}
	}
}

func finish(ctx context.Context, training *train.Training) (trained *results, seconds float64) {
	start := time.Now()
	for !training.Done() && ctx.Err() == nil {
		training.Step()
	}
	seconds = time.Since(start).Seconds()
	snapshot := measure.Scorer{Snapshot: training.Snapshot()}
	return &results{snapshot, snapshot.Reports(snapshot.Runs, seconds)}, seconds
}
