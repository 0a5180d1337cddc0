// Package export writes what has been trained as files that other programs read, and opens saved weights
// again. docs/exports.md describes the files.
package export

import (
	"fmt"
	"io"
	"iter"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/train"
)

// Subject is what is exported. Each run of each snapshot must have a point on its curve.
type Subject struct {
	Snapshot  *train.Snapshot
	Timeline  iter.Seq[*train.Snapshot] // earlier snapshots in order of step, or nil
	Lessons   func() []Answered         // or nil
	Baselines bool

	shared []plate // once they are being drawn
}

// File is one export, yet to be made.
type File struct {
	Name, Label string // the label is a few words for a menu
	Run         int    // -1 if it is of all runs
	MediaType   string
	Bytes       int // of memory, roughly, that making it takes
	Write       func(io.Writer) error
}

const (
	csvType    = "text/csv; charset=utf-8"
	binaryType = "application/octet-stream"
)

// Files lists everything but the figures.
func Files(s Subject) []File {
	weights := s.Snapshot.Experiment.WeightBytes() + train.MapBytes(s.Snapshot.Experiment)
	files := []File{
		{"report.html", "Report", figure.All, "text/html; charset=utf-8", drawingBytes + weights, s.writeReport},
		{"training.gif", "Animation", figure.All, "image/gif", drawingBytes + 3*weights, s.writeAnimation},
		{"curves.csv", "Curves", figure.All, csvType, 0, s.writeCurves},
		{"experiment.json", "Experiment", figure.All, "application/json", 0, s.writeExperiment},
		{"train.py", "PyTorch script", figure.All, "text/x-python; charset=utf-8", 0, s.writeScript},
		{"data.npz", "Images for the script", figure.All, binaryType, 1 << 20, s.writeData},
	}
	if own := s.Snapshot.Source().Own; own != nil {
		files = append(files, File{dataset.FileName, "Images, to repeat it elsewhere", figure.All, binaryType, 0, own.Write})
	}
	for _, run := range s.Snapshot.Runs {
		add := func(ending, label, mediaType string, write func(io.Writer, train.Run) error) {
			name := fmt.Sprint("run-", run.Index, ending)
			files = append(files, File{name, label, run.Index, mediaType, weights, func(w io.Writer) error { return write(w, run) }})
		}
		add(".safetensors", "Weights", binaryType, s.writeWeights)
		add(".onnx", "ONNX model", binaryType, s.writeONNX)
		add("-codes.csv", "Test images' codes", csvType, s.writeCodes)
		add("-examples.npz", "Example inputs and outputs", binaryType, s.writeExamples)
		if canSample(run) {
			add("-samples.npy", "Generated images", binaryType, s.writeSamples)
			files[len(files)-1].Bytes += samplingBytes + 4*sampleCount*(len(s.Snapshot.Data.Mean)+run.Model.CodeSize())
		}
	}
	return files
}
