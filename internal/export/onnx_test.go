package export

import (
	"math"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"autoencoder-playground/internal/ae"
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

// evaluate is a small ONNX runtime for one image. It returns the outputs in order, and their names.
func evaluate(t *testing.T, model []byte, image []float32) (outputs [][]float32, names []string) {
	values := map[string][]float32{string(nested(model, 7, 11, 1)[0]): image}
	for _, tensor := range nested(model, 7, 5) {
		values[string(nested(tensor, 8)[0])] = floats(nested(tensor, 9)[0])
	}
	for _, node := range nested(model, 7, 1) {
		var in [][]float32
		for _, name := range nested(node, 1) {
			in = append(in, values[string(name)])
		}
		x, y, total := in[0], make([]float32, len(in[len(in)-1])), 0.0
		for _, a := range x {
			total += math.Exp(float64(a))
		}
		operator := string(nested(node, 4)[0])
		if operator == "TopK" {
			values[string(nested(node, 2)[0])], values[string(nested(node, 2)[1])] = topK(x, int(math.Float32bits(in[1][0])))
			continue
		} else if operator == "ScatterElements" {
			y = slices.Clone(x)
			for i, place := range in[1] {
				y[int(place)] = in[2][i]
			}
		}
		for j := range y {
			switch operator {
			case "ScatterElements":
			case "Sub":
				y[j] = x[j] - in[1][j]
			case "Gemm":
				y[j] = in[2][j]
				for i := range x {
					y[j] += in[1][j*len(x)+i] * x[i]
				}
			case "Mul":
				y[j] = x[j] * in[1][j]
			default:
				a := float64(x[j])
				value, ok := map[string]float64{"Relu": max(0, a), "Sigmoid": 1 / (1 + math.Exp(-a)), "Tanh": math.Tanh(a), "Identity": a, "Softmax": math.Exp(a) / total}[operator]
				y[j] = float32(value)
				if !ok {
					t.Fatalf("there is no operator %q", operator)
				}
			}
		}
		values[string(nested(node, 2)[0])] = y
	}
	for _, name := range nested(model, 7, 12, 1) {
		outputs, names = append(outputs, values[string(name)]), append(names, string(name))
	}
	return outputs, names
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
		examples := unzipped(written(t, s, "run-0-examples.npz"))
		_, images := npy(t, examples["image.npy"])
		outputs, names := evaluate(t, written(t, s, "run-0.onnx"), floats(images)[:240])
		if !slices.Equal(names, []string{first, "code"}) {
			t.Fatalf("%s: the outputs are %v", settings, names)
		}
		for i, name := range names {
			_, ours := npy(t, examples[name+".npy"])
			want := floats(ours[:len(ours)/4]) // the first of four test images
			if !slices.EqualFunc(outputs[i], want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
				t.Errorf("%s: %s is %v, not %v", settings, name, outputs[i], want)
			}
		}
	}
}
