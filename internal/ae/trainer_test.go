package ae

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mathext/prng"

	"autoencoder-playground/internal/ae/reference"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/dataset/data"
	"autoencoder-playground/internal/engine"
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

func row(pixels int) dataset.Shape { return dataset.Shape{Width: pixels, Height: 1} }

// textbook holds each activation as a book writes it, in float64.
var textbook = map[*Activation]func(float64) float64{
	ReLU:    func(a float64) float64 { return max(0, a) },
	Sigmoid: func(a float64) float64 { return 1 / (1 + math.Exp(-a)) },
	Tanh:    math.Tanh,
	SiLU:    func(a float64) float64 { return a / (1 + math.Exp(-a)) },
	Linear:  func(a float64) float64 { return a },
	softmax: math.Exp, // normalised in textbookCost
}

// weights are those of the penalties.
type weights struct{ rho, beta, l1, decay, kl float64 }

func (w weights) penalties() []Penalty {
	return []Penalty{&Sparsity{Rho: w.rho, Beta: w.beta}, &L1{Weight: w.l1}, Decay{w.decay}, &Variational{Weight: w.kl}}
}

var checked = Step{Progress: 1, Levels: []float32{0, 0.1, 0.2, 0.3, 0.5, 0.8, 1, 2, 4}, Key: 7}

// textbookCost computes J with no code of the trainer's, and with one weight moved by nudge.
func textbookCost(task Task, x, target Matrix, of weights, moved *float32, nudge float64) (cost float64) {
	read := func(w *float32) float64 {
		if w == moved {
			return float64(*w) + nudge
		}
		return float64(*w)
	}
	means, inputs := map[int]float64{}, map[Layer][]float64{}
	through := func(i int, network Network, y []float64) []float64 {
		for _, layer := range network {
			next := make([]float64, layer.Outputs())
			inputs[layer] = y
			for j := range next {
				switch layer := layer.(type) {
				case Dense:
					next[j] = read(layer.B.At(0, j))
					for k := range y {
						next[j] += read(layer.W.At(j, k)) * y[k]
					}
				case Conv:
					next[j] = read(layer.B.At(0, j%layer.Out().Channels))
					for k := range y {
						if w := joining(layer, k, j); w != nil {
							next[j] += read(w) * y[k]
						}
					}
				case Tell:
					sigma, n := float64(layer.Scale*checked.Levels[i]), layer.In.Channels
					if next[j] = sigma; j%(n+1) < n {
						next[j] = float64(layer.Scale) * (y[j-j/(n+1)] - float64(layer.Centre)) / math.Hypot(1, sigma)
					}
				case Sample:
					epsilon, n := make([]float32, len(next)), layer.Code.Channels
					kernel.Gaussian(epsilon, epsilon, uint64(checked.Key.With(i)), 1)
					mean, variance := y[j/n*2*n+j%n], math.Exp(y[j/n*2*n+n+j%n])
					if next[j] = mean + math.Sqrt(variance)*float64(epsilon[j]); task.Decodes() {
						cost += of.kl * (mean*mean + variance - 1 - math.Log(variance)) / 2 / float64(x.Rows)
					}
				case Skip:
					next[j] = y[j] + inputs[layer.From][j]
				case Shift:
					next[j] = y[j] - 0.5
				case Activate:
					next[j] = textbook[layer.F](y[j])
				case TopK:
					if y[j] >= slices.Sorted(slices.Values(y))[len(y)-layer.K] {
						next[j] = y[j]
					}
				}
			}
			y = next
		}
		return y
	}
	for i := range x.Rows {
		code := through(i, task.Encode(), widened(x.Row(i)))
		for j := 0; task.Decodes() && j < len(code); j++ {
			squares, first := 0.0, task.Decoder[0]
			for k := 0; find[Dense](first) >= 0 && k < first.Outputs(); k++ {
				squares += math.Pow(read(first.Weights().At(k, j)), 2)
			}
			means[j], cost = means[j]+code[j]/float64(x.Rows), cost+of.l1*math.Abs(code[j])*math.Sqrt(squares)/float64(x.Rows)
		}
		cost += textbookLoss(task.Loss, through(i, chain(task.Head()), code), target.Row(i)) / float64(x.Rows)
	}
	for _, mean := range means {
		if of.beta > 0 && task.Encoder[task.Depth()-1].Activation() == Sigmoid {
			cost += of.beta * (of.rho*math.Log(of.rho/mean) + (1-of.rho)*math.Log((1-of.rho)/(1-mean)))
		}
	}
	for _, tensor := range task.Distinct() {
		if !tensor.IsVector() {
			tensor.Each(func(_ int, w *float32) { cost += of.decay / 2 * read(w) * read(w) })
		}
	}
	return cost
}

func widened(values []float32) (wide []float64) {
	for _, value := range values {
		wide = append(wide, float64(value))
	}
	return wide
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
func checkGradient(t *testing.T, shape Architecture, of weights, taskOf func(Model) Task) {
	const batch = 9
	model := shape.Start(uniformMatrix(1, shape.Shape.Pixels(), 1).Row(0), 2)
	for n, tensor := range model.Distinct() {
		if tensor.IsVector() {
			copy(tensor.Vector(), uniformMatrix(1, tensor.Size(), Key(n)).Row(0))
		}
	}
	task, trained := taskOf(model), model.Clone()
	x, target := task.Frozen.Apply(uniformMatrix(batch, shape.Shape.Pixels(), 3)), uniformMatrix(batch, task.Network().Outputs(), 4)
	for i := 0; task.Loss == labelLoss && i < batch; i++ {
		clear(target.Row(i))
		target.Row(i)[i%target.Cols] = 1
	}

	trainer := NewTrainer(taskOf(trained), SGD, batch+2)
	trainer.SetPenalties(of.penalties()...)
	got, want := trainer.Cost(x, target, checked).Total, textbookCost(task, x, target, of, nil, 0)
	if !(math.Abs(got-want) < 1e-5*want) {
		t.Fatalf("the cost is %v, want %v", got, want)
	}
	trainer.Descend(1)
	for n, tensor := range model.Distinct() {
		_, cols := tensor.Dims()
		after := trained.Distinct()[n]
		tensor.Each(func(k int, w *float32) {
			const h, mostChecked = 1e-6, 150
			if Key(k).With(n).Below(tensor.Size()) >= mostChecked {
				return
			}
			got := float64(*w - *after.At(k/cols, k%cols))
			want := (textbookCost(task, x, target, of, w, h) - textbookCost(task, x, target, of, w, -h)) / (2 * h)
			if !(math.Abs(got-want) < 5e-6+1e-4*math.Abs(want)) {
				t.Fatalf("%s, value %d: the gradient is %v, and central differences give %v", tensor.Name, k, got, want)
			}
		})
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
						shape := Architecture{Shape: row(5), Layers: layers, Hidden: hidden, Code: code, Output: end.output, Tied: tied, Classes: 3}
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

func TestGradientsOfAWideFirstLayer(t *testing.T) {
	for units, tied := range map[int]bool{engine.WideLayer: false, engine.WideTiedLayer: true} {
		checkEveryTask(t, Architecture{Shape: row(3), Layers: []int{units, 2}, Hidden: Sigmoid, Code: Sigmoid, Output: Sigmoid, Tied: tied, Classes: 3}, CrossEntropy)
	}
}

func TestGradientsThroughTopK(t *testing.T) {
	for _, code := range []*Activation{ReLU, Linear, Tanh} {
		for _, layers := range [][]int{{7}, {4, 6}} {
			shape := Architecture{Shape: row(5), Layers: layers, Hidden: SiLU, Code: code, Output: Sigmoid, Tied: code == ReLU, TopK: 3, Classes: 3}
			checkEveryTask(t, shape, CrossEntropy)
		}
	}
}

func TestTopKKeepsTheLargestAndFallsToKOverHalfOfTraining(t *testing.T) {
	for seed := range 300 {
		key := Key(seed)
		units := 1 + key.With(1).Below(150)
		layer, x := TopK{1 + key.With(2).Below(units), units}, uniformMatrix(1, units, key)
		for j, value := range x.Row(0) {
			x.Row(0)[j] = 1 + float32(int(value*float32(seed))) // with many ties
		}
		order := make([]int, units)
		for j := range order {
			order[j] = j
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(x.Row(0)[b], x.Row(0)[a]) })
		for progress, k := range map[float64]int{0: max(layer.K, min(100, units)), 0.5: layer.K, 1: layer.K} {
			b, want := Batch{X: x, Y: kernel.NewMatrix(1, units), Progress: progress}, make([]float32, units)
			for _, j := range order[:k] {
				want[j] = x.Row(0)[j]
			}
			if layer.Forward(b); !slices.Equal(b.Y.Row(0), want) {
				t.Fatalf("%+v at %v makes %v of %v", layer, progress, b.Y.Row(0), x.Row(0))
			}
		}
	}
}

func checkEveryTask(t *testing.T, shape Architecture, loss *Loss) {
	of := weights{rho: 0.1, l1: 0.3, decay: 0.1, kl: 0.4}
	if shape.Code == Sigmoid {
		of.beta = 0.7
	}
	checkGradient(t, shape, of, func(m Model) Task { return m.Reconstruct(loss) })
	for l := range shape.Model().Depth() {
		checkGradient(t, shape, of, func(m Model) Task { return m.Pretrain(l, loss) })
	}
	if loss == CrossEntropy {
		checkGradient(t, shape, of, Model.Classify)
	}
}

// referenceOf gives the plain loops a model's weights, with its ties.
func referenceOf(m Model) *reference.Autoencoder {
	plain, held := &reference.Autoencoder{}, map[*float32]*reference.Weight{}
	weight := func(value *float32) *reference.Weight {
		held[value] = cmp.Or(held[value], &reference.Weight{Value: float64(*value)})
		return held[value]
	}
	for _, block := range slices.Concat(m.Encoder, m.Decoder) {
		layer := &reference.Layer{F: map[*Activation]reference.Activation{ReLU: reference.ReLU, Sigmoid: reference.Sigmoid, Linear: reference.Linear}[block.Activation()]}
		units, inputs := block.Weights().Dims()
		for j := range units {
			layer.B, layer.W = append(layer.B, weight(block.Biases().At(0, j))), append(layer.W, nil)
			for i := range inputs {
				layer.W[j] = append(layer.W[j], weight(block.Weights().At(j, i)))
			}
		}
		plain.Layers = append(plain.Layers, layer)
	}
	return plain
}

// The shapes and batches take each of the engine's ways to hold weights and to share the work.
func TestTheFastPathTrainsAsThePlainLoopsDo(t *testing.T) {
	const inputs = 130
	for batch, shape := range map[int]Architecture{
		3:  {Layers: []int{7}, Code: ReLU, Output: Sigmoid, Tied: true},
		16: {Layers: []int{260}, Code: Sigmoid, Output: Sigmoid, Tied: true},
		20: {Layers: []int{200, 33}, Hidden: Sigmoid, Code: Linear, Output: Linear},
		70: {Layers: []int{50, 9}, Hidden: ReLU, Code: Linear, Output: Sigmoid},
	} {
		shape.Shape = row(inputs)
		model := shape.Start(slices.Repeat([]float32{0.4}, inputs), 1)
		fast, plain := NewTrainer(model.Reconstruct(Squared), Adam, batch), referenceOf(model)
		for step := range 12 {
			clean, noisy := uniformMatrix(batch, inputs, Key(step)), kernel.NewMatrix(batch, inputs)
			var cleanRows, noisyRows [][]float64
			for i := range batch {
				kernel.Speckle(noisy.Row(i), clean.Row(i), uint64(i), 0.5, 0)
				cleanRows, noisyRows = append(cleanRows, widened(clean.Row(i))), append(noisyRows, widened(noisy.Row(i)))
			}
			if got, want := fast.Cost(noisy, clean, Step{Progress: 1}).Total, plain.Train(noisyRows, cleanRows, 0.01); !(math.Abs(got/want-1) < 1e-4) {
				t.Fatalf("%v, step %d: the cost is %v, and %v in plain loops", shape.Layers, step, got, want)
			}
			fast.Descend(0.01)
		}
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
	y, sparsity := kernel.NewMatrix(1, 2), Sparsity{Rho: 0.05, Beta: 3}
	y.Row(0)[1] = 1
	penalty := sparsity.Measure(nil, y)
	pull := sparsity.pull
	if !(penalty > 0 && penalty < 100) || !(pull[0] < 0 && pull[0] > -1e7) || !(pull[1] > 0 && pull[1] < 1e7) {
		t.Errorf("the penalty is %v, and pulls by %v", penalty, pull)
	}
}

// The Theano tutorial's dA without corruption is deterministic, and its costs are public.
func TestCostsMatchTheTheanoTutorial(t *testing.T) {
	const images, batch = 50_000, 20
	model := Architecture{Shape: row(784), Layers: []int{500}, Code: Sigmoid, Output: Sigmoid, Tied: true}.Allocate(nil)
	twister := prng.NewMT19937()
	twister.Seed(123)
	twister.Uint32()
	for i := range 784 {
		for j := range 500 {
			uniform := (float64(twister.Uint32()>>5)*(1<<26) + float64(twister.Uint32()>>6)) / (1 << 53)
			*model.Encoder[0].Weights().At(j, i) = float32((2*uniform - 1) * 4 * math.Sqrt(6.0/1284))
		}
	}
	published := []float64{63.289169, 55.786657, 54.763117, 54.242053, 53.888671}
	if kernel.Name() == "portable" || testing.Short() {
		t.Skip("it trains at full size")
	}
	set, _ := dataset.Sources[0].Load(data.Files, dataset.Options{})
	digits, x := set.Train, kernel.NewMatrix(batch, 784)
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
			mean += trainer.Cost(x, x, Step{Progress: 1}).Total * batch / images
			trainer.Descend(0.1)
		}
		t.Logf("epoch %d: %.6f, published %.6f", epoch+1, mean, want)
		if !(math.Abs(mean-want) < 1e-4) {
			t.Fail()
		}
	}
}
