package export

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"autoencoder-playground/internal/tensors"
	"autoencoder-playground/internal/train"
	"autoencoder-playground/internal/train/traintest"

	"github.com/nlpodyssey/safetensors"
)

func open(file []byte) (*train.Training, error) {
	weights, err := ReadWeights(file, own)
	if err != nil {
		return nil, err
	}
	return weights.Open(must(traintest.Loader.Load(weights.Experiment)))
}

func TestReopenedWeightsAreTheSameModelAtTheSameStep(t *testing.T) {
	for _, steps := range []int{0, 2, 4, 5, 100} { // the second run's first phase ends at 4
		s := trained(`{"dataset": "colour", "batch": 4, "epochs": 2, "changes": [{"step": 2, "set": {"test_level": 0.1, "rate": 0.01}}],
			"runs": [{"layers": [50], "tied": false}, {"layers": [6, 3], "pretrain": 2}, {"layers": [260], "hidden": "tanh", "labels": 4},
				{"conv": [3, 2], "layers": [], "pretrain": 1}, {"conv": [3], "layers": [2], "skips": true, "tied": false, "output": "linear"}]}`, steps)
		for _, run := range s.Snapshot.Runs {
			training := must(open(written(t, s, fmt.Sprintf("run-%d.safetensors", run.Index))))
			reopened := training.Snapshot()
			again := reopened.Runs[0]
			if traintest.Weights(again.Whole) != traintest.Weights(run.Whole) || again.Step != run.Step || again.Phase != run.Phase || again.Rate != run.Rate || again.Next.Rate != run.Next.Rate || training.Done() != run.Stopped {
				t.Errorf("run %d after %d steps reopens at step %d of %v, or with other weights", run.Index, steps, again.Step, again.Phase)
			}
			got := fmt.Sprint(reopened.Measure(reopened.Runs, reopened.Data.TestSet, reopened.TestNoise()))
			if want := fmt.Sprint(s.Snapshot.Measure([]train.Run{run}, s.Snapshot.Data.TestSet, s.Snapshot.TestNoise())); got != want {
				t.Errorf("run %d after %d steps scores %s, not %s", run.Index, steps, got, want)
			}
		}
	}
}

func TestAModelOpensWithoutItsImages(t *testing.T) {
	for text, normalised := range map[string]bool{
		`{"dataset": "colour", "layers": [6, 3], "pretrain": 2, "labels": 4}`:                                         false,
		`{"dataset": "photo", "patch": 4, "train_size": 9, "holdout": 9, "layers": [3]}`:                              true,
		`{"dataset": "photo", "patch": 4, "train_size": 9, "holdout": 9, "layers": [3], "runs": [{}, {"conv": [2]}]}`: false,
	} {
		s := trained(text, 1)
		file, run := written(t, s, "run-0.safetensors"), s.Snapshot.Runs[0]
		model := must(ReadModel(file, nil, nil))
		if traintest.Weights(model.Model) != traintest.Weights(run.Model) || model.Settings.Options() != run.Options() || model.Gain > 0 != normalised {
			t.Errorf("%s opens with other weights, or with %+v and a gain of %v", text, model.Settings.Options(), model.Gain)
		}
		older := edited(file, func(_ views, metadata map[string]string) { metadata[imagesKey], metadata[gainKey] = "", "" })
		if gain := must(ReadModel(older, own, traintest.Loader)).Gain; gain != model.Gain {
			t.Errorf("%s has a gain of %v from its data, and %v from its file", text, gain, model.Gain)
		}
		damaged := edited(file, func(_ views, metadata map[string]string) { metadata[imagesKey] = `{"width": 0}` })
		if _, err := ReadModel(damaged, nil, nil); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("a damaged outline gives %v", err)
		}
	}
}

type views = map[string]safetensors.TensorView

func savedWeights(t testing.TB) []byte {
	return written(t, trained(`{"dataset": "narrow", "layers": [2], "output": "linear"}`, 2), "run-0.safetensors")
}

// edited is a sound safetensors file with other contents.
func edited(file []byte, edit func(views, map[string]string)) []byte {
	opened := must(tensors.Open(slices.Clone(file)))
	named, metadata := views{}, opened.Metadata
	for _, tensor := range opened.Tensors() {
		named[tensor.Name] = tensor.TensorView
	}
	edit(named, metadata)
	return must(safetensors.Serialize(named, metadata))
}

func headed(header string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
}

// badFiles lists files by what their error must say.
func badFiles(good []byte) map[string][]byte {
	withMetadata := func(key, value string) []byte {
		return edited(good, func(_ views, metadata map[string]string) { metadata[key] = value })
	}
	withFirst := func(name string, value float32) []byte {
		return edited(good, func(v views, _ map[string]string) { must(binary.Encode(v[name].Data(), binary.LittleEndian, value)) })
	}
	return map[string][]byte{
		"not a safetensors":           []byte("\x89PNG\r\n\x1a\n and so on"),
		"cut short":                   good[:len(good)-1],
		"longer header":               append(binary.LittleEndian.AppendUint64(nil, tensors.MaxHeaderBytes+1), '{'),
		"damaged":                     headed(`{"a": {"dtype": "F32", "shape": [1000000000], "data_offsets": [0, 4000000000]}}`),
		"not saved by the playground": headed(`{}`),
		`"rate"`:                      withMetadata("experiment", `{"rate": -1}`),
		"no such images":              withMetadata("experiment", `{"dataset": "gone"}`),
		"too few":                     withMetadata("experiment", `{"layers": [4096, 4096]}`),
		"shape [3 27]":                withMetadata("experiment", `{"dataset": "narrow", "layers": [3]}`),
		"no run 1":                    withMetadata("run", "1"),
		`"step"`:                      withMetadata("step", "-1"),
		"encoder.0.bias holds NaN":    withFirst("encoder.0.bias", float32(math.NaN())),
		"holds +Inf":                  withFirst("decoder.0.weight", float32(math.Inf(1))),
		"outputs are not finite":      withFirst("encoder.0.bias", 3e38),
		"is tied":                     withFirst("decoder.0.weight", 7),
		"decoder.0.bias is missing":   edited(good, func(v views, _ map[string]string) { delete(v, "decoder.0.bias") }),
		"5 tensors":                   edited(good, func(v views, _ map[string]string) { v["extra"] = v["encoder.0.bias"] }),
		"float32":                     bytes.Replace(good, []byte("F32"), []byte("I32"), 1),
	}
}

func TestBadFilesAreRefusedInWordsAndInLittleMemory(t *testing.T) {
	for want, file := range badFiles(savedWeights(t)) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := open(file)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), want) || used > 4<<20 {
			t.Errorf("want %s, got %v with %d bytes allocated", want, err, used)
		}
	}
}

func FuzzOpen(f *testing.F) {
	good := savedWeights(f)
	f.Add(good)
	f.Add([]byte{})
	for _, file := range badFiles(good) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		training, err := open(file)
		if err != nil {
			return
		}
		snapshot := training.Snapshot()
		again := must(open(written(t, Subject{Snapshot: snapshot}, "run-0.safetensors"))).Snapshot()
		if traintest.Weights(again.Runs[0].Whole) != traintest.Weights(snapshot.Runs[0].Whole) || again.Step != snapshot.Step {
			t.Error("what was opened does not survive being saved")
		}
		training.Step()
	})
}
