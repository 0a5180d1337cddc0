package export

import (
	"io"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/train"
)

// writeData writes the images that the experiment trains and tests on, as the script reads them.
func (s Subject) writeData(w io.Writer) error {
	data, points := s.Snapshot.Data, s.Snapshot.Source().Points
	arrays := []array{imageArray("train", data.Train, points), imageArray("test", data.Test, points)}
	if len(data.Test.Labels) > 0 {
		arrays = append(arrays, labelArray("train_labels", data.Train.Labels), labelArray("test_labels", data.Test.Labels))
	}
	return writeNPZ(w, arrays...)
}

const exampleCount = 100

// writeExamples writes what a run makes of a few test images, to check another program against.
func (s Subject) writeExamples(w io.Writer, run train.Run) error {
	test, noise := s.Snapshot.Data.TestSet, s.Snapshot.TestNoise()
	if run.Model.Classifies() {
		noise = config.Clean
	}
	test = test.Only(test.Picks[:min(exampleCount, len(test.Picks))]...)
	_, images := s.Snapshot.Evaluator.Images(test, noise)
	arrays := []array{
		matrixArray("image", images), matrixArray("code", s.Snapshot.Outputs(run.Model.Encode(), test, noise)),
		matrixArray(answerName(run), s.Snapshot.Outputs(run.Model.Network(), test, noise)),
	}
	if run.Told {
		levels := kernel.NewMatrix(images.Rows, 1)
		for i := range levels.Rows {
			levels.Row(i)[0] = noise.Sigma(0)
		}
		arrays = append(arrays, matrixArray("level", levels))
	}
	return writeNPZ(w, arrays...)
}

// So many images are generated, with about so much memory besides theirs and their codes', unless that takes more multiplications.
const sampleCount, samplingBytes, mostSamplingProducts = 1000, 16 << 20, 3e12

func canSample(run train.Run) bool {
	tooSlow := run.Sampler() == train.Diffusion && float64(run.Model.Size().Products)*sampleCount*train.UsualSteps > mostSamplingProducts
	return run.Sampler() != train.NoSampler && !tooSlow
}

// writeSamples writes new images.
func (s Subject) writeSamples(w io.Writer, run train.Run) error {
	samples := matrixArray("", s.Snapshot.Generate(run, 0, sampleCount, train.UsualSteps))
	if !run.Source().Points {
		samples.shape = shapeOf(dataset.Images{Shape: run.Shape(), Count: sampleCount})
	}
	return samples.write(w)
}
