package ae

import (
	"slices"

	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
)

// Trainer takes steps of gradient descent on a task, without allocating. A step is Cost, and then Descend.
type Trainer struct {
	Steps int // so far

	task      Task
	optimizer *Optimizer
	penalties []placed
	layers    Network     // up to the last weighted sums, which the loss takes
	output    *Activation // of those
	code      int         // how many of the layers lead to the code
	centred   *centred    // the first, if it is

	x, target Matrix
	pass      *Pass
	sums, y   Matrix    // room for the end of one image's way
	losses    []float32 // of each image
	terms     map[string]float64
	gradient  *engine.Gradient

	forward, score, backward *engine.Stage
}

// Cost runs a batch forward, and returns the cost of the weights as they are. It is good until the next call.
func (t *Trainer) Cost(x, target Matrix, step Step) Cost {
	t.x, t.target, t.pass.step = x, target, step
	t.forward.Run(x.Rows)
	t.score.Run(x.Rows)
	cost := Cost{Penalties: t.terms}
	for _, loss := range t.losses[:x.Rows] {
		cost.Loss += float64(loss) / float64(x.Rows)
	}
	cost.Total = cost.Loss
	for _, penalty := range t.penalties {
		term := penalty.Measure(t, t.pass.Output(penalty.layers).Slice(0, x.Rows))
		cost.Penalties[penalty.Name()], cost.Total = term, cost.Total+term
	}
	return cost
}

// Descend moves the weights down the gradient of the cost that Cost has just returned.
func (t *Trainer) Descend(rate float64) {
	t.differentiate()
	t.update(rate)
}

func (t *Trainer) differentiate() {
	t.backward.Run(t.x.Rows)
	t.gradient.Reset(t.x.Rows)
	for l, layer := range t.layers {
		if learner, ok := layer.(Learner); ok {
			learner.Gradient(t.pass.batch(l, t.x, 0, t.x.Rows), t.gradient)
		}
	}
	for _, penalty := range t.penalties {
		penalty.Gradient(t.gradient)
	}
}

func (t *Trainer) update(rate float64) {
	t.Steps++
	t.centred.shiftBias(+1)
	t.gradient.Apply(t.optimizer.apply, t.optimizer.tune(kernel.Update{Rate: float32(rate)}, float64(t.Steps)))
	t.centred.shiftBias(-1)
}

func (t *Trainer) forwardImages(s engine.Slice) { t.pass.ForwardRows(t.x, s.From, s.To) }

// scoreImages finds each image's loss, and puts its derivative in the place of the last sums.
func (t *Trainer) scoreImages(s engine.Slice) {
	sums, y, last := t.sums.Row(s.Slot), t.y.Row(s.Slot), t.pass.Output(len(t.layers))
	for i := s.From; i < s.To; i++ {
		copy(sums, last.Row(i))
		t.output.apply(y, sums)
		t.losses[i] = t.task.Loss.measure(last.Row(i), sums, y, t.target.Row(i), t.output)
	}
}

// backwardImages is the chain rule, from the output down. At the code, the penalties join in.
func (t *Trainer) backwardImages(s engine.Slice) {
	for l, layer := range slices.Backward(t.layers) {
		b := t.pass.batch(l, t.x, s.From, s.To)
		for _, penalty := range t.penalties {
			if l == penalty.layers-1 {
				penalty.Backward(b.DY, b.Y)
			}
		}
		layer.Backward(b)
		t.pass.rejoin(l, b)
	}
}

// NewTrainer prepares to train on batches of up to the given size.
func NewTrainer(task Task, optimizer *Optimizer, batch int) *Trainer {
	all := task.Network()
	last := all[len(all)-1].(Activate)
	t := &Trainer{
		task: task, optimizer: optimizer, layers: all[:len(all)-1], output: last.F, code: len(task.Encode()),
		sums: kernel.NewMatrix(engine.Slots(), last.Units), y: kernel.NewMatrix(engine.Slots(), last.Units),
		losses: make([]float32, batch), terms: map[string]float64{},
		gradient: engine.NewGradient(all.parameters(), batch, optimizer.moments),
	}
	if task.Centred() {
		t.centred = newCentred(task.Encoder[0].Sums().(Dense), task.centre, batch)
		t.layers[0] = t.centred
	}
	t.pass = t.layers.newTrainingPass(batch)
	t.forward = engine.NewStage(t.pass.multiplier, t.forwardImages).Through(all.parameters())
	t.backward = engine.NewStage(t.pass.multiplier, t.backwardImages).Through(all.parameters())
	t.score = engine.NewStage(nil, t.scoreImages)
	return t
}

// Applying returns the penalties that have a meaning in the task.
func (task Task) Applying(penalties []Penalty) []Penalty {
	return slices.DeleteFunc(penalties, func(p Penalty) bool { return !p.Applies(task) })
}

// SetPenalties replaces the penalties.
func (t *Trainer) SetPenalties(penalties ...Penalty) {
	t.penalties = nil
	for _, penalty := range t.task.Applying(penalties) {
		t.penalties = append(t.penalties, place(penalty, t.task))
	}
	clear(t.terms)
}

// Work is in proportion to the time that a step of the task takes for each image.
func (task Task) Work() int { return engine.Work(task.Network().parameters()) }

// Memory returns the optimizer's own running means for some tensors, named as in "encoder.0.weight.m".
func (t *Trainer) Memory(tensors []Tensor) (memory []Tensor) {
	for _, tensor := range tensors {
		if m, v, ok := t.gradient.Memory(tensor.Parameter); ok {
			memory = append(memory, Tensor{tensor.Name + ".m", m}, Tensor{tensor.Name + ".v", v})
		}
	}
	return memory
}
