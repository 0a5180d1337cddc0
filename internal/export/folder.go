package export

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"autoencoder-playground/internal/figure"

	"github.com/klauspost/compress/flate"
)

// Folder writes all the files and figures into a folder that exists.
func Folder(folder string, s Subject) error {
	return s.each(func(file File) error {
		out, err := os.Create(filepath.Join(folder, file.Name))
		if err != nil {
			return err
		}
		if err = errors.Join(file.Write(out), out.Close()); err != nil {
			_ = os.Remove(out.Name()) // so that half a file is not taken for a whole one
		}
		return err
	})
}

// Archive is all the files and figures in one.
func Archive(s Subject) File {
	bytes := slices.MaxFunc(Files(s), func(a, b File) int { return a.Bytes - b.Bytes }).Bytes
	return File{"results.zip", "Everything, with every figure", figure.All, "application/zip", bytes + drawingBytes, s.writeZip}
}

func (s Subject) writeZip(w io.Writer) error {
	archive := newArchive(w)
	err := s.each(func(file File) error {
		header := &zip.FileHeader{Name: file.Name, Method: zip.Deflate, Modified: time.Now()}
		if slices.Contains([]string{".png", ".gif", ".npz", ".pdf", ".safetensors", ".onnx"}, path.Ext(file.Name)) { // compressed already, or random
			header.Method = zip.Store
		}
		member, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		return file.Write(member)
	})
	if err != nil {
		return err // left unclosed, so that it cannot pass for a whole archive
	}
	return archive.Close()
}

func (s Subject) each(save func(File) error) error {
	defer s.drawAhead(everyFormat...)()
	files := Files(s)
	report, others := files[:1], files[1:] // which are written while the report's figures are being drawn
	for _, file := range slices.Concat(others, report, Figures(s)) {
		if err := save(file); err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Name, err)
		}
	}
	return nil
}

// newArchive compresses for speed, since someone is waiting for tens of megabytes.
func newArchive(w io.Writer) *zip.Writer {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	return archive
}
