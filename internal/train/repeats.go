package train

import (
	"maps"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
)

// Outcome is how a run has done on one seed. That is just what the experiment would give with that seed alone.
type Outcome struct {
	Curve      []Point
	Latest     Measurement
	Exact      bool // Latest is from the whole test set, not the probe
	DivergedAt int

	progress RunProgress
}

func (r *run) outcome() Outcome {
	progress := RunProgress{Colour: r.Colour, Repeat: r.Repeat, Step: r.Step, Phase: r.Phase, LastLearned: r.LastLearned, DivergedAt: r.DivergedAt, Final: r.Final}
	return Outcome{slices.Clip(r.curve), r.latest(), r.Final != nil, r.DivergedAt, progress}
}

func (r *run) latest() Measurement {
	if r.Final != nil {
		return *r.Final
	} else if len(r.curve) > 0 {
		return r.curve[len(r.curve)-1].Test
	}
	return Measurement{}
}

// onEverySeed lists the settings of a training's runs.
func onEverySeed(runs []config.Settings) (all []config.Settings) {
	for repeat := range runs[0].Repeats {
		for _, s := range runs {
			s.Seed += repeat
			all = append(all, s)
		}
	}
	return all
}

func (t *Training) repeats() int { return t.runs[0].settings.Repeats }

func (t *Training) onSeed(repeat int) []*run {
	count := len(t.experiment.Runs)
	return t.runs[repeat*count:][:count]
}

func (t *Training) evaluator(repeat int) Evaluator {
	return Evaluator{t.data, ae.Key(t.onSeed(repeat)[0].settings.Seed)}
}

func (r RunProgress) curveKey() int { return r.Colour + config.MaxRuns*r.Repeat }

// OnFirstSeed returns the curves whose keys are colours.
func (c Curves) OnFirstSeed() Curves {
	first := maps.Clone(c)
	maps.DeleteFunc(first, func(key int, _ []Point) bool { return key > config.MaxRuns })
	return first
}
