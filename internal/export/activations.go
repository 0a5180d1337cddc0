package export

// spelling is how other programs say an activation.
type spelling struct {
	torch string                              // a function, for the script
	onnx  func(g *graph, output, sums string) // adds its nodes
}

var spellings = map[string]spelling{
	"relu":    {"F.relu", operator("Relu")},
	"sigmoid": {"torch.sigmoid", operator("Sigmoid")},
	"tanh":    {"torch.tanh", operator("Tanh")},
	"silu": {"F.silu", func(g *graph, output, sums string) {
		g.addNode(node("Sigmoid", sums+".gate", sums))
		g.addNode(node("Mul", output, sums, sums+".gate"))
	}},
	"linear":  {"lambda a: a", operator("Identity")},
	"softmax": {onnx: operator("Softmax")},
}

func operator(name string) func(g *graph, output, sums string) {
	return func(g *graph, output, sums string) { g.addNode(node(name, output, sums)) }
}
