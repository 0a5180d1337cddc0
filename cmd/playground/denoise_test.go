package main

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"autoencoder-playground/internal/dataset/data"
	"autoencoder-playground/internal/denoise"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/importer"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/train/traintest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(path string, content []byte) {
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	must(0, os.WriteFile(path, content, 0o644))
}

// inFolderWithWeights goes to an empty folder, and saves some weights there as "w".
func inFolderWithWeights(t *testing.T, experiment string) {
	t.Chdir(t.TempDir())
	for _, file := range export.Files(export.Subject{Snapshot: traintest.Train(traintest.Parse(t, nil, experiment), traintest.All)}) {
		if file.Name == "run-0.safetensors" {
			must(0, saveFile("w", file.Write))
		}
	}
}

func readWhole(path string) []float32 {
	picture := must(importer.Whole(must(os.ReadFile(path)), nil))
	return picture.Read(picture.Bounds(), nil)
}

func TestDenoiseCleansAnArrayAtItsOwnSize(t *testing.T) {
	inFolderWithWeights(t, `{"dataset": "scenes", "patch": 8, "level": 0.1, "conv": [8, 8], "strides": [1, 2], "layers": [], "skips": true,
		"tied": false, "output": "linear", "train_size": 1600, "holdout": 10, "batch": 8, "rate": 0.01, "epochs": 1}`)
	photo := must(importer.Whole(must(fs.ReadFile(data.Files, "photos/camera.png")), nil))
	clean, shape := photo.Read(image.Rect(100, 50, 301, 183), nil), photo.Shape
	shape.Width, shape.Height = 201, 133
	noisy, scratch := make([]float32, len(clean)), make([]float32, len(clean))
	kernel.Gaussian(noisy, clean, 1, 0.1)
	var file bytes.Buffer
	must(0, export.PictureNPY(&file, denoise.FromValues(shape, noisy)))
	writeFile("noisy.npy", file.Bytes())
	for _, out := range []string{"clean.npy", "new/clean.PNG"} {
		if status, said, complaint := playground(t, "", "denoise", "w", "noisy.npy", "--out", out); status != 0 || !strings.Contains(said, "201×133; it seemed to have Gaussian noise, σ = 0.1") || complaint != "" {
			t.Fatalf("it ends with %d, %q and %q", status, said, complaint)
		}
		if before, after := kernel.Difference(scratch, noisy, clean), kernel.Difference(scratch, readWhole(out), clean); !(after < before/3) {
			t.Errorf("in %s the squared error goes from %v to %v", out, before, after)
		}
	}
}

func TestDenoiseTakesFoldersAndNeverOverwritesAnInput(t *testing.T) {
	inFolderWithWeights(t, small+`"layers": [3]}`)
	var asPNG, asJPEG bytes.Buffer
	must(0, png.Encode(&asPNG, image.NewGray(image.Rect(0, 0, 9, 4))))
	must(0, jpeg.Encode(&asJPEG, image.NewGray(image.Rect(0, 0, 9, 4)), nil))
	for name, content := range map[string][]byte{
		"cat.png": asPNG.Bytes(), "cat.jpg": asJPEG.Bytes(), "more/dog.JPG": asJPEG.Bytes(), "broken.png": []byte("no"), "notes.txt": nil, "._cat.png": nil,
	} {
		writeFile("in/"+name, content)
	}
	must(0, os.Link("in/cat.png", "same.png"))
	writeFile("cat.png", asPNG.Bytes())
	for range 2 { // the second time, it must not take its results for inputs
		status, _, complaint := playground(t, "", "denoise", "w", "in", "--out", "in/out")
		made := strings.Join(append(must(fs.Glob(os.DirFS("in/out"), "*.*")), must(fs.Glob(os.DirFS("in/out"), "*/*"))...), " ")
		if status != 1 || !strings.Contains(complaint, "broken.png: it is not a PNG") || !strings.Contains(complaint, "1 of the 4") || made != "cat.jpg.png cat.png more/dog.png" {
			t.Errorf("it makes %s, and ends with %d and %q", made, status, complaint)
		}
	}
	for args, want := range map[string]string{
		"w in --out in": "overwritten", "w in/cat.png --out same.png": "overwritten", "w in/cat.png --out in/../in/": "overwritten",
		"w cat.png in/cat.png --out other": "both", "w in --out one.png": "folder", "w cat.png --out a.jpg": ".png or .npy", "w cat.png --out w": ".png or .npy",
		"w cat.png": "--out", "w gone.png --out other": "gone.png: no such file", "cat.png w --out other": "cat.png: ",
	} {
		if status, _, complaint := playground(t, "", strings.Fields("denoise "+args)...); status != 1 || !strings.Contains(complaint, want) {
			t.Errorf("%s ends with %d and %q, want %q", args, status, complaint, want)
		}
	}
	if !bytes.Equal(must(os.ReadFile("in/cat.png")), asPNG.Bytes()) {
		t.Error("an input has changed")
	}
}
