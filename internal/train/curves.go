package train

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
)

// maxPoints bounds a curve, however long it trains and however often it is paused or edited.
const maxPoints = 1000

// Point is a run's state at one step, measured on the probes.
type Point struct {
	Step  int          `json:"step"`
	Epoch float64      `json:"epoch"`
	Phase int          `json:"phase"`
	Test  Measurement  `json:"test"` // under the test noise, as Train is
	Train Measurement  `json:"train"`
	Fit   *Measurement `json:"fit,omitempty"`   // as Train, but with the run's own noise and target, if those are others
	Cost  *ae.Cost     `json:"cost,omitempty"`  // the mean since the last point, if any step lies between
	Break bool         `json:"break,omitempty"` // the test noise changed just before it
}

// Own is how the run does on what it trains on.
func (p Point) Own() Measurement { return *cmp.Or(p.Fit, &p.Train) }

// PenaltiesOf names the penalties that are anywhere on a curve.
func PenaltiesOf(curve []Point) []string {
	all := map[string]float64{}
	for _, point := range curve {
		if point.Cost != nil {
			maps.Copy(all, point.Cost.Penalties)
		}
	}
	return slices.Sorted(maps.Keys(all))
}

// Curves are the points of each run, by its colour. Those of further seeds have higher keys.
type Curves map[int][]Point

// OnFirstTest returns the curves up to the first change of the test noise.
func (c Curves) OnFirstTest() Curves {
	first := maps.Clone(c)
	for colour, curve := range c {
		if end := slices.IndexFunc(curve, func(p Point) bool { return p.Break }); end >= 0 {
			first[colour] = curve[:end]
		}
	}
	return first
}

// Observe adds to the curves where a point is due. Call it after each step and each edit.
func (t *Training) Observe() { t.observe((*run).atMilestone) }

// ObserveSparingly is Observe for when time is short. A point costs about as much as eight steps.
func (t *Training) ObserveSparingly() {
	t.observe(func(r *run) bool {
		const nearest, furthest = 32, 256 // steps
		taken, all := r.inPhase()
		return taken == 1 || taken == all || taken%powerOfTwo(max(nearest, min(furthest, taken/2))) == 0 && r.atMilestone()
	})
}

// powerOfTwo rounds down.
func powerOfTwo(n int) int { return 1 << (bits.Len(uint(n)) - 1) }

func (t *Training) observe(due func(*run) bool) {
	if noise := t.runs[0].settings.TestCorruption(); noise != t.curveNoise {
		t.addPoints((*run).unmeasured, false)
		t.curveNoise = noise
		t.addPoints(func(*run) bool { return true }, true)
	}
	t.addPoints(func(r *run) bool { return r.unmeasured() && (due(r) || !r.active()) }, false)
}

// Settle brings the curves up to the present step, for when training rests there.
func (t *Training) Settle() { t.observe(func(*run) bool { return true }) }

// Unscored reports whether ScoreStopped has work to do.
func (t *Training) Unscored() bool { return slices.ContainsFunc(t.runs, (*run).unscored) }

// ScoreStopped measures the runs that have stopped on the whole test set.
func (t *Training) ScoreStopped() {
	for repeat := range t.repeats() {
		runs, models := t.where(repeat, (*run).unscored)
		for i, measured := range t.evaluator(repeat).Measure(models, t.data.TestSet, t.runs[0].settings.TestCorruption()) {
			runs[i].Final = &measured
		}
	}
}

func (r *run) unscored() bool   { return !r.active() && r.Final == nil }
func (r *run) unmeasured() bool { return len(r.curve) == 0 || r.curve[len(r.curve)-1].Step != r.Step }
func (r *run) classifies() bool { return r.phases[r.Phase].Classifies }

func (t *Training) where(repeat int, wanted func(*run) bool) (runs []*run, models []ae.Model) {
	for _, r := range t.onSeed(repeat) {
		if wanted(r) {
			runs, models = append(runs, r), append(models, r.phases[r.Phase].Trained(r.model))
		}
	}
	return runs, models
}

func (t *Training) addPoints(wanted func(*run) bool, isBreak bool) {
	for repeat := range t.repeats() {
		t.addPointsOn(repeat, t.data.TestProbe, func(r *run) bool { return wanted(r) && !r.classifies() }, isBreak)
		t.addPointsOn(repeat, t.data.LabelProbe, func(r *run) bool { return wanted(r) && r.classifies() && !isBreak }, false)
	}
}

func (t *Training) addPointsOn(repeat int, probe Sample, wanted func(*run) bool, isBreak bool) {
	e := t.evaluator(repeat)
	runs, models := t.where(repeat, wanted)
	test, train := e.Measure(models, probe, t.curveNoise), e.Measure(models, e.Data.TrainProbe, t.curveNoise)
	for i, r := range runs {
		if last := len(r.curve) - 1; isBreak && r.curve[last].Break && r.curve[last].Step == r.Step {
			r.curve = r.curve[:last:last]
		}
		point := Point{Step: r.Step, Epoch: r.settings.Epoch(r.Step), Phase: r.Phase, Test: test[i], Train: train[i], Cost: r.RecentCost.mean(), Break: isBreak}
		noise, aim := r.trained.Corruption(), r.trained.Target
		if !r.classifies() && (noise != t.curveNoise || aim != "clean" && noise != config.Clean) {
			point.Fit = &e.measure(models[i:i+1], e.Data.TrainProbe, noise, aim)[0]
		}
		r.curve = thinned(append(r.curve, point))
		r.RecentCost.reset()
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
func (t *Training) Curves() Curves {
	curves := Curves{}
	for _, r := range t.runs {
		curves[r.curveKey()] = slices.Clip(r.curve)
	}
	return curves
}
