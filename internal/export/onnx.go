package export

import (
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protowire"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/experiment"
)

// Versions from 2020, which every runtime reads.
const onnxVersion, onnxOperatorSet = 7, 13

// writeONNX writes the layers trained so far. A classifier's decoder no longer fits its encoder, so it answers
// with its classes' probabilities instead.
func (s Subject) writeONNX(w io.Writer, run experiment.Run) error {
	part, top := "decoder", run.Model.Decoder
	if run.Model.Classifies {
		part, top = "softmax", run.Model.Softmax
	}
	encoder, answer := run.Model.Encoder, answerName(run)
	var g graph
	g.addLayers("encoder", encoder, "image", "code")
	g.addLayers(part, top, "code", answer)
	if g.err != nil {
		return g.err
	}
	body := g.message.text(graphName, "autoencoder").
		bytes(graphInput, batchOf("image", len(s.Snapshot.Data.Mean))).
		bytes(graphOutput, batchOf(answer, top[len(top)-1].Units())).
		bytes(graphOutput, batchOf("code", encoder[len(encoder)-1].Units()))
	_, err := w.Write(message{}.number(modelVersion, onnxVersion).text(modelProducer, "Autoencoder Playground").
		bytes(modelGraph, body).
		bytes(modelOperatorSet, message{}.number(operatorSetVersion, onnxOperatorSet)).
		bytes(modelMetadata, message{}.text(entryKey, experimentKey).text(entryValue, compact(s.Snapshot.Experiment))))
	return err
}

func answerName(run experiment.Run) string {
	if run.Model.Classifies {
		return "probabilities"
	}
	return "reconstruction"
}

type graph struct {
	message
	err error
}

// addLayers leads from the value named x to the one named last.
func (g *graph) addLayers(part string, layers ae.Network, x, last string) {
	for l, layer := range layers {
		sums, y := fmt.Sprintf("%s.%d.sums", part, l), fmt.Sprintf("%s.%d.output", part, l)
		if l == len(layers)-1 {
			y = last
		}
		weight, bias := layerTensors(part, l, layer)
		g.addTensor(weight)
		g.addTensor(bias)
		transposeWeight := message{}.text(attributeName, "transB").number(attributeInt, 1).number(attributeType, intAttribute)
		g.addNode(node("Gemm", sums, x, weight.name, bias.name).bytes(nodeAttribute, transposeWeight))
		if spelt, known := spellings[layer.F.Name]; known {
			spelt.onnx(g, y, sums)
		} else {
			g.err = fmt.Errorf("ONNX has no operator for %s", layer.F.Name)
		}
		x = y
	}
}

func (g *graph) addNode(node message) { g.message = g.bytes(graphNode, node) }

func (g *graph) addTensor(t tensor) {
	var m message
	for _, size := range t.shape {
		m = m.number(tensorDims, size)
	}
	g.message = g.bytes(graphInitializer, m.number(tensorType, floatTensor).text(tensorName, t.name).bytes(tensorData, t.bytes()))
}

func node(operator, output string, inputs ...string) (m message) {
	for _, input := range inputs {
		m = m.text(nodeInput, input)
	}
	return m.text(nodeOutput, output).text(nodeOperator, operator)
}

// batchOf declares a value of any number of rows.
func batchOf(name string, columns int) message {
	shape := message{}.bytes(shapeDim, message{}.text(dimName, "batch")).bytes(shapeDim, message{}.number(dimValue, uint64(columns)))
	floats := message{}.number(typeElement, floatTensor).bytes(typeShape, shape)
	return message{}.text(valueName, name).bytes(valueType, message{}.bytes(typeTensor, floats))
}

// The numbers of onnx.proto's fields, a message to a line, and two of its enumerated values.
const (
	modelVersion, modelProducer, modelGraph, modelOperatorSet, modelMetadata = 1, 2, 7, 8, 14
	operatorSetVersion                                                       = 2
	entryKey, entryValue                                                     = 1, 2
	graphNode, graphName, graphInitializer, graphInput, graphOutput          = 1, 2, 5, 11, 12
	nodeInput, nodeOutput, nodeOperator, nodeAttribute                       = 1, 2, 4, 5
	attributeName, attributeInt, attributeType                               = 1, 3, 20
	tensorDims, tensorType, tensorName, tensorData                           = 1, 2, 8, 9
	valueName, valueType                                                     = 1, 2
	typeTensor                                                               = 1
	typeElement, typeShape                                                   = 1, 2
	shapeDim                                                                 = 1
	dimValue, dimName                                                        = 1, 2

	floatTensor, intAttribute = 1, 2
)

// message is an encoded protocol buffer. Its methods append a field.
type message []byte

func (m message) number(field protowire.Number, value uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), value)
}

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}
