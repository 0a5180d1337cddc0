package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"image/png"
	"io"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/dataset/data"
)

const small = `{"dataset": "photos", "patch": 5, "train_size": 330, "holdout": 100, "epochs": 2, `

// The test binary stands in for the program where a test needs a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_PLAYGROUND") != "" {
		main()
	}
	os.Exit(m.Run())
}

func playground(t *testing.T, stdin string, args ...string) (status int, stdout, stderr string) {
	var out, err strings.Builder
	status = run(t.Context(), args, console{strings.NewReader(stdin), &out, &err})
	return status, out.String(), err.String()
}

func jsonLines(t *testing.T, text string) (lines []map[string]any) {
	for line := range strings.Lines(text) {
		var fields map[string]any
		if err := json.Unmarshal([]byte(line), &fields); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		lines = append(lines, fields)
	}
	return lines
}

func TestJSONHasALineForEachRunAndEpoch(t *testing.T) {
	_, out, _ := playground(t, `{"dataset": "fashion", "train_size": 330, "holdout": 100, "epochs": 2,
		"runs": [{"layers": [8]}, {"layers": [8, 4], "pretrain": 1, "labels": 50}]}`, "train", "-", "--json")
	want := []struct {
		run, epoch float64
		phase      string
	}{{0, 1, "train"}, {1, 1, "pretrain 1"}, {0, 2, "train"}, {1, 2, "pretrain 2"}, {1, 3, "classify"}, {1, 4, "classify"}}
	lines := jsonLines(t, out)
	if len(lines) != len(want) {
		t.Fatalf("the lines are %s", out)
	}
	for i, line := range lines {
		w := want[i]
		if line["run"] != w.run || line["epoch"] != w.epoch || line["phase"] != w.phase || line["images"] != 330*w.epoch {
			t.Errorf("line %d is %v, want %v", i, line, w)
		}
		classifies := w.phase == "classify"
		for field, wanted := range map[string]bool{
			"seconds": true, "train_loss": true, "mean_activation": true, "label_error": classifies,
			"train_error": !classifies, "test_error": !classifies, "clean_error": !classifies, "psnr": !classifies,
		} {
			if _, has := line[field].(float64); has != wanted {
				t.Errorf("line %d has %s: %v", i, field, has)
			}
		}
	}
	if psnr := -10 * math.Log10(lines[0]["test_error"].(float64)/784); math.Abs(psnr-lines[0]["psnr"].(float64)) > 1e-4 {
		t.Errorf("the PSNR is %v, want %v", lines[0]["psnr"], psnr)
	}
}

// The saved weights are used here as PyTorch would use them, and must give the error that was reported.
func TestSavedWeightsGiveTheReportedError(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "folder")
	status, out, stderr := playground(t, small+`"layers": [7, 3], "hidden": "tanh", "output": "linear", "runs": [{}, {"tied": false}]}`, "train", "--out", folder, "-", "--json")
	if status != 0 {
		t.Fatal(stderr)
	}
	for _, name := range []string{"filters", "triples", "loss"} {
		file, _ := os.ReadFile(filepath.Join(folder, name+".png"))
		if _, err := png.Decode(bytes.NewReader(file)); err != nil {
			t.Errorf("%s.png: %v", name, err)
		}
	}
	set, _ := dataset.Sources[2].Load(data.Files, dataset.Options{Patch: 5})
	train := set.Train
	for run, name := range []string{"run-0.safetensors", "run-1.safetensors"} {
		file, _ := os.ReadFile(filepath.Join(folder, name))
		tensors, err := safetensors.Deserialize(file)
		if err != nil || tensors.Len() != 8 {
			t.Fatalf("%s has %v, %v", name, tensors.Names(), err)
		}
		mean, image := 0.0, make([]float32, 25)
		for i := train.Count - 100; i < train.Count; i++ {
			train.Read(image, i)
			y := image
			for _, layer := range []string{"encoder.0", "encoder.1", "decoder.0", "decoder.1"} {
				y = linear(t, tensors, layer, y)
				for j := 0; strings.HasSuffix(layer, ".0") && j < len(y); j++ {
					y[j] = float32(math.Tanh(float64(y[j])))
				}
			}
			for p := range image {
				mean += math.Pow(float64(y[p]-image[p]), 2) / 100
			}
		}
		if reported := jsonLines(t, out)[2+run]["clean_error"].(float64); math.Abs(mean/reported-1) > 1e-4 {
			t.Errorf("%s gives an error of %v, and %v was reported", name, mean, reported)
		}
	}
}

func linear(t *testing.T, tensors safetensors.SafeTensors, layer string, x []float32) []float32 {
	read := func(tensor safetensors.TensorView) []float32 {
		values := make([]float32, tensor.DataLen()/4)
		_, _ = binary.Decode(tensor.Data(), binary.LittleEndian, values)
		return values
	}
	weight, _ := tensors.Tensor(layer + ".weight")
	bias, _ := tensors.Tensor(layer + ".bias")
	y := read(bias)
	if !slices.Equal(weight.Shape(), []uint64{uint64(len(y)), uint64(len(x))}) {
		t.Fatalf("%s.weight has the shape %v", layer, weight.Shape())
	}
	for i, w := range read(weight) {
		y[i/len(x)] += w * x[i%len(x)]
	}
	return y
}

func TestWeightsAreTheSameOnAnyNumberOfThreads(t *testing.T) {
	const text = `{"dataset": "photos", "patch": 15, "train_size": 700, "holdout": 200, "epochs": 1, "batch": 45,
		"layers": [300, 30], "hidden": "sigmoid", "beta": 1, "decay": 0.001, "pretrain": 1}`
	var first []byte
	for _, threads := range []string{"1", "2", "3", "8"} {
		folder := t.TempDir()
		command := exec.CommandContext(t.Context(), os.Args[0], "train", "-", "--out", folder)
		command.Env, command.Stdin = append(os.Environ(), "RUN_AS_PLAYGROUND=1", "GOMAXPROCS="+threads), strings.NewReader(text)
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		weights, err := os.ReadFile(filepath.Join(folder, "run-0.safetensors"))
		if first == nil {
			first = weights
		}
		if err != nil || !bytes.Equal(weights, first) {
			t.Errorf("%s threads give other weights than one (%v)", threads, err)
		}
	}
}

func TestOneImageIsNotCalledImages(t *testing.T) {
	_, out, _ := playground(t, `{"dataset": "spiral", "train_size": 1, "holdout": 1, "epochs": 1}`, "train", "-")
	if !strings.HasPrefix(out, "1 image in") || !strings.Contains(out, "tested on 1 image with") {
		t.Errorf("it says %q", out)
	}
}

func TestADivergedRunIsReportedAndTheOthersFinish(t *testing.T) {
	const unstable = small + `"output": "linear", "optimizer": "sgd", "runs": [{"rate": 1000}`
	status, out, stderr := playground(t, unstable+`, {}]}`, "train", "-", "--json")
	if lines := jsonLines(t, out); status != 0 || len(lines) != 2 || lines[1]["run"] != 1.0 || !strings.Contains(stderr, "Run 0 (rate 1000): Diverged") {
		t.Errorf("status %d, output %s, messages %q", status, out, stderr)
	}
	if status, out, _ := playground(t, unstable+`]}`, "train", "-", "--baselines"); status != 1 || !strings.Contains(out, "(diverged)") || !strings.Contains(out, "Wiener") {
		t.Errorf("with no good run: status %d, output %s", status, out)
	}
}

func TestBadInputGetsOnePlainLine(t *testing.T) {
	for _, c := range []struct{ stdin, args, want string }{
		{`{"rate": -1}`, "train -", `"rate"`},
		{`{"beta": 3}`, "train -", `"beta"`},
		{`{`, "train -", "broken"},
		{"", "train missing.json", "missing.json"},
		{"", "train", "one experiment file"},
		{"{}", "train - --out main.go", "main.go"},
		{"{}", "train - --jsn", "-jsn"},
		{"", "trian", `"trian"`},
		{"", "--addr nonsense", "nonsense"},
		{"", "--memory lots", "gigabytes"},
		{"", "--url example.edu", "https://"},
		{"", "sessions --prune", "--older-than"},
	} {
		status, out, stderr := playground(t, c.stdin, strings.Fields(c.args)...)
		if status == 0 || out != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, c.want) {
			t.Errorf("%s: status %d, output %q, messages %q", c.args, status, out, stderr)
		}
	}
	if status, out, _ := playground(t, "", "--version"); status != 0 || !strings.Contains(out, " go1.") {
		t.Errorf("--version: status %d, output %q", status, out)
	}
	if status, out, _ := playground(t, "", "--help"); status != 0 || !strings.Contains(out, "playground train") {
		t.Errorf("--help: status %d, output %q", status, out)
	}
}

func TestItServesAtThePrintedAddressAndABusyPortIsExplained(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	status := make(chan int)
	go func() {
		status <- run(ctx, []string{"--addr", "127.0.0.1:0", "--data", t.TempDir()}, console{nil, out, out})
	}()
	line, _ := bufio.NewReader(printed).ReadString('\n')
	_, address, _ := strings.Cut(strings.TrimSpace(line), "http://")

	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); !bytes.Contains(page, []byte("<title>Autoencoder Playground")) {
		t.Errorf("the page is %.100s", page)
	}
	if status, _, stderr := playground(t, "", "--addr", address); status != 1 || !strings.Contains(stderr, address) || !strings.Contains(stderr, "--addr") {
		t.Errorf("on a busy port: status %d, messages %q", status, stderr)
	}
	stop()
	if <-status != 0 {
		t.Error("it does not stop cleanly")
	}
}
