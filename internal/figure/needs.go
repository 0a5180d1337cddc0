package figure

import (
	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/train"
)

// largestCode is for the figures that hold the codes of hundreds of images at once.
const largestCode = 8192

// need is something that a figure cannot do without. It says why a run lacks it, or nothing.
type need func(train.Run) (reason string)

func needs(reason string, has func(train.Run) bool) need {
	return func(run train.Run) string {
		if has(run) {
			return ""
		}
		return reason
	}
}

var (
	images  = needs("It needs images, and these are points.", func(run train.Run) bool { return !run.Source().Points })
	patches = needs("It needs patches of a photograph.", func(run train.Run) bool { return run.Source().Patches })
	placed  = needs("Patches are cut from anywhere, so they have no usual place to be moved from.", func(run train.Run) bool { return !run.Source().Patches })

	labels     = needs("It needs a run that learns labels.", func(run train.Run) bool { return run.Whole.Classifies() })
	noLabels   = needs("It needs a decoder, and a run that learns labels ends without one.", func(run train.Run) bool { return !run.Whole.Classifies() })
	deep       = needs("It needs more than one layer.", func(run train.Run) bool { return run.Whole.Depth() > 1 })
	convolves  = needs("It needs a convolution.", func(run train.Run) bool { return run.Whole.Convolutional() })
	allDense   = needs("It needs dense layers alone.", func(run train.Run) bool { return !run.Whole.Convolutional() })
	noSkips    = needs("With skips there is no bottleneck, and nothing decodes from a code alone.", func(run train.Run) bool { return !run.Skips })
	smallCode  = needs("It needs a code of "+grouped(largestCode)+" numbers at most.", func(run train.Run) bool { return run.Whole.CodeSize() <= largestCode })
	penalty    = needs("It needs a penalty.", isPenalised)
	sparseCode = needs("It needs a sparse code.", func(run train.Run) bool { return run.Sparse() || hasMeans(run) })
	unitMeans  = needs("It needs a sigmoid code and a penalty.", hasMeans)
)

func isPenalised(run train.Run) bool { return len(run.Penalties()) > 0 }

// hasMeans includes a sigmoid code that has only decay, as the control for one with the sparsity penalty.
func hasMeans(run train.Run) bool {
	return run.Whole.Encoder[run.Whole.Depth()-1].Activation() == ae.Sigmoid && (run.Beta > 0 || run.Decay > 0)
}

// Lacks says why the figure means nothing for a run, or nothing if it does.
func (k Kind) Lacks(run train.Run) string {
	for _, need := range k.needs {
		if reason := need(run); reason != "" {
			return reason
		}
	}
	return ""
}
