package export

import (
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/train/traintest"
)

// nested returns the strings or messages that a path of field numbers leads to.
func nested(m []byte, path ...protowire.Number) (found [][]byte) {
	if len(path) == 0 {
		return [][]byte{m}
	}
	for len(m) > 0 {
		field, kind, tag := protowire.ConsumeTag(m)
		if value, _ := protowire.ConsumeBytes(m[tag:]); field == path[0] && kind == protowire.BytesType {
			found = append(found, nested(value, path[1:]...)...)
		}
		m = m[tag+protowire.ConsumeFieldValue(field, kind, m[tag:]):]
	}
	return found
}

func topK(x []float32, k int) (largest, places []float32) {
	for rest := slices.Clone(x); len(largest) < k; {
		place := slices.Index(rest, slices.Max(rest))
		largest, places, rest[place] = append(largest, rest[place]), append(places, float32(place)), -math.MaxFloat32
	}
	return largest, places
}

// numbers returns the whole numbers in one field of a message.
func numbers(m []byte, wanted protowire.Number) (found []int) {
	for len(m) > 0 {
		field, kind, tag := protowire.ConsumeTag(m)
		if value, _ := protowire.ConsumeVarint(m[tag:]); field == wanted && kind == protowire.VarintType {
			found = append(found, int(value))
		}
		m = m[tag+protowire.ConsumeFieldValue(field, kind, m[tag:]):]
	}
	return found
}

func attribute(node []byte, name string) []int {
	attributes := nested(node, 5)
	return numbers(attributes[slices.IndexFunc(attributes, func(a []byte) bool { return string(nested(a, 1)[0]) == name })], 8)
}

// value is a tensor, whose first dimension is 1 unless it is a constant.
type value struct {
	shape []int
	data  []float32
}

func zeros(shape ...int) value { return value{shape, make([]float32, shape[1]*shape[2]*shape[3])} }

func (v value) at(i, j, k int) *float32 { return &v.data[(i*v.shape[2]+j)*v.shape[3]+k] }

func (v value) each(visit func(i, j, k int)) {
	for n := range v.data {
		visit(n/v.shape[3]/v.shape[2], n/v.shape[3]%v.shape[2], n%v.shape[3])
	}
}

func transposed(x value, order []int) value {
	y := zeros(1, x.shape[order[1]], x.shape[order[2]], x.shape[order[3]])
	x.each(func(i, j, k int) {
		from := [4]int{0, i, j, k}
		*y.at(from[order[1]], from[order[2]], from[order[3]]) = *x.at(i, j, k)
	})
	return y
}

func convolved(node []byte, x, w, bias value, backwards bool) value {
	stride, pad := attribute(node, "strides")[0], attribute(node, "pads")[0]
	y := zeros(1, w.shape[0], (x.shape[2]+2*pad-3)/stride+1, (x.shape[3]+2*pad-3)/stride+1)
	fine, coarse := x, y
	if backwards {
		more := attribute(node, "output_padding")
		y = zeros(1, w.shape[1], (x.shape[2]-1)*stride+3-2*pad+more[0], (x.shape[3]-1)*stride+3-2*pad+more[1])
		fine, coarse = y, x
	}
	y.each(func(channel, row, column int) { *y.at(channel, row, column) = bias.data[channel] })
	coarse.each(func(channel, row, column int) {
		for n, weight := range w.data[channel*9*w.shape[1]:][:9*w.shape[1]] {
			switch r, c := stride*row+n/3%3-pad, stride*column+n%3-pad; {
			case min(r, c) < 0 || r >= fine.shape[2] || c >= fine.shape[3]:
			case backwards:
				*fine.at(n/9, r, c) += weight * *coarse.at(channel, row, column)
			default:
				*coarse.at(channel, row, column) += weight * *fine.at(n/9, r, c)
			}
		}
	})
	return y
}

// operate returns a node's outputs.
func operate(t *testing.T, node []byte, in []value) []value {
	operator, x, last := string(nested(node, 4)[0]), in[0], in[len(in)-1].data
	whole := func(i int) int { return int(math.Float32bits(last[2*i])) }
	y, total := value{x.shape, slices.Clone(x.data)}, 0.0
	switch operator {
	case "TopK":
		largest, places := topK(x.data, whole(0))
		return []value{{data: largest}, {data: places}}
	case "ScatterElements":
		for i, place := range in[1].data {
			y.data[int(place)] = last[i]
		}
	case "Reshape":
		y.shape = []int{1, whole(1), whole(2), whole(3)}
	case "Flatten":
		y.shape = nil
	case "Transpose":
		y = transposed(x, attribute(node, "perm"))
	case "Conv", "ConvTranspose":
		y = convolved(node, x, in[1], in[2], operator != "Conv")
	case "Gemm":
		y.data = slices.Clone(last)
		for n, weight := range in[1].data {
			y.data[n/len(x.data)] += weight * x.data[n%len(x.data)]
		}
	default:
		for _, a := range x.data {
			total += math.Exp(float64(a))
		}
		for j := range y.data {
			a, b := float64(x.data[j]), float64(last[j%len(last)])
			result, ok := map[string]float64{
				"Add": a + b, "Sub": a - b, "Mul": a * b,
				"Relu": max(0, a), "Sigmoid": 1 / (1 + math.Exp(-a)), "Tanh": math.Tanh(a), "Identity": a, "Softmax": math.Exp(a) / total,
			}[operator]
			if y.data[j] = float32(result); !ok {
				t.Fatalf("there is no operator %q", operator)
			}
		}
	}
	return []value{y}
}

// evaluate is a small ONNX runtime for one image. It returns the outputs in order, and their names.
func evaluate(t *testing.T, model []byte, image []float32) (outputs [][]float32, names []string) {
	values := map[string]value{string(nested(model, 7, 11, 1)[0]): {data: image}}
	for _, tensor := range nested(model, 7, 5) {
		values[string(nested(tensor, 8)[0])] = value{numbers(tensor, 1), floats(nested(tensor, 9)[0])}
	}
	for _, node := range nested(model, 7, 1) {
		var in []value
		for _, name := range nested(node, 1) {
			in = append(in, values[string(name)])
		}
		for i, out := range operate(t, node, in) {
			values[string(nested(node, 2)[i])] = out
		}
	}
	for _, name := range nested(model, 7, 12, 1) {
		outputs, names = append(outputs, values[string(name)].data), append(names, string(name))
	}
	return outputs, names
}

// checkGraph compares the graph's outputs for the first of four test images with the examples, and names them.
func checkGraph(t *testing.T, s Subject, settings string) (names []string) {
	examples := unzipped(written(t, s, "run-0-examples.npz"))
	first := func(name string) []float32 {
		_, data := npy(t, examples[name+".npy"])
		return floats(data[:len(data)/4])
	}
	outputs, names := evaluate(t, written(t, s, "run-0.onnx"), first("image"))
	for i, name := range names {
		if !slices.EqualFunc(outputs[i], first(name), func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5*max(1, math.Abs(float64(b))) }) {
			t.Errorf("%s: %s is %v, not %v", settings, name, outputs[i], first(name))
		}
	}
	return names
}

func TestTheONNXGraphGivesTheExamples(t *testing.T) {
	cases := map[string]string{
		`"layers": [50, 3], "tied": false, "output": "linear"`: "reconstruction",
		`"layers": [260], "hidden": "sigmoid"`:                 "reconstruction",
		`"layers": [6, 5, 4], "pretrain": 2, "labels": 4`:      "reconstruction", // with two layers so far
		`"layers": [9], "topk": 3, "l1": 0.1`:                  "reconstruction",
		`"layers": [6, 4], "labels": 4`:                        "probabilities",
	}
	for _, f := range ae.Activations {
		cases[`"layers": [6, 4], "hidden": "`+f.Name+`", "code": "`+f.Name+`"`] = "reconstruction"
	}
	for settings, first := range cases {
		s := trained(`{"dataset": "colour", "rate": 0.02, `+settings+`}`, 3)
		if names := checkGraph(t, s, settings); !slices.Equal(names, []string{first, "code"}) {
			t.Errorf("%s: the outputs are %v", settings, names)
		}
	}
}

func TestRandomConvolutionalRunsExportAndReopen(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for i := range 80 {
		find, settings := traintest.RandomImages(random), traintest.RandomRun(random)
		s := trainedOn(find, `{"dataset": "random", "epochs": 2, `+settings+`}`, 1+random.IntN(6))
		checkGraph(t, s, settings)
		if model := must(ReadModel(written(t, s, "run-0.safetensors"), nil, nil)); traintest.Weights(model.Model) != traintest.Weights(s.Snapshot.Runs[0].Model) {
			t.Errorf("%s reopens with other weights", settings)
		}
		if i < 6 { // drawing every figure takes longer
			if err := Archive(s).Write(io.Discard); err != nil {
				t.Errorf("%s: %v", settings, err)
			}
		}
	}
}
