package experiment

import (
	"cmp"
	"slices"

	"autoencoder-playground/internal/parallel"
)

// Training is an experiment under way. One goroutine at a time may use it; others use its snapshots.
type Training struct {
	experiment Experiment
	data       *Data
	runs       []*run
	step       int
	images     int
	applied    int        // how many of the changes
	curveNoise Corruption // the test noise of the curves' last points

	learning   []*run                // in this step
	learnStage func(worker, run int) // kept, since making it anew would allocate
}

// Start prepares an experiment's runs at step 0.
func Start(e Experiment) *Training {
	settings := e.SettingsAt(0)
	t := &Training{experiment: e, data: LoadData(settings[0]), applied: e.changesBy(0), curveNoise: settings[0].TestCorruption()}
	t.learnStage = func(_, run int) { t.learning[run].learn() }
	for _, s := range settings {
		t.runs = append(t.runs, newRun(s, t.data))
	}
	return t
}

// Experiment returns what is being trained, with the live edits so far.
func (t *Training) Experiment() Experiment { return t.experiment }

// Names returns what each run is called.
func (t *Training) Names() []string { return t.experiment.names(t.settings()) }

// Steps returns how many steps have been taken, and how many there will be with the present settings.
func (t *Training) Steps() (taken, all int) {
	left := 0
	for _, r := range t.runs {
		if r.active() {
			left = max(left, r.steps()-r.step)
		}
	}
	return t.step, t.step + left
}

// StepWork estimates how long a step takes, as the runs' weights times the images in a batch.
func (t *Training) StepWork() float64 {
	weights, _ := size(t.settings())
	return float64(weights * t.runs[0].settings.batchSize())
}

// Done reports whether every run has finished or diverged.
func (t *Training) Done() bool { return !slices.ContainsFunc(t.runs, (*run).active) }

// Diverged reports whether a run has or, for nil, whether any has.
func (t *Training) Diverged(index *int) bool {
	return slices.ContainsFunc(t.runs, func(r *run) bool { return r.divergedAt > 0 && (index == nil || r == t.runs[*index]) })
}

// AtEpochEnd reports whether the last step completed an epoch.
func (t *Training) AtEpochEnd() bool { return t.step%t.runs[0].settings.stepsPerEpoch() == 0 }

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
			r.batch = t.batchFor(r, t.learning)
			t.learning, t.images = append(t.learning, r), max(t.images, r.settings.images(r.step+1))
		}
	}
	t.learn()
	t.step++
	t.applyChanges()
}

// learn gives each core whole runs where those share out evenly, since their numbers then stay in its cache.
// A run that outweighs a core's share is split among all of them instead.
func (t *Training) learn() {
	slices.SortStableFunc(t.learning, func(a, b *run) int { return cmp.Compare(a.trainer.Work(), b.trainer.Work()) })
	for len(t.learning) > 0 && !sharesEvenly(t.learning) {
		last := len(t.learning) - 1
		t.learning[last].learn()
		t.learning = t.learning[:last]
	}
	slices.Reverse(t.learning)
	parallel.For(len(t.learning), t.learnStage)
}

// sharesEvenly deals out runs, the largest first, each to the core that has the least.
func sharesEvenly(smallestFirst []*run) bool {
	var room [parallel.MaxWorkers]int
	loads := room[:parallel.Workers]
	for _, r := range slices.Backward(smallestFirst) {
		loads[slices.Index(loads, slices.Min(loads))] += r.trainer.Work()
	}
	return 4*slices.Min(loads) >= 3*slices.Max(loads)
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

func (t *Training) applyChanges() {
	for _, change := range t.experiment.Changes[t.applied:t.experiment.changesBy(t.step)] {
		settings := t.settings()
		change.apply(settings)
		t.use(settings)
		t.applied++
	}
}

// Follow carries on with an experiment that Edit has added live changes to.
func (t *Training) Follow(e Experiment) {
	t.experiment, t.applied = e, e.changesBy(t.step)
	t.use(e.SettingsAt(t.step))
}

func (t *Training) settings() (settings []Settings) {
	for _, r := range t.runs {
		settings = append(settings, r.settings)
	}
	return settings
}

func (t *Training) use(settings []Settings) {
	for i, r := range t.runs {
		if r.settings.TestCorruption() != settings[i].TestCorruption() {
			r.final = nil
		}
		r.settings, r.phases = settings[i], settings[i].Phases()
	}
}
