package host

import (
	"context"
	"io"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/importer"
	"autoencoder-playground/internal/measure"
)

// MaxPictureBytes bounds a single picture for a model to reconstruct.
const MaxPictureBytes = 64 << 20

// Fit reads a picture, and makes it into one image of the view's data.
func (v *View) Fit(file *io.SectionReader) (pixels []byte, err error) {
	h := v.session.host
	err = h.withFile(file, MaxPictureBytes, func(data []byte) error {
		picture, err := importer.Picture(data, h.makeRoom)
		if err == nil {
			pixels = measure.Scorer{Snapshot: v.Snapshot}.Fit(picture)
		}
		return err
	})
	return pixels, err
}

// OpenWeights restarts the session from a safetensors file that a playground wrote.
func (s *Session) OpenWeights(visitor string, file *io.SectionReader) (state State, err error) {
	err = s.host.withFile(file, export.MaxWeightsBytes, func(data []byte) error {
		weights, err := export.ReadWeights(data, s.host.Finder(visitor))
		if err == nil {
			state, err = s.change(visitor, "weights", func() (string, error) { return s.live.OpenWeights(weights) })
		}
		return err
	})
	return state, err
}

func (h *Host) withFile(file *io.SectionReader, limit int, use func(data []byte) error) error {
	if file.Size() > int64(limit) {
		return errs.New(errs.Invalid, "this file may be %d MB at most", limit>>20)
	}
	bytes := 1 + 4*int(file.Size()) // the file, and about what is made of it
	defer h.opening.take(bytes)()
	if err := h.makeRoom(bytes); err != nil {
		return err
	}
	data := make([]byte, file.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return err
	}
	return errs.AsInvalid(use(data))
}

// Export writes a file once there is memory for it. It needs no disk, so work can be saved from a full one.
func (v *View) Export(ctx context.Context, file export.File, w io.Writer) error {
	giveBack, err := v.session.host.exporting.takeUnless(ctx, file.Bytes)
	if err != nil {
		return err
	}
	defer giveBack()
	return file.Write(w)
}
