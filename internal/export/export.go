// Package export writes what has been trained as files that other programs read, and opens saved weights
// again. docs/exports.md describes the files.
package export

import (
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"sync"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// Subject is what is exported. Each run of each snapshot must have a point on its curve.
type Subject struct {
	Snapshot  *train.Snapshot
	Timeline  iter.Seq[*train.Snapshot] // earlier snapshots in order of step, or nil
	Lessons   func() []Answered         // or nil
	Baselines bool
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

// drawingBytes is about the memory that drawing one figure takes.
const drawingBytes = 10 << 20

// Files lists everything but the figures.
func Files(s Subject) []File {
	weights := s.Snapshot.Experiment.WeightBytes()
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
	}
	return files
}

// Figures lists every figure that means something for the snapshot, in every format.
func Figures(s Subject) (files []File) {
	for _, p := range s.plates() {
		for _, extension := range []string{"png", "svg", "pdf"} {
			format := render.Formats[extension]
			files = append(files, File{p.name + "." + extension, p.kind.Title, p.run, format.MediaType, drawingBytes, func(w io.Writer) error {
				drawn, err := p.draw()
				if err != nil {
					return err
				}
				file, err := format.Encode(drawn)
				if err == nil {
					_, err = w.Write(file)
				}
				return err
			}})
		}
	}
	return files
}

// plate is a figure that is laid out once, when it is first needed.
type plate struct {
	name string
	kind figure.Kind
	run  int
	draw func() (render.Figure, error)
}

func newPlate(snapshot *train.Snapshot, name string, query figure.Query) plate {
	kind, _ := figure.Named(query.Name)
	return plate{name, kind, query.Run, sync.OnceValues(func() (render.Figure, error) { return figure.Draw(snapshot, query) })}
}

// plates lists the figures in the order of the page.
func (s Subject) plates() (plates []plate) {
	queries := figure.Files(s.Snapshot)
	names := slices.Sorted(maps.Keys(queries))
	for _, kind := range figure.Kinds {
		for _, name := range names {
			if query := queries[name]; query.Name == kind.Name {
				query.Baselines = s.Baselines
				plates = append(plates, newPlate(s.Snapshot, name, query))
			}
		}
	}
	return plates
}
