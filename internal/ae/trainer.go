package ae

import (
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/parallel"
)

// Penalties are the terms that the cost adds to the loss.
type Penalties struct {
	Rho, Beta float64 // β Σⱼ KL(ρ ‖ ȳⱼ)
	Decay     float64 // λ/2 Σ w², without the biases
}

// Cost is what training lowers, in its three parts.
type Cost struct {
	Loss, Sparsity, Decay float64
}

// Total is the cost J.
func (c Cost) Total() float64 { return c.Loss + c.Sparsity + c.Decay }

// Trainer takes steps of gradient descent on a task, without allocating.
//
// The passes are split among the cores by image or, for a small batch, by the rows of the weights, as the update
// always is. No sum depends on the split, so the weights come out the same on any number of cores.
type Trainer struct {
	task      Task
	optimizer *Optimizer
	steps     int

	x, target Matrix
	penalties Penalties
	pass      *Pass  // of all layers but the last
	a, y      Matrix // of the last layer, for one image in each part of the batch
	centring  *centring
	delta     []Matrix
	losses    []float32 // of each image
	pull      []float32 // of the sparsity penalty on each code unit

	parameters []parameter
	blocks     []block
	update     kernel.Update

	// The stages as functions, since making one anew would allocate.
	forwardStage, scoreStage, backwardStage, updateStage func(worker, part int)
}

// With so few images, and so much work for each, the passes are faster split by the rows of the weights.
const smallBatch, largeWork = 64, 60_000

// NewTrainer prepares to train on batches of up to the given size.
func NewTrainer(task Task, optimizer *Optimizer, batch int) *Trainer {
	last := len(task.Learning) - 1
	t := &Trainer{
		task: task, optimizer: optimizer, centring: newCentring(task.Learning[0], batch),
		pass: task.Learning[:last].NewPass(batch), delta: task.Learning.newBuffers(batch), losses: make([]float32, batch),
		a: kernel.NewMatrix(parallel.Workers, task.Learning[last].Units()), y: kernel.NewMatrix(parallel.Workers, task.Learning[last].Units()),
	}
	if task.code != none {
		t.pull = make([]float32, task.Learning[task.code].Units())
	}
	t.parameters = t.listParameters(batch)
	t.blocks = t.cutIntoBlocks()
	if batch <= smallBatch && t.Work() >= largeWork {
		t.pass.multiplier = newMultiplier(batch, task.Learning)
	}
	t.forwardStage, t.scoreStage, t.backwardStage, t.updateStage = t.forward, t.score, t.backward, t.updateBlock
	return t
}

// Cost runs a batch through the learning layers, and returns the cost of the weights as they are.
func (t *Trainer) Cost(x, target Matrix, penalties Penalties) (cost Cost) {
	t.x, t.target, t.penalties = x, target, penalties
	parallel.For(t.passParts(), t.forwardStage)
	parallel.For(Parts(x.Rows), t.scoreStage)
	for _, loss := range t.losses[:x.Rows] {
		cost.Loss += float64(loss) / float64(x.Rows)
	}
	if t.sparse(t.task.code) {
		cost.Sparsity = sparsity(t.pull, t.pass.y[t.task.code].Slice(0, x.Rows), penalties.Rho, penalties.Beta)
	}
	for b := range t.blocks {
		cost.Decay += penalties.Decay / 2 * float64(t.blocks[b].squares)
	}
	return cost
}

// Descend moves the weights down the gradient of the cost that Cost has just returned.
func (t *Trainer) Descend(rate float64) {
	parallel.For(t.passParts(), t.backwardStage)
	t.steps++
	mean := kernel.Update{Scale: 1 / float32(t.x.Rows), Decay: float32(t.penalties.Decay), Rate: float32(rate)}
	t.update = t.optimizer.tune(mean, float64(t.steps))
	t.centring.shiftBias(+1)
	parallel.For(len(t.blocks), t.updateStage)
	t.centring.shiftBias(-1)
}

// Work is in proportion to the time that a step takes for each image.
func (t *Trainer) Work() (work int) {
	const perUnit = 40 // an activation and its slope take about as long as this many weights
	for _, layer := range t.task.Learning {
		work += layer.W.Rows*layer.W.Cols + perUnit*layer.Units()
	}
	return work
}

// Parts is how many ways a batch is split. A part of under four images is not worth handing over.
func Parts(images int) int { return max(1, min(parallel.Workers, images/4)) }

func (t *Trainer) passParts() int {
	if t.pass.multiplier != nil {
		return 1
	}
	return Parts(t.x.Rows)
}

func (t *Trainer) sparse(l int) bool { return t.penalties.Beta > 0 && l == t.task.code && l != none }

// forward stops at the last layer's sums, which it leaves where that layer's δ will go.
func (t *Trainer) forward(_, part int) {
	from, to := parallel.Share(t.x.Rows, t.passParts(), part)
	last := len(t.delta) - 1
	t.task.Learning[last].weigh(t.pass.multiplier, t.delta[last].Slice(from, to), t.pass.ForwardRows(t.x, from, to))
}

// score makes the outputs one at a time, since they are large and only the loss needs them.
func (t *Trainer) score(_, part int) {
	from, to := parallel.Share(t.x.Rows, Parts(t.x.Rows), part)
	last, delta := t.task.Learning[len(t.delta)-1], t.delta[len(t.delta)-1]
	a, y := t.a.Row(part), t.y.Row(part)
	for i := from; i < to; i++ {
		copy(a, delta.Row(i))
		last.activate(y, a)
		t.losses[i] = t.task.Loss.measure(delta.Row(i), a, y, t.target.Row(i), last.F)
	}
	if t.penalties.Decay > 0 {
		from, to = parallel.Share(len(t.blocks), Parts(t.x.Rows), part)
		for b := from; b < to; b++ {
			t.blocks[b].sumSquares()
		}
	}
}

// backward is the chain rule, from the output down: δ = (Wᵀ δ above + the penalty's pull) f′(a).
func (t *Trainer) backward(_, part int) {
	from, to := parallel.Share(t.x.Rows, t.passParts(), part)
	t.centring.subtract(t.x, from, to)
	for l := len(t.delta) - 2; l >= 0; l-- {
		t.task.Learning[l+1].backward(t.pass.multiplier, t.delta[l].Slice(from, to), t.delta[l+1].Slice(from, to))
		for i := from; i < to; i++ {
			if t.sparse(l) {
				kernel.Add(t.delta[l].Row(i), t.pull)
			}
			t.task.Learning[l].F.slope(t.delta[l].Row(i), t.pass.a[l].Row(i), t.pass.y[l].Row(i))
		}
	}
}
