package experiment

import (
	"math"
	"math/bits"

	"autoencoder-playground/internal/ae"
)

// A run has diverged when its loss is this many times that of its phase's first step, or not a number.
// Its last good weights are the last saved while the loss was under twice the first.
const divergedAbove, goodBelow = 1e4, 2

// run is one autoencoder in training.
type run struct {
	settings Settings
	phases   []Phase
	model    ae.Model
	step     int

	phase     int // of the last step, or of the first before any
	trainer   *ae.Trainer
	frozen    ae.Network
	batcher   *batcher // nil while it can use another run's batches
	draw      draw
	batch     batch
	firstLoss float64

	good       ae.Model
	goodStep   int
	divergedAt int // the step that went wrong, from 1, or 0

	epochCost, recentCost costSum
	curve                 []Point
	final                 *Measurement // on the whole test set, once it has stopped
}

// costSum averages the cost over images.
type costSum struct {
	Sum    ae.Cost
	Images float64
}

func (c *costSum) add(cost ae.Cost, images int) {
	n := float64(images)
	*c = costSum{ae.Cost{Loss: c.Sum.Loss + n*cost.Loss, Sparsity: c.Sum.Sparsity + n*cost.Sparsity, Decay: c.Sum.Decay + n*cost.Decay}, c.Images + n}
}

// mean is NaN before any image.
func (c *costSum) mean() ae.Cost {
	return ae.Cost{Loss: c.Sum.Loss / c.Images, Sparsity: c.Sum.Sparsity / c.Images, Decay: c.Sum.Decay / c.Images}
}

func newRun(s Settings, data *Data) *run {
	shape := ae.Architecture{
		Inputs: len(data.Mean), Layers: s.Layers, Tied: s.Tied,
		Hidden: activations.named[s.Hidden], Code: activations.named[s.Code], Output: activations.named[s.Output],
	}
	if s.Labels > 0 {
		shape.Classes = len(s.Source().Classes)
	}
	model := ae.NewModel(shape, data.Mean, ae.Key(s.Seed).With(forWeights))
	return &run{settings: s, phases: s.Phases(), model: model, good: model.Clone()}
}

func (r *run) steps() int   { return r.settings.TotalEpochs() * r.settings.stepsPerEpoch() }
func (r *run) active() bool { return r.divergedAt == 0 && r.step < r.steps() }

// images counts the images of the first so many steps of a run, or of a phase.
func (s Settings) images(steps int) int {
	return steps/s.stepsPerEpoch()*s.TrainSize + steps%s.stepsPerEpoch()*s.Batch
}

// Epoch converts a count of steps to epochs.
func (s Settings) Epoch(steps int) float64 { return float64(s.images(steps)) / float64(s.TrainSize) }

// inPhase returns how many steps of the current phase have been taken, and how many it has.
func (r *run) inPhase() (taken, all int) {
	phase, perEpoch := r.phases[r.phase], r.settings.stepsPerEpoch()
	return r.step - phase.Start*perEpoch, phase.Epochs * perEpoch
}

// atMilestone is true at every one of a phase's first steps, where the most changes, and then ever more
// rarely, for about 70 times in all.
func (r *run) atMilestone() bool {
	taken, all := r.inPhase()
	gap := uint(max(1, min(taken/4, all/36)))
	if r.phases[r.phase].Layer > 0 { // one of several phases, with a narrow part of the chart
		gap = uint(max(1, min(taken, all/8)))
	}
	return taken == all || taken%(1<<(bits.Len(gap)-1)) == 0
}

// plan moves on to the next phase if this one is over, and decides the next batch.
func (r *run) plan() {
	s := &r.settings
	if taken, all := r.inPhase(); taken == all {
		r.phase, r.trainer = r.phase+1, nil
	}
	phase := r.phases[r.phase]
	if r.trainer == nil {
		r.beginPhase()
	}
	taken, _ := r.inPhase()
	r.draw = draw{layer: phase.Layer, step: taken, first: s.images(taken), end: s.images(taken + 1), pool: s.TrainSize, noise: s.Corruption()}
	if phase.Classifies {
		r.draw.pool, r.draw.noise, r.draw.classifies = s.Labels, Clean, true
	}
}

func (r *run) beginPhase() {
	task := r.phases[r.phase].task(r.model, losses.named[r.settings.Loss])
	r.trainer, r.frozen, r.batcher = ae.NewTrainer(task, optimizers.named[r.settings.Optimizer], r.settings.batchSize()), task.Frozen, nil
	r.recentCost = costSum{}
}

func (r *run) target() ae.Matrix {
	if r.draw.classifies {
		return r.batch.classes
	} else if r.settings.Target == "input" {
		return r.batch.noisy
	}
	return r.batch.clean
}

func (r *run) penalties() ae.Penalties {
	return ae.Penalties{Rho: r.settings.Rho, Beta: r.settings.Beta, Decay: r.settings.Decay}
}

func (r *run) rate() float64 {
	taken, all := r.inPhase()
	return r.settings.Rate * schedules.named[r.settings.Schedule].Factor(float64(taken)/float64(all))
}

// learn takes one step on the run's batch.
func (r *run) learn() {
	target, penalties := r.target(), r.penalties()
	cost := r.trainer.Cost(r.batch.noisy, target, penalties)
	taken, all := r.inPhase()
	if taken == 0 || r.firstLoss == 0 {
		r.firstLoss = max(1, cost.Loss)
	}
	if r.abandonIfDiverged(cost) {
		return
	}
	if r.atMilestone() && trouble(cost) < goodBelow*r.firstLoss {
		r.good.CopyFrom(r.model)
		r.goodStep = r.step
	}
	if r.step%r.settings.stepsPerEpoch() == 0 {
		r.epochCost = costSum{}
	}
	r.epochCost.add(cost, target.Rows)
	r.recentCost.add(cost, target.Rows)
	r.trainer.Descend(r.rate())
	r.step, r.final = r.step+1, nil
	if taken+1 == all { // no later step of this phase would notice
		r.abandonIfDiverged(r.trainer.Cost(r.batch.noisy, target, penalties))
	}
}

// trouble is the loss, or a sign that the weights explode behind a sigmoid that bounds it. The penalties
// cannot count in full, since a live edit may rightly raise them a hundredfold.
func trouble(cost ae.Cost) float64 { return max(cost.Loss, cost.Decay/100) }

func (r *run) abandonIfDiverged(cost ae.Cost) bool {
	if trouble(cost) < divergedAbove*r.firstLoss && cost.Total() < math.MaxFloat32 {
		return false
	}
	r.model.CopyFrom(r.good)
	r.divergedAt, r.step, r.final = max(1, r.step), r.goodStep, nil
	for taken, _ := r.inPhase(); taken <= 0 && r.phase > 0; taken, _ = r.inPhase() {
		r.phase--
	}
	kept := len(r.curve)
	for kept > 0 && r.curve[kept-1].Step > r.step {
		kept--
	}
	r.curve = r.curve[:kept:kept] // snapshots share the rest, so it must not be written over
	return true
}
