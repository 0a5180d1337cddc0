package experiment

import (
	"slices"

	"autoencoder-playground/internal/ae"
)

// maxPoints bounds a curve, however long it trains and however often it is paused or edited.
const maxPoints = 1000

// Point is a run's state at one step, measured on the probes.
type Point struct {
	Step        int
	Epoch       float64
	Phase       int
	Test, Train Measurement
	Cost        ae.Cost // the mean since the last point; NaN if no step lies between
	Break       bool    // the test noise changed just before it
}

// Observe adds to the curves where a point is due. Call it after each step and each edit.
func (t *Training) Observe() {
	if noise := t.runs[0].settings.TestCorruption(); noise != t.curveNoise {
		t.addPoints((*run).unmeasured, false)
		t.curveNoise = noise
		t.addPoints(func(*run) bool { return true }, true)
	}
	t.addPoints(func(r *run) bool { return r.unmeasured() && (r.atMilestone() || !r.active()) }, false)
}

// Settle brings the curves up to the present step, for when training rests there.
func (t *Training) Settle() {
	t.Observe()
	t.addPoints((*run).unmeasured, false)
}

// Unscored reports whether ScoreStopped has work to do.
func (t *Training) Unscored() bool { return slices.ContainsFunc(t.runs, (*run).unscored) }

// ScoreStopped measures the runs that have stopped on the whole test set.
func (t *Training) ScoreStopped() {
	runs, models := t.where((*run).unscored)
	for i, measured := range t.examiner().measure(models, t.data.TestSet, t.runs[0].settings.TestCorruption()) {
		runs[i].final = &measured
	}
}

func (r *run) unscored() bool   { return !r.active() && r.final == nil }
func (r *run) unmeasured() bool { return len(r.curve) == 0 || r.curve[len(r.curve)-1].Step != r.step }

func (t *Training) examiner() Examiner { return Examiner{t.data, ae.Key(t.runs[0].settings.Seed)} }

func (t *Training) where(wanted func(*run) bool) (runs []*run, models []Trained) {
	for _, r := range t.runs {
		if wanted(r) {
			phase := r.phases[r.phase]
			runs, models = append(runs, r), append(models, Trained{phase.trained(r.model), phase.Classifies})
		}
	}
	return runs, models
}

func (t *Training) addPoints(wanted func(*run) bool, isBreak bool) {
	t.addPointsOn(t.data.TestProbe, func(r *run) bool { return wanted(r) && !r.phases[r.phase].Classifies }, isBreak)
	t.addPointsOn(t.data.LabelProbe, func(r *run) bool { return wanted(r) && r.phases[r.phase].Classifies && !isBreak }, false)
}

func (t *Training) addPointsOn(probe Sample, wanted func(*run) bool, isBreak bool) {
	runs, models := t.where(wanted)
	test := t.examiner().measure(models, probe, t.curveNoise)
	train := t.examiner().measure(models, t.data.TrainProbe, t.curveNoise)
	for i, r := range runs {
		if last := len(r.curve) - 1; isBreak && r.curve[last].Break && r.curve[last].Step == r.step {
			r.curve = r.curve[:last:last]
		}
		r.curve = thinned(append(r.curve, Point{r.step, r.settings.Epoch(r.step), r.phase, test[i], train[i], r.recentCost.mean(), isBreak}))
		r.recentCost = costSum{}
	}
}

// thinned drops every other point of a curve that has grown too long, but keeps its ends and its breaks.
func thinned(curve []Point) []Point {
	if len(curve) <= maxPoints {
		return curve
	}
	var kept []Point
	for i := 0; i < len(curve); i += 2 {
		point := curve[i]
		point.Break = point.Break || i > 0 && curve[i-1].Break
		kept = append(kept, point)
	}
	return kept
}

// Curves returns every run's curve so far.
func (t *Training) Curves() (curves [][]Point) {
	for _, r := range t.runs {
		curves = append(curves, slices.Clip(r.curve))
	}
	return curves
}

// SameTestAs reports whether two trainings' errors can be compared.
func (t *Training) SameTestAs(other *Training) bool {
	a, b := t.runs[0].settings, other.runs[0].settings
	return a.Dataset == b.Dataset && a.Options() == b.Options() && a.Holdout == b.Holdout && a.TestCorruption() == b.TestCorruption()
}
