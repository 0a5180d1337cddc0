// Package train trains an experiment's runs in lockstep, and takes snapshots of them. The page and the command
// line both use it.
package train

import (
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/engine"
)

// Training is an experiment under way. One goroutine at a time may use it; others use its snapshots.
type Training struct {
	experiment config.Experiment
	size       ae.Size
	data       *Data
	runs       []*run // every run on the first seed, then every run on the next
	step       int
	images     int
	applied    int               // how many of the changes
	curveNoise config.Corruption // the test noise of the curves' last points

	learning []*run // in this step
	jobs     *engine.Jobs[*run]
}

// Start prepares an experiment's runs at step 0.
func Start(e config.Experiment, data *Data) *Training {
	return newTraining(e, data, func(s config.Settings) ae.Model {
		return s.Architecture().Start(data.Mean, ae.Key(s.Seed).With(forWeights))
	})
}

func newTraining(e config.Experiment, data *Data, model func(config.Settings) ae.Model) *Training {
	settings := onEverySeed(e.SettingsAt(0))
	t := &Training{
		experiment: e, size: e.Size(), data: data, applied: e.ChangesBy(0),
		curveNoise: settings[0].TestCorruption(), jobs: engine.NewJobs(func(r *run) int { return r.work }, (*run).learn),
	}
	for i, s := range settings {
		t.runs = append(t.runs, newRun(s, model(s)))
		t.runs[i].Repeat = i / len(e.Runs)
	}
	return t
}

// Experiment returns what is being trained, with the live edits so far.
func (t *Training) Experiment() config.Experiment { return t.experiment }

// Size is that of the experiment.
func (t *Training) Size() ae.Size { return t.size }

// Names returns what each run is called.
func (t *Training) Names() []string {
	var lastLearned []int
	for _, r := range t.onSeed(0) {
		lastLearned = append(lastLearned, r.LastLearned)
	}
	return t.experiment.Names(t.step, lastLearned)
}

// Steps returns how many steps have been taken, and how many there will be with the present settings.
func (t *Training) Steps() (taken, all int) {
	left := 0
	for _, r := range t.runs {
		if r.active() {
			left = max(left, r.settings.TotalSteps()-r.Step)
		}
	}
	return t.step, t.step + left
}

// StepWork estimates how long a step takes, as the runs' weights times the images in a batch. A convolution's
// count for each place where they are used.
func (t *Training) StepWork() float64 {
	return float64(max(t.size.Weights, t.size.Products/2) * t.runs[0].settings.BatchSize())
}

// Done reports whether every run has finished or diverged.
func (t *Training) Done() bool { return !slices.ContainsFunc(t.runs, (*run).active) }

// AtEpochEnd reports whether the last step completed an epoch.
func (t *Training) AtEpochEnd() bool { return t.step%t.runs[0].settings.StepsPerEpoch() == 0 }

// AtMilestone reports whether a run has just taken one of the steps that its curve has a point for.
func (t *Training) AtMilestone() bool {
	return slices.ContainsFunc(t.runs, func(r *run) bool { return r.active() && r.atMilestone() })
}

// Step trains every run that is still going on one batch. It allocates only when a phase begins or a
// setting changes.
func (t *Training) Step() {
	t.learning = t.learning[:0]
	for _, r := range t.runs {
		if r.active() {
			r.plan()
			r.batch, r.LastLearned = t.batchFor(r, t.learning), t.step
			t.learning, t.images = append(t.learning, r), max(t.images, r.settings.Images(r.Step+1))
		}
	}
	t.jobs.Run(t.learning)
	t.step++
	for ; t.applied < t.experiment.ChangesBy(t.step); t.applied++ {
		for i, r := range t.runs {
			r.use(t.experiment.Changes[t.applied].Applied(i%len(t.experiment.Runs), r.settings))
		}
	}
}

func (t *Training) batchFor(r *run, earlier []*run) batch {
	for _, other := range earlier {
		if other.draw == r.draw && len(r.frozen) == 0 {
			return other.batch
		}
	}
	if r.batcher == nil {
		r.batcher = newBatcher(t.data.Train, r.settings, r.frozen, r.draw.pool)
	}
	return r.batcher.make(r.draw)
}

// Follow carries on with an experiment that Edit has added live changes to.
func (t *Training) Follow(e config.Experiment) {
	t.experiment, t.applied = e, e.ChangesBy(t.step)
	for i, s := range onEverySeed(e.SettingsAt(t.step)) {
		t.runs[i].use(s)
	}
}

// Without returns a training that carries on with all the runs but one, and that alone may be used from then on.
// It is nil if the others, trained by themselves, would not come to the same: they may have rested while that one
// went on to a live change.
func (t *Training) Without(index int) *Training {
	rest := *t
	rest.experiment, rest.runs, rest.learning = t.experiment.Without(index), slices.Clone(t.runs), nil
	rest.runs = slices.DeleteFunc(rest.runs, func(r *run) bool { return r.Colour == t.runs[index].Colour })
	rest.size, rest.applied, rest.step, rest.images = rest.experiment.Size(), rest.experiment.ChangesBy(t.step), 0, 0
	for _, r := range rest.runs {
		own := max(r.Step, r.DivergedAt)
		if own > 0 {
			rest.step = max(rest.step, r.LastLearned+1)
		}
		rest.images = max(rest.images, r.settings.Images(own))
	}
	inStep := slices.ContainsFunc(rest.runs, func(r *run) bool { return r.Step == rest.step })
	if rest.applied > rest.experiment.ChangesBy(0) && (!inStep || rest.experiment.ChangesBy(rest.step) < rest.applied) {
		return nil
	}
	return &rest
}
