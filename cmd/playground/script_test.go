package main

import (
	"cmp"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
)

// bench/consumers.py tries many more cases, and the other exports.
func TestTheExportedScriptTrainsAsWellInPyTorch(t *testing.T) {
	python, folder := cmp.Or(os.Getenv("PYTHON"), "python3"), t.TempDir()
	if exec.CommandContext(t.Context(), python, "-c", "import torch").Run() != nil && os.Getenv("CI") == "" {
		t.Skip("this needs PyTorch, in python3 or in $PYTHON")
	}
	_, out, stderr := playground(t, `{"dataset": "fashion", "train_size": 6400, "holdout": 1000, "epochs": 4, "layers": [48], "rate": 0.005,
		"schedule": "cosine", "runs": [{"name": "β", "l1": 0.3}, {"name": "top", "topk": 6}]}`, "train", "-", "--json", "--out", folder)
	ours := jsonLines(t, out)
	if len(ours) != 8 {
		t.Fatal(out, stderr)
	}

	script := exec.CommandContext(t.Context(), python, filepath.Join(folder, "train.py"))
	script.Env = append(os.Environ(), "PYTHONIOENCODING=cp1252") // as on Windows, where β cannot be printed
	printed, err := script.CombinedOutput()
	theirs := regexp.MustCompile(`(?m)^\S+: test error \S+, PSNR (\S+) dB`).FindAllSubmatch(printed, -1)
	if err != nil || len(theirs) != 2 {
		t.Fatalf("%v: %s", err, printed)
	}
	for run, line := range ours[6:] {
		if psnr, _ := strconv.ParseFloat(string(theirs[run][1]), 64); math.Abs(psnr-line["psnr"].(float64)) > 0.3 {
			t.Errorf("%s has a PSNR of %v, and of %v in PyTorch", line["name"], line["psnr"], psnr)
		}
	}
}
