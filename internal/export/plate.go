package export

import (
	"io"
	"maps"
	"slices"
	"sync"

	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/parallel"
	"autoencoder-playground/internal/render"
	"autoencoder-playground/internal/train"
)

// drawingBytes is about the memory that drawing one figure takes, and also that of all the figures' files.
const drawingBytes = 10 << 20

var everyFormat = []string{"png", "svg", "pdf"}

// plate is a figure that is drawn once, when it is first needed.
type plate struct {
	name string
	kind figure.Kind
	run  int
	draw func() (drawing, error)
}

// drawing is a figure's files by their extensions, and what the report says of it.
type drawing struct {
	files map[string][]byte
	alt   string
	width int
}

func newPlate(snapshot *train.Snapshot, name string, query figure.Query, formats ...string) plate {
	kind, _ := figure.Named(query.Name)
	return plate{name, kind, query.Run, sync.OnceValues(func() (drawing, error) {
		drawn, err := figure.Draw(snapshot, query)
		d := drawing{map[string][]byte{}, drawn.Alt, int(drawn.Width)}
		for _, extension := range formats {
			if err == nil {
				d.files[extension], err = render.Formats[extension].Encode(drawn)
			}
		}
		return d, err
	})}
}

// plates lists the figures in the order of the page.
func (s Subject) plates(formats ...string) (plates []plate) {
	if s.shared != nil {
		return s.shared
	}
	queries := figure.Files(s.Snapshot)
	names := slices.Sorted(maps.Keys(queries))
	for _, kind := range figure.Kinds {
		for _, name := range names {
			if query := queries[name]; query.Name == kind.Name {
				query.Baselines = s.Baselines
				plates = append(plates, newPlate(s.Snapshot, name, query, formats...))
			}
		}
	}
	return plates
}

// drawAhead has spare cores start on the figures, unless that has been done, and has the subject's files share them.
func (s *Subject) drawAhead(formats ...string) (stop func()) {
	const mostBytes = 128 << 20 // for those cores together
	if s.shared != nil {
		return func() {}
	}
	s.shared = s.plates(formats...)
	cores := mostBytes / (drawingBytes + 2*s.Snapshot.Experiment.WeightBytes())
	return parallel.Ahead(len(s.shared), cores, func(i int) { _, _ = s.shared[i].draw() }) // which keeps its error
}

// Figures lists every figure that means something for the snapshot, in every format.
func Figures(s Subject) (files []File) {
	for _, p := range s.plates(everyFormat...) {
		for _, extension := range everyFormat {
			files = append(files, File{p.name + "." + extension, p.kind.Title, p.run, render.Formats[extension].MediaType, drawingBytes, func(w io.Writer) error {
				drawn, err := p.draw()
				if err == nil {
					_, err = w.Write(drawn.files[extension])
				}
				return err
			}})
		}
	}
	return files
}

func (p plate) picture(snapshot *train.Snapshot) (Picture, error) {
	drawn, err := p.draw()
	picture := Picture{Title: p.kind.Title, Help: p.kind.Help, Alt: drawn.alt, Width: drawn.width, PNG: drawn.files["png"]}
	if p.run != figure.All {
		picture.Title += ": " + snapshot.Runs[p.run].Name
	}
	return picture, err
}
