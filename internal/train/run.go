package train

import (
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
)

// A run has diverged when its loss is this many times that of its phase's first step, or not a number.
// Its last good weights are the last saved while the loss was under twice the first.
const divergedAbove, goodBelow = 1e4, 2

// RunProgress is how far a run has come, apart from its tensors and its curve.
type RunProgress struct {
	Colour      int `json:"colour"`           // which tells it from the others, even if some are removed
	Repeat      int `json:"repeat,omitempty"` // how far its seed is above the experiment's
	Step        int `json:"step"`
	Phase       int `json:"phase"`        // of the last step, or of the first before any
	LastLearned int `json:"last_learned"` // the experiment's step when it last took one
	DivergedAt  int `json:"diverged_at"`  // the step that went wrong, from 1, or 0
	GoodStep    int `json:"good_step"`

	FirstLoss  float64      `json:"first_loss"`
	EpochCost  CostSum      `json:"epoch_cost"`
	RecentCost CostSum      `json:"recent_cost"`
	Final      *Measurement `json:"final,omitempty"` // on the whole test set, once it has stopped
}

// run is one autoencoder in training.
type run struct {
	RunProgress
	settings, trained config.Settings // for the next step, and of the last
	phases            []config.Phase
	curve             []Point

	model         ae.Model
	tensors, good []ae.Tensor // the model's, and as they were at GoodStep; no good ones are needed until it moves on
	copied        *ae.Model   // for snapshots, until it moves on

	trainer *ae.Trainer
	work    int
	frozen  ae.Network
	batcher *batcher // nil while it can use another run's batches
	draw    draw
	batch   batch
}

func newRun(s config.Settings, model ae.Model) *run {
	return &run{Colour: s.Colour, settings: s, trained: s, phases: s.Phases(), model: model, tensors: model.Distinct()}
}

// CostSum averages the cost over images.
type CostSum struct {
	Sum    ae.Cost `json:"sum"`
	Images float64 `json:"images"`
}

func (c *CostSum) add(cost ae.Cost, images float64) {
	c.Sum.Total, c.Sum.Loss, c.Images = c.Sum.Total+images*cost.Total, c.Sum.Loss+images*cost.Loss, c.Images+images
	if c.Sum.Penalties == nil {
		c.Sum.Penalties = map[string]float64{}
	}
	for name, term := range cost.Penalties {
		c.Sum.Penalties[name] += images * term
	}
}

func (c *CostSum) reset() {
	clear(c.Sum.Penalties)
	*c = CostSum{Sum: ae.Cost{Penalties: c.Sum.Penalties}}
}

// mean is nil before any image.
func (c *CostSum) mean() *ae.Cost {
	if c.Images == 0 {
		return nil
	}
	var mean CostSum
	mean.add(c.Sum, 1/c.Images)
	return &mean.Sum
}

func (r *run) active() bool { return r.DivergedAt == 0 && r.Step < r.settings.TotalSteps() }

// inPhase returns how many steps of the current phase have been taken, and how many it has.
func (r *run) inPhase() (taken, all int) {
	phase, perEpoch := r.phases[r.Phase], r.settings.StepsPerEpoch()
	return r.Step - phase.Start*perEpoch, phase.Epochs * perEpoch
}

func (r *run) progress() float64 {
	taken, all := r.inPhase()
	return float64(taken) / float64(all)
}

// atMilestone is true at every one of a phase's first steps, where the most changes, and then ever more
// rarely, for about 70 times in all.
func (r *run) atMilestone() bool {
	taken, all := r.inPhase()
	gap := min(taken/4, all/36)
	if r.phases[r.Phase].Layer > 0 { // one of several phases, with a narrow part of the chart
		gap = min(taken, all/8)
	}
	return taken == all || taken%powerOfTwo(max(1, gap)) == 0
}

// use changes the settings for the steps to come.
func (r *run) use(s config.Settings) {
	if r.settings.TestCorruption() != s.TestCorruption() {
		r.Final = nil
	}
	r.settings, r.phases = s, s.Phases()
	if r.trainer != nil {
		r.trainer.SetPenalties(s.Penalties()...)
	}
}

// plan moves on to the next phase if this one is over, and decides the next batch.
func (r *run) plan() {
	s := &r.settings
	if taken, all := r.inPhase(); taken == all {
		r.Phase, r.trainer = r.Phase+1, nil
		r.RecentCost.reset()
	}
	phase := r.phases[r.Phase]
	if r.trainer == nil {
		r.beginPhase()
	}
	taken, _ := r.inPhase()
	r.draw = draw{
		seed: ae.Key(s.Seed), layer: phase.Layer, step: taken, first: s.Images(taken), end: s.Images(taken + 1), pool: s.TrainSize,
		noise: s.Corruption(), twins: s.Target == "twin",
	}
	if phase.Classifies {
		r.draw.pool, r.draw.noise, r.draw.classifies = s.Labels, config.Clean, true
	}
}

func (r *run) beginPhase() {
	task := r.settings.Task(r.phases[r.Phase], r.model)
	r.trainer, r.work, r.frozen, r.batcher = ae.NewTrainer(task, r.settings.Rule(), r.settings.BatchSize()), task.Work(), task.Frozen, nil
	r.trainer.SetPenalties(r.settings.Penalties()...)
}

func (r *run) target() ae.Matrix {
	switch {
	case r.draw.classifies:
		return r.batch.classes
	case r.draw.twins:
		return r.batch.twins
	case r.settings.Target == "input":
		return r.batch.noisy
	}
	return r.batch.clean
}

// step is what the layers are told of the run's batch.
func (r *run) step(progress float64) ae.Step {
	key := r.draw.seed.With(forCodes).With(r.draw.layer).With(r.draw.step) | 1 // since 0 means no sampling
	return ae.Step{Progress: progress, Levels: r.batch.levels, Key: key}
}

// learn takes one step on the run's batch.
func (r *run) learn() {
	target, progress := r.target(), r.progress()
	cost := r.trainer.Cost(r.batch.noisy, target, r.step(progress))
	taken, all := r.inPhase()
	if taken == 0 || r.FirstLoss == 0 {
		r.FirstLoss = max(1, cost.Loss)
	}
	if r.good == nil {
		r.good = r.model.Clone().Distinct()
	}
	if r.trained = r.settings; !r.checkHealth(cost) {
		return
	}
	if r.Step%r.settings.StepsPerEpoch() == 0 {
		r.EpochCost.reset()
	}
	r.EpochCost.add(cost, float64(target.Rows))
	r.RecentCost.add(cost, float64(target.Rows))
	r.trainer.Descend(r.settings.RateAt(progress))
	r.Step, r.Final, r.copied = r.Step+1, nil, nil
	if taken+1 == all { // no later step of this phase would notice
		r.checkHealth(r.trainer.Cost(r.batch.noisy, target, r.step(1)))
	}
}

// checkHealth keeps good weights now and then. If the run has diverged, it goes back to the last and returns false.
func (r *run) checkHealth(cost ae.Cost) bool {
	// Weights can explode behind a sigmoid that bounds the loss. The penalties cannot count in full, since a live
	// edit may rightly raise them a hundredfold.
	trouble := max(cost.Loss, cost.Penalties[ae.Decay{}.Name()]/100)
	if trouble < divergedAbove*r.FirstLoss && cost.Total < math.MaxFloat32 {
		if trouble < goodBelow*r.FirstLoss && r.atMilestone() {
			ae.Copy(r.good, r.tensors)
			r.GoodStep = r.Step
		}
		return true
	}
	ae.Copy(r.tensors, r.good)
	r.DivergedAt, r.Step, r.Final, r.copied, r.trainer, r.FirstLoss = max(1, r.Step), r.GoodStep, nil, nil, nil, 0
	for taken, _ := r.inPhase(); taken <= 0 && r.Phase > 0; taken, _ = r.inPhase() {
		r.Phase--
	}
	// Snapshots share the curve, so what is cut off must not be written over.
	r.curve = slices.Clip(before(r.curve, r.Step+1))
	return false
}

// before returns the points of a curve that come before a step.
func before(curve []Point, step int) []Point {
	count, _ := slices.BinarySearchFunc(curve, step, func(p Point, step int) int { return p.Step - step })
	return curve[:count]
}
