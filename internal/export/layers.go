package export

import (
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
		g.addNode(node("Gemm", y, g.asRows(x, y+".input"), prefix+"weight", prefix+"bias").with("transB", 1))
	case ae.Conv:
		g.addConv(layer, y, g.asMaps(x, y+".input", layer.In()), prefix+"weight", prefix+"bias")
	case ae.Skip:
		g.maps[y] = g.maps[x]
		g.addNode(node("Add", y, x, g.asMaps(g.inputs[layer.From], y+".skipped", g.maps[x])))
	case ae.Shift:
		g.addNode(node("Sub", y, x, g.addNumber(y+".grey", ae.Grey)))
	case ae.Tell:
		g.addTell(layer, x, y)
	case ae.Sample: // which is μ, outside training
		if _, isMaps := g.maps[x]; isMaps {
			g.maps[y] = layer.Code
		}
		g.addNode(node("Slice", y, x, g.addIntegers(y+".from", 0), g.addIntegers(y+".to", layer.Code.Channels), g.addIntegers(y+".axis", 1)))
	case ae.Activate:
		if shape, isMaps := g.maps[x]; isMaps {
			g.maps[y] = shape
		}
		if layer.F == ae.SiLU {
			g.addNode(node("Sigmoid", y+".gate", x))
			g.addNode(node("Mul", y, x, y+".gate"))
		} else {
			g.addNode(node(spellings[layer.F.Name].onnx, y, x))
		}
	case ae.TopK:
		x = g.asRows(x, y+".input")
		g.addNode(node("TopK", y+".largest", x, g.addIntegers(y+".k", layer.K)).text(nodeOutput, y+".places"))
		g.addNode(node("Sub", y+".zeros", x, x))
		g.addNode(node("ScatterElements", y, y+".zeros", y+".places", y+".largest").with("axis", 1))
	default:
		return fmt.Errorf("ONNX has no operator for the layer %T", layer)
	}
	return nil
}

// addTell scales the input, and gives each of its pixels σ as one more channel.
func (g *graph) addTell(t ae.Tell, x, y string) {
	add := func(name, operator string, inputs ...string) string {
		g.addNode(node(operator, y+name, inputs...))
		return y + name
	}
	scale, pixels := g.addNumber(y+".scale", t.Scale), t.In.Width*t.In.Height
	sigma := add(".sigma", "Mul", "level", scale)
	variance := add(".variance", "Add", add(".square", "Mul", sigma, sigma), g.addNumber(y+".one", 1))
	gain := add(".gain", "Div", scale, add(".deviation", "Sqrt", variance))
	scaled := add(".scaled", "Mul", add(".centred", "Sub", x, g.addNumber(y+".centre", t.Centre)), gain)
	image := add(".image", "Reshape", scaled, g.addIntegers(y+".image.shape", -1, pixels, t.In.Channels))
	column := add(".column", "Reshape", sigma, g.addIntegers(y+".column.shape", -1, 1, 1))
	channel := add(".channel", "Expand", column, g.addIntegers(y+".channel.shape", 1, pixels, 1))
	g.addNode(node("Concat", y+".both", image, channel).with("axis", 2))
	add("", "Flatten", y+".both")
}

func (g *graph) addConv(c ae.Conv, y string, inputs ...string) {
	n := node("Conv", y, inputs...)
	if c.Transposed { // a stride of 2 gives the same maps from an odd side and the next even one
		n = node("ConvTranspose", y, inputs...).withList("output_padding", (c.Fine.Height-1)%c.Stride, (c.Fine.Width-1)%c.Stride)
	}
	g.maps[y] = c.Out()
	g.addNode(n.withList("kernel_shape", 3, 3).withList("strides", c.Stride, c.Stride).withList("pads", 1, 1, 1, 1))
}
