package main

import (
	"bytes"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOutWritesAnAnimationAndWeightsThatOpenAgain(t *testing.T) {
	folder := t.TempDir()
	status, out, stderr := playground(t, small+`"batch": 8, "runs": [{"layers": [3]}, {"layers": [6]}]}`, "train", "-", "--json", "--out", folder)
	if status != 0 {
		t.Fatal(stderr)
	}
	if lines := strings.Count(stderr, "training "); lines != 10 || strings.ContainsAny(stderr, "\r\x1b") {
		t.Errorf("outside a terminal, the progress is %q", stderr)
	}
	file, _ := os.ReadFile(filepath.Join(folder, "training.gif"))
	if animation, err := gif.DecodeAll(bytes.NewReader(file)); err != nil {
		t.Error(err)
	} else if frames := len(animation.Image); frames < mostFrames/2 || frames > mostFrames+1 {
		t.Errorf("the animation has %d frames", frames)
	}

	want, path := jsonLines(t, out)[3], filepath.Join(folder, "run-1.safetensors")
	weights, _ := os.ReadFile(path)
	for _, name := range []string{path, "-"} {
		_, out, stderr := playground(t, string(weights), "train", name, "--json")
		if lines := jsonLines(t, out); len(lines) != 1 || lines[0]["test_error"] != want["test_error"] || lines[0]["epoch"] != 2.0 {
			t.Errorf("%s gives %s%s, want %v", name, out, stderr, want)
		}
	}

	// The same weights in an experiment of three epochs have one left.
	longer := bytes.Replace(weights, []byte(`\"epochs\":2`), []byte(`\"epochs\":3`), 1)
	_, out, stderr = playground(t, string(longer), "train", "-", "--json", "--out", t.TempDir())
	if lines := jsonLines(t, out); len(lines) != 1 || lines[0]["epoch"] != 3.0 || lines[0]["test_error"].(float64) >= want["test_error"].(float64) {
		t.Errorf("one more epoch gives %s%s, after %v", out, stderr, want)
	}

	if err := os.WriteFile(path, weights[:5], 0o644); err != nil {
		t.Fatal(err)
	}
	if status, _, stderr := playground(t, "", "train", path); status != 1 || !strings.Contains(stderr, "run-1.safetensors: this is not a safetensors file") {
		t.Errorf("a cut file: status %d, messages %q", status, stderr)
	}
}
