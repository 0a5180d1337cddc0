package export

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/train"
)

// Versions from 2020, which every runtime reads.
const onnxVersion, onnxOperatorSet = 7, 13

// writeONNX writes the layers trained so far. A classifier's decoder no longer fits its encoder, so it answers
// with its classes' probabilities instead.
func (s Subject) writeONNX(w io.Writer, run train.Run) error {
	g := graph{maps: map[string]ae.Maps{}, inputs: map[ae.Layer]string{}}
	head, answer := map[bool]string{false: "decoder", true: "softmax"}[run.Model.Classifies()], answerName(run)
	if err := cmp.Or(g.addBlocks("encoder", run.Model.Encoder, "image", "code"), g.addBlocks(head, run.Model.Head(), "code", answer)); err != nil {
		return err
	}
	g.message = g.text(graphName, "autoencoder").
		bytes(graphInput, batchOf("image", len(s.Snapshot.Data.Mean))).
		bytes(graphOutput, batchOf(answer, run.Model.Network().Outputs())).
		bytes(graphOutput, batchOf("code", run.Model.CodeSize()))
	if run.Told {
		g.message = g.bytes(graphInput, batchOf("level", 1))
	}

	// The weights end the graph, and that the model, so they can be written one tensor at a time.
	tensors, size := run.Model.Tensors(), len(g.message)
	headers := make([]message, len(tensors))
	for i, t := range tensors {
		header := tensorHeader(t.Name, t.Shape(), floatTensor).opening(tensorData, 4*t.Size())
		headers[i] = append(message{}.opening(graphInitializer, len(header)+4*t.Size()), header...)
		size += len(headers[i]) + 4*t.Size()
	}
	out := bufio.NewWriter(w) // which keeps its first error for Flush
	_, _ = out.Write(message{}.number(modelVersion, onnxVersion).text(modelProducer, "Autoencoder Playground").
		bytes(modelOperatorSet, message{}.number(operatorSetVersion, onnxOperatorSet)).
		bytes(modelMetadata, message{}.text(entryKey, experimentKey).text(entryValue, compact(s.Snapshot.Experiment))).
		opening(modelGraph, size))
	_, _ = out.Write(g.message)
	for i, t := range tensors {
		_, _ = out.Write(headers[i])
		_, _ = out.Write(t.Bytes())
	}
	return out.Flush()
}

func answerName(run train.Run) string {
	if run.Model.Classifies() {
		return "probabilities"
	}
	return "reconstruction"
}

// graph is ONNX's nodes so far. Its values are rows as ours are, but between convolutions, where they are ONNX's
// own feature maps: batch × channels × height × width.
type graph struct {
	message
	maps   map[string]ae.Maps  // the shapes of the values that are feature maps
	inputs map[ae.Layer]string // for skips
}

// addBlocks leads from the value named x to the one named last.
func (g *graph) addBlocks(part string, blocks []ae.Block, x, last string) error {
	for l, block := range blocks {
		prefix := fmt.Sprint(part, ".", l, ".")
		for i, layer := range block {
			y := fmt.Sprint(prefix, "output.", i)
			if _, isMaps := g.maps[x]; l == len(blocks)-1 && i == len(block)-1 && !isMaps {
				y = last
			}
			if err := g.addLayer(layer, prefix, x, y); err != nil {
				return err
			}
			g.inputs[layer], x = x, y
		}
	}
	if x != last {
		g.addNode(node("Identity", last, g.asRows(x, x+".rows")))
	}
	return nil
}

// asRows returns the name of x as rows, which is y if it has to be converted.
func (g *graph) asRows(x, y string) string {
	if _, isMaps := g.maps[x]; !isMaps {
		return x
	}
	g.addNode(node("Transpose", y+".pixels", x).withList("perm", 0, 2, 3, 1))
	g.addNode(node("Flatten", y, y+".pixels"))
	return y
}

// asMaps is the inverse of asRows.
func (g *graph) asMaps(x, y string, shape ae.Maps) string {
	if _, isMaps := g.maps[x]; isMaps {
		return x
	}
	g.addNode(node("Reshape", y+".pixels", x, g.addIntegers(y+".shape", -1, shape.Height, shape.Width, shape.Channels)))
	g.addNode(node("Transpose", y, y+".pixels").withList("perm", 0, 3, 1, 2))
	return y
}

// addIntegers adds a constant, and returns its name.
func (g *graph) addIntegers(name string, values ...int) string {
	var data []byte
	for _, value := range values {
		data = binary.LittleEndian.AppendUint64(data, uint64(value))
	}
	g.message = g.bytes(graphInitializer, tensorHeader(name, []int{len(values)}, integerTensor).bytes(tensorData, data))
	return name
}

// addNumber does the same for one float.
func (g *graph) addNumber(name string, value float32) string {
	data := binary.LittleEndian.AppendUint32(nil, math.Float32bits(value))
	g.message = g.bytes(graphInitializer, tensorHeader(name, nil, floatTensor).bytes(tensorData, data))
	return name
}

func (g *graph) addNode(node message) { g.message = g.bytes(graphNode, node) }

// tensorHeader is a tensor but for its values.
func tensorHeader(name string, shape []int, kind uint64) (m message) {
	for _, size := range shape {
		m = m.number(tensorDims, uint64(size))
	}
	return m.number(tensorType, kind).text(tensorName, name)
}

// with gives a node an attribute.
func (m message) with(name string, value uint64) message {
	return m.bytes(nodeAttribute, message{}.text(attributeName, name).number(attributeInt, value).number(attributeType, intAttribute))
}

func (m message) withList(name string, values ...int) message {
	attribute := message{}.text(attributeName, name).number(attributeType, intsAttribute)
	for _, value := range values {
		attribute = attribute.number(attributeInts, uint64(value))
	}
	return m.bytes(nodeAttribute, attribute)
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

// The numbers of onnx.proto's fields, a message to a line, and some of its enumerated values.
const (
	modelVersion, modelProducer, modelGraph, modelOperatorSet, modelMetadata = 1, 2, 7, 8, 14
	operatorSetVersion                                                       = 2
	entryKey, entryValue                                                     = 1, 2
	graphNode, graphName, graphInitializer, graphInput, graphOutput          = 1, 2, 5, 11, 12
	nodeInput, nodeOutput, nodeOperator, nodeAttribute                       = 1, 2, 4, 5
	attributeName, attributeInt, attributeInts, attributeType                = 1, 3, 8, 20
	tensorDims, tensorType, tensorName, tensorData                           = 1, 2, 8, 9
	valueName, valueType                                                     = 1, 2
	typeTensor                                                               = 1
	typeElement, typeShape                                                   = 1, 2
	shapeDim                                                                 = 1
	dimValue, dimName                                                        = 1, 2

	floatTensor, integerTensor, intAttribute, intsAttribute = 1, 7, 2, 7
)

// message is an encoded protocol buffer. Its methods append a field.
type message []byte

func (m message) number(field protowire.Number, value uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), value)
}

func (m message) bytes(field protowire.Number, value []byte) message {
	return append(m.opening(field, len(value)), value...)
}

// opening appends the start of a field, whose bytes must follow.
func (m message) opening(field protowire.Number, bytes int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.BytesType), uint64(bytes))
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}
