package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"autoencoder-playground/bench/rig"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/dataset/data"
)

// timeTraining sets each epoch's training beside all the rest: starting, loading and scoring.
func timeTraining() {
	for _, settings := range []string{
		`"noise": "none"`, `"noise": "gaussian"`, `"noise": "masking"`, `"noise": "salt-and-pepper"`, `"noise": "blocks"`,
		`"hidden": "tanh"`, `"hidden": "silu"`, `"loss": "cross-entropy"`, `"layers": [128, 32], "pretrain": 1`, `"labels": 1000`,
		`"dataset": "fashion"`, `"dataset": "photos"`, `"dataset": "photos", "patch": 32`, `"dataset": "spiral"`,
	} {
		train := exec.Command(*binary, "train", "-", "--json")
		train.Stdin = strings.NewReader(`{"epochs": 1, ` + settings + `}`)
		start := time.Now()
		lines := bytes.Split(bytes.TrimSpace(rig.Must(train.Output())), []byte("\n"))
		var last struct{ Images, Seconds float64 }
		rig.Must(0, json.Unmarshal(lines[len(lines)-1], &last))
		fmt.Printf("train %s: %.0f images a second, and %.2f s for the rest\n", settings, last.Images/last.Seconds, time.Since(start).Seconds()-last.Seconds)
	}
}

// timeImports reads MNIST's digits back from three kinds of file.
func timeImports(folder string) {
	digits := rig.Must(dataset.Sources[0].Load(data.Files, dataset.Options{})).Train
	for _, count := range []int{6_000, 60_000} {
		var table, pictures bytes.Buffer
		array, archive := rig.IDXHeader(count, 28, 28), zip.NewWriter(&pictures)
		values, pixels := make([]float32, digits.Pixels()), make([]byte, digits.Pixels())
		for i := range count {
			digits.Read(values, i)
			row := strconv.Itoa(int(digits.Labels[i]))
			table.WriteString(row)
			for p, value := range values {
				pixels[p] = byte(255*value + 0.5)
				table.WriteString("," + strconv.Itoa(int(pixels[p])))
			}
			table.WriteString("\n")
			array = append(array, pixels...)
			member := rig.Must(archive.CreateHeader(&zip.FileHeader{Name: fmt.Sprintf("%s/%d.png", row, i)}))
			rig.Must(0, pictureEncoder.Encode(member, digits.Picture(pixels)))
		}
		rig.Must(0, archive.Close())
		for _, file := range []struct {
			name    string
			content []byte
		}{{"digits-idx", array}, {"digits.csv", table.Bytes()}, {"digits.zip", pictures.Bytes()}} {
			path := filepath.Join(folder, file.name)
			rig.Must(0, os.WriteFile(path, file.content, 0o600))
			took, megabytes := rig.Run(*binary, "dataset", path)
			fmt.Printf("import %s, %d images: %.2f s, %d MB\n", file.name, count, took.Seconds(), megabytes)
		}
	}
}

var pictureEncoder = png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: &oneBuffer{}}

type oneBuffer struct{ buffer *png.EncoderBuffer }

func (o *oneBuffer) Get() *png.EncoderBuffer       { return o.buffer }
func (o *oneBuffer) Put(buffer *png.EncoderBuffer) { o.buffer = buffer }

// idx is an array of a photograph's bytes, over and over.
func idx(count, height, width, channels int) []byte {
	patches, array := rig.Must(dataset.Sources[2].Load(data.Files, dataset.Options{Patch: 32})).Train, rig.IDXHeader(count, height, width, channels)
	values := make([]float32, patches.Pixels())
	for i := range count * height * width * channels / len(values) {
		patches.Read(values, i)
		for _, value := range values {
			array = append(array, byte(255*value))
		}
	}
	return array
}
