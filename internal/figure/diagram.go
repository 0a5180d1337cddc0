package figure

import (
	"fmt"
	"slices"
	"strings"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/internal/train"
)

// Diagram is what the page draws around one image's way through a run. It comes with the code's picture, so that
// it keeps step with the timeline.
type Diagram struct {
	Encoder    []DiagramLayer `json:"encoder"`
	Head       []DiagramLayer `json:"head"` // the decoder, or the softmax
	Code       int            `json:"code"`
	Weights    int            `json:"weights"`
	Classifies bool           `json:"classifies"`
	Arrow      string         `json:"arrow"` // what is done to the image that is shown
	Hint       string         `json:"hint"`
	Formulas   []string       `json:"formulas"` // in TeX
}

// DiagramLayer is one block of a model.
type DiagramLayer struct {
	From  int    `json:"from"`
	To    int    `json:"to"`
	Label string `json:"label"`
	Role  string `json:"role"`           // during pre-training: frozen, learning or waiting
	Skip  int    `json:"skip,omitempty"` // the number of the skip that leaves its input, or joins its sums
}

func (s scene) diagram(run train.Run) Diagram {
	d := Diagram{Code: run.Model.CodeSize(), Weights: run.Whole.Size().Weights, Classifies: run.Model.Classifies(), Hint: s.hint(run), Formulas: formulas(run)}
	switch noise := s.TestNoise(); {
	case d.Classifies || noise == config.Clean || noise.Level == 0:
		d.Arrow = "no noise"
	case noise != run.Corruption(): // and so not the noise of the formulas
		d.Arrow = "add test noise"
	default:
		d.Arrow = "add noise"
	}
	task, head := run.Task(run.Phase, run.Whole), run.Whole.Decoder
	if d.Classifies {
		head = run.Whole.Softmax
	}
	blocks, in := slices.Concat(run.Whole.Encoder, head), len(s.Data.Mean)
	var layers []DiagramLayer
	for l, block := range blocks {
		out := outputShape(blocks, l)
		layer := DiagramLayer{From: in, To: out.Size(), Label: grouped(in) + " → " + grouped(out.Size())}
		switch _, isConv := block.Conv(); {
		case isConv && run.Skips:
			layer.Skip = min(l+1, len(blocks)-l)
			fallthrough
		case isConv:
			layer.Label = "conv\n" + dimensions(out)
		case run.Whole.Convolutional():
			layer.Label = "dense\n" + dimensions(out)
		}
		switch {
		case run.Phase.Layer == 0:
		case task.Has(block):
			layer.Role = "learning"
		case run.Model.Has(block):
			layer.Role = "frozen"
		default:
			layer.Role = "waiting"
		}
		layers, in = append(layers, layer), layer.To
	}
	d.Encoder, d.Head = layers[:run.Whole.Depth()], layers[run.Whole.Depth():]
	return d
}

func (s scene) hint(run train.Run) string {
	untrained, code := run.Step == 0 && run.DivergedAt == 0, run.Model.CodeSize()
	switch {
	case run.Model.Classifies():
		return fmt.Sprintf("The encoder and a softmax learn from %s labelled %s.", grouped(run.Labels), plural.Noun(run.Labels, "image"))
	case untrained && run.Skips:
		return "Nothing is learned yet: the outermost skip passes the input on almost as it is."
	case untrained && run.Model.Convolutional():
		return "Nothing is learned yet: the output's bias starts at the mean brightness."
	case untrained:
		return "Nothing is learned yet: the output's biases start at the mean image."
	case run.Phase.Layer == 1:
		return "Pre-training: layer 1 learns to reconstruct the images."
	case run.Phase.Layer > 1:
		return fmt.Sprintf("Pre-training: layer %d learns to reconstruct the codes of the frozen layers below.", run.Phase.Layer)
	case run.Skips && (run.Corruption().Level == 0 || run.Target == "input"):
		return "With skips there is no bottleneck, and the target is the input: copying is enough."
	case run.Skips:
		return "Skips carry each convolution's input around the code, so there is no bottleneck."
	case run.Model.AnySize() && code > len(s.Data.Mean):
		return "With no dense layers the code is the last feature maps, and larger than the image."
	case run.Model.AnySize():
		return "With no dense layers the code is the last feature maps."
	case s.Source().Points:
		return "The spiral's points are images of two pixels."
	}
	return "Click an image below to follow it, or a picture here to explore."
}

// formulas are those of the run's present phase. The page says what \part, \squared and the named letters look like.
func formulas(run train.Run) (lines []string) {
	task, frozen := run.Task(run.Phase, run.Whole), max(0, run.Phase.Layer-1)
	given, input, output := `\clean`, `\noisy`, `\out`
	numbered := func(letter string, l int) string {
		if run.Whole.Depth() == 1 {
			return letter
		}
		return fmt.Sprintf("%s_{%d}", letter, l+1)
	}
	readsMaps := false
	add := func(result string, block ae.Block, x string, letters ae.Letters) string {
		conv, isConv := block.Conv()
		if readsMaps && !isConv {
			x = `\part{flat}{\mathrm{flat}}(` + x + ")"
		} else if isConv && conv.Transposed && !readsMaps {
			x = `\part{as-maps}{\mathrm{maps}}(` + x + ")"
		}
		readsMaps = isConv
		lines = append(lines, result+" = "+ae.Network(block).Formula(x, letters))
		return result
	}
	encoding := func(l int) ae.Letters {
		return ae.Letters{Weights: `\part{weights}{` + numbered("W", l) + "}", Biases: `\part{biases}{` + numbered("b", l) + "}"}
	}
	for l := range frozen {
		given = add(numbered("h", l), run.Whole.Encoder[l], given, encoding(l))
		lines[l] += `\text{ (frozen)}`
		input, output = `\tilde{h}`+given[1:], `\hat{h}`+given[1:]
	}
	noise, target := run.Corruption(), given
	if task.Classifies() {
		noise = config.Clean
	} else if run.Target == "input" {
		target = input
	}
	level := ae.Number(noise.Level)
	if noise.Varies {
		lines, level = append(lines, `s \sim U(0, `+level+`) \text{ for each image}`), "s "
	}
	lines = append(lines, input+" = "+noise.Formula)
	if noise != config.Clean && run.Target == "twin" {
		target = "t"
		lines = append(lines, target+` = \text{another draw of } `+input)
	}

	x, top := input, frozen+task.Depth()-1
	for l := frozen; l < top; l++ {
		x = add(numbered("h", l), run.Whole.Encoder[l], x, encoding(l))
	}
	x = add(`\code`, run.Whole.Encoder[top], x, encoding(top))
	for i, block := range task.Decoder {
		l, result := top-i, output
		weights := numbered("V", l)
		if _, isConv := block.Conv(); task.Tied() && isConv { // whose sign says that it is transposed
			weights = numbered("W", l)
		} else if task.Tied() {
			weights = numbered("W", l) + `^T`
		}
		skipped := input
		if l > frozen {
			result, skipped = numbered("g", l-1), numbered("h", l-1)
		}
		x = add(result, block, x, ae.Letters{
			Weights: `\part{decoder-weights}{` + weights + "}", Biases: `\part{decoder-biases}{` + numbered("c", l) + "}", Skipped: skipped,
		})
	}
	for _, block := range task.Softmax {
		add(`\chances`, block, x, ae.Letters{Weights: "U", Biases: "d"})
	}
	lines = append(lines, costFormulas(run, task)...)
	letters := strings.NewReplacer(`\given`, given, `\target`, target, `\out`, output, `\level`, level, `\toldlevel`, level)
	for i := range lines {
		lines[i] = letters.Replace(lines[i])
	}
	return lines
}

func costFormulas(run train.Run, task ae.Task) []string {
	cost, rate := `\cost = \frac{1}{B} \sum \loss`, ae.Number(run.Rate)
	if task.Loss == ae.Squared { // whose half some courses put here
		cost = `\cost = \squaredmean \sum \loss`
	}
	for _, penalty := range task.Applying(run.Penalties()) {
		cost += " + " + penalty.Formula()
	}
	if run.Schedule != "constant" {
		rate += ` \cdot \text{schedule}`
	}
	return []string{`\loss = ` + task.Loss.Formula, cost, `\weight \leftarrow \weight - ` + rate + ` \cdot ` + run.Rule().Formula}
}
