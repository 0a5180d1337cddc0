package ae

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mathext/prng"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
)

func uniformMatrix(rows, cols int, key Key) Matrix {
	m := kernel.NewMatrix(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = key.With(i).With(j).Uniform()
		}
	}
	return m
}

// textbook holds each activation as a book writes it, in float64.
var textbook = map[*Activation]func(float64) float64{
	ReLU:    func(a float64) float64 { return max(0, a) },
	Sigmoid: func(a float64) float64 { return 1 / (1 + math.Exp(-a)) },
	Tanh:    math.Tanh,
	SiLU:    func(a float64) float64 { return a / (1 + math.Exp(-a)) },
	Linear:  func(a float64) float64 { return a },
	softmax: math.Exp, // normalised in textbookCost
}

// textbookCost computes J with no code of the trainer's, and with one weight moved by nudge.
func textbookCost(task Task, x, target Matrix, penalties Penalties, moved *float32, nudge float64) (cost float64) {
	read := func(w *float32) float64 {
		if w == moved {
			return float64(*w) + nudge
		}
		return float64(*w)
	}
	means, weights := map[int]float64{}, map[*float32]bool{}
	for i := range x.Rows {
		var y []float64
		for _, value := range x.Row(i) {
			y = append(y, float64(value))
		}
		for l, layer := range task.Learning {
			next := make([]float64, layer.Units())
			for j := range next {
				a := read(&layer.B.Row(0)[j])
				for k := range y {
					row, column := j, k
					if layer.ByInput {
						row, column = k, j
					}
					w := &layer.W.Row(row)[column]
					a, weights[w] = a+read(w)*y[k], true
				}
				next[j] = textbook[layer.F](a)
				if l == task.code {
					means[j] += next[j] / float64(x.Rows)
				}
			}
			y = next
		}
		cost += textbookLoss(task.Loss, y, target.Row(i)) / float64(x.Rows)
	}
	for _, mean := range means {
		if rho := penalties.Rho; penalties.Beta > 0 {
			cost += penalties.Beta * (rho*math.Log(rho/mean) + (1-rho)*math.Log((1-rho)/(1-mean)))
		}
	}
	for w := range weights {
		cost += penalties.Decay / 2 * read(w) * read(w)
	}
	return cost
}

func textbookLoss(loss *Loss, y []float64, target []float32) (sum float64) {
	total := 0.0
	for _, value := range y {
		total += value
	}
	for j, value := range y {
		switch t := float64(target[j]); loss {
		case Squared:
			sum += (value - t) * (value - t) / 2
		case CrossEntropy:
			sum -= t*math.Log(value) + (1-t)*math.Log(1-value)
		case labelLoss:
			sum -= t * math.Log(value/total)
		}
	}
	return sum
}

// checkGradient reads the gradient off one SGD step at rate 1, so it checks the path that really trains.
// Layers outside the task have a gradient of zero, and so must not move.
func checkGradient(t *testing.T, shape Architecture, penalties Penalties, taskOf func(Model) Task) {
	const batch = 9
	model := NewModel(shape, uniformMatrix(1, shape.Inputs, 1).Row(0), 2)
	for n, matrix := range model.matrices() {
		if matrix.Rows == 1 {
			copy(matrix.Row(0), uniformMatrix(1, matrix.Cols, Key(n)).Row(0))
		}
	}
	task, trained := taskOf(model), model.Clone()
	x := task.Frozen.Apply(uniformMatrix(batch, shape.Inputs, 3))
	target := uniformMatrix(batch, task.Learning[len(task.Learning)-1].Units(), 4)
	for i := 0; task.Loss == labelLoss && i < batch; i++ {
		clear(target.Row(i))
		target.Row(i)[i%target.Cols] = 1
	}

	trainer := NewTrainer(taskOf(trained), SGD, batch+2)
	got, want := trainer.Cost(x, target, penalties).Total(), textbookCost(task, x, target, penalties, nil, 0)
	if !(math.Abs(got-want) < 1e-5*want) {
		t.Fatalf("the cost is %v, want %v", got, want)
	}
	trainer.Descend(1)
	for n, matrix := range model.matrices() {
		for k := range matrix.Rows * matrix.Cols {
			const h = 1e-6
			w := &matrix.Row(k / matrix.Cols)[k%matrix.Cols]
			got := float64(*w - trained.matrices()[n].Row(k / matrix.Cols)[k%matrix.Cols])
			want := (textbookCost(task, x, target, penalties, w, h) - textbookCost(task, x, target, penalties, w, -h)) / (2 * h)
			if !(math.Abs(got-want) < 5e-6+1e-4*math.Abs(want)) {
				t.Fatalf("matrix %d, value %d: the gradient is %v, and central differences give %v", n, k, got, want)
			}
		}
	}
}

func TestGradientsAgreeWithCentralDifferences(t *testing.T) {
	endings := []struct {
		output *Activation
		loss   *Loss
	}{{Sigmoid, Squared}, {Linear, Squared}, {Sigmoid, CrossEntropy}}
	for _, layers := range [][]int{{7}, {4, 2}, {4, 3, 2}} {
		for _, hidden := range Activations {
			for _, code := range Activations {
				for _, end := range endings {
					for _, tied := range []bool{true, false} {
						shape := Architecture{Inputs: 5, Layers: layers, Hidden: hidden, Code: code, Output: end.output, Tied: tied, Classes: 3}
						t.Run(fmt.Sprint(layers, hidden.Name, "/", code.Name, "/", end.output.Name, "/", end.loss.Name, "/", tied), func(t *testing.T) {
							t.Parallel()
							checkEveryTask(t, shape, end.loss)
						})
					}
				}
			}
		}
	}
}

func TestGradientsOfAFirstLayerThatIsHeldByInput(t *testing.T) {
	for units, tied := range map[int]bool{wideLayer: false, wideTiedLayer: true} {
		shape := Architecture{Inputs: 3, Layers: []int{units, 2}, Hidden: Sigmoid, Code: Sigmoid, Output: Sigmoid, Tied: tied, Classes: 3}
		if !NewModel(shape, nil, 0).Encoder[0].ByInput {
			t.Fatal("the layer is held by unit")
		}
		checkEveryTask(t, shape, CrossEntropy)
	}
}

func TestTiedWeightsAreStoredAndDrawnTheSameHoweverTheyAreHeld(t *testing.T) {
	shape := Architecture{Inputs: 7, Layers: []int{wideTiedLayer, 2}, Hidden: ReLU, Code: ReLU, Output: Sigmoid, Tied: true}
	byUnit := NewModel(shape, nil, 1)
	shape.Hidden = Sigmoid
	byInput := NewModel(shape, nil, 2)
	if err := byInput.SetBytes(byUnit.Bytes()); err != nil || !byInput.Encoder[0].ByInput || byUnit.Encoder[0].ByInput {
		t.Fatalf("the models are held alike, or loading gives %v", err)
	}
	clone := byInput.Clone()
	for _, decoder := range []bool{false, true} {
		if !slices.Equal(clone.Filters(0, decoder).Padded(), byUnit.Filters(0, decoder).Padded()) || !slices.Equal(clone.Bytes(), byUnit.Bytes()) {
			t.Error("the weights differ")
		}
	}
}

func checkEveryTask(t *testing.T, shape Architecture, loss *Loss) {
	penalties := Penalties{Decay: 0.1}
	if shape.Code == Sigmoid {
		penalties.Rho, penalties.Beta = 0.1, 0.7
	}
	checkGradient(t, shape, penalties, func(m Model) Task { return m.Reconstruct(loss) })
	for l := range shape.Layers {
		checkGradient(t, shape, penalties, func(m Model) Task { return m.Pretrain(l, loss) })
	}
	if loss == CrossEntropy {
		checkGradient(t, shape, penalties, Model.Classify)
	}
}

func TestAdamFollowsThePaper(t *testing.T) {
	w, m, v := []float32{1}, []float32{0}, []float32{0}
	want, mean, square := 1.0, 0.0, 0.0
	for step := 1.0; step <= 50; step++ {
		g := math.Sin(step) * 1e-7 // small enough for ε to matter
		Adam.apply(w, []float32{float32(g)}, m, v, Adam.tune(kernel.Update{Scale: 1, Rate: 0.1}, step))
		mean, square = 0.9*mean+0.1*g, 0.999*square+0.001*g*g
		want -= 0.1 * mean / (1 - math.Pow(0.9, step)) / (math.Sqrt(square/(1-math.Pow(0.999, step))) + 1e-8)
		if math.Abs(float64(w[0])-want) > 1e-5 {
			t.Fatalf("step %v gives %v, want %v", step, w[0], want)
		}
	}
}

func TestSparsityStaysFiniteForUnitsAlwaysOffOrOn(t *testing.T) {
	y, pull := kernel.NewMatrix(1, 2), make([]float32, 2)
	y.Row(0)[1] = 1
	penalty := sparsity(pull, y, 0.05, 3)
	if !(penalty > 0 && penalty < 100) || !(pull[0] < 0 && pull[0] > -1e7) || !(pull[1] > 0 && pull[1] < 1e7) {
		t.Errorf("the penalty is %v, and pulls by %v", penalty, pull)
	}
}

// The Theano tutorial's dA without corruption is deterministic, and its costs are public.
func TestCostsMatchTheTheanoTutorial(t *testing.T) {
	const images, batch = 50_000, 20
	model := NewModel(Architecture{Inputs: 784, Layers: []int{500}, Code: Sigmoid, Output: Sigmoid, Tied: true}, nil, 0)
	twister := prng.NewMT19937()
	twister.Seed(123)
	twister.Uint32()
	for i := range 784 { // the layer is held by input
		for j := range 500 {
			uniform := (float64(twister.Uint32()>>5)*(1<<26) + float64(twister.Uint32()>>6)) / (1 << 53)
			model.Encoder[0].W.Row(i)[j] = float32((2*uniform - 1) * 4 * math.Sqrt(6.0/1284))
		}
	}
	published := []float64{63.289169, 55.786657, 54.763117, 54.242053, 53.888671}
	if kernel.Name() == "portable" || testing.Short() {
		published = published[:1]
	}
	digits, x := dataset.Sources[0].Load(dataset.Options{}).Train, kernel.NewMatrix(batch, 784)
	trainer := NewTrainer(model.Reconstruct(CrossEntropy), SGD, batch)
	for epoch, want := range published {
		mean := 0.0
		for first := 0; first < images; first += batch {
			for i := range batch {
				digits.Read(x.Row(i), first+i)
			}
			for p := range x.Padded() {
				x.Padded()[p] *= 255.0 / 256
			}
			mean += trainer.Cost(x, x, Penalties{}).Total() * batch / images
			trainer.Descend(0.1)
		}
		t.Logf("epoch %d: %.6f, published %.6f", epoch+1, mean, want)
		if !(math.Abs(mean-want) < 1e-4) {
			t.Fail()
		}
	}
}
