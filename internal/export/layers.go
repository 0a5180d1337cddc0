package export

import (
	"encoding/binary"
	"fmt"

	"autoencoder-playground/internal/ae"
)

// spellings are how PyTorch and ONNX say each activation. SiLU has no operator of its own in this set.
var spellings = map[string]struct{ torch, onnx string }{
	"relu":    {"F.relu", "Relu"},
	"sigmoid": {"torch.sigmoid", "Sigmoid"},
	"tanh":    {"torch.tanh", "Tanh"},
	"silu":    {torch: "F.silu"},
	"linear":  {"lambda a: a", "Identity"},
	"softmax": {onnx: "Softmax"},
}

// addLayer leads from the value named x to the one named y. The prefix is that of the layer's tensors.
func (g *graph) addLayer(layer ae.Layer, prefix, x, y string) error {
	switch layer := layer.(type) {
	case ae.Dense:
		g.addNode(node("Gemm", y, x, prefix+"weight", prefix+"bias").with("transB", 1))
	case ae.Activate:
		if layer.F == ae.SiLU {
			g.addNode(node("Sigmoid", y+".gate", x))
			g.addNode(node("Mul", y, x, y+".gate"))
		} else {
			g.addNode(node(spellings[layer.F.Name].onnx, y, x))
		}
	case ae.TopK:
		k := tensorHeader(y+".k", []int{1}, integerTensor).bytes(tensorData, binary.LittleEndian.AppendUint64(nil, uint64(layer.K)))
		g.message = g.bytes(graphInitializer, k)
		g.addNode(node("TopK", y+".largest", x, y+".k").text(nodeOutput, y+".places"))
		g.addNode(node("Sub", y+".zeros", x, x))
		g.addNode(node("ScatterElements", y, y+".zeros", y+".places", y+".largest").with("axis", 1))
	default:
		return fmt.Errorf("ONNX has no operator for the layer %T", layer)
	}
	return nil
}
