package experiment

import "slices"

// Training is an experiment under way. One goroutine at a time may use it; others use its snapshots.
type Training struct {
	experiment Experiment
	data       *Data
	runs       []*run
	step       int
	images     int
	applied    int        // how many of the changes
	curveNoise Corruption // the test noise of the curves' last points
}

// Start prepares an experiment's runs at step 0.
func Start(e Experiment) *Training {
	settings := e.SettingsAt(0)
	t := &Training{experiment: e, data: LoadData(settings[0]), applied: e.changesBy(0), curveNoise: settings[0].TestCorruption()}
	for _, s := range settings {
		t.runs = append(t.runs, newRun(s, t.data))
	}
	return t
}

// Experiment returns what is being trained, with the live edits so far.
func (t *Training) Experiment() Experiment { return t.experiment }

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
	var learning [MaxRuns]*run
	count := 0
	for _, r := range t.runs {
		if r.active() {
			r.plan()
			r.batch = t.batchFor(r, learning[:count])
			learning[count], count = r, count+1
		}
	}
	for _, r := range learning[:count] {
		t.images = max(t.images, r.settings.images(r.step+1))
		r.learn()
	}
	t.step++
	t.applyChanges()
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
