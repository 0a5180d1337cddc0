package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
)

// tableOf writes five labelled images of 4×4, each with its second value white.
func tableOf(t *testing.T, values int, more string) (table, out string) {
	var text string
	for _, label := range []string{"cat", "dog", "cat", "cat", "dog"} {
		text += label + ",0,255" + strings.Repeat(",0", values-2) + "\n"
	}
	table = filepath.Join(t.TempDir(), "pets.csv")
	if err := os.WriteFile(table, []byte(text+more), 0o644); err != nil {
		t.Fatal(err)
	}
	return table, filepath.Join(filepath.Dir(table), "out.npy")
}

func readNPY(t *testing.T, path string) (shape string, values []float32) {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	array, err := npy.NewReader(file)
	if err == nil {
		err = array.Read(&values)
	}
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(array.Header.Descr.Shape), values
}

func TestDatasetSaysWhatItFoundAndWritesIt(t *testing.T) {
	table, out := tableOf(t, 16, "")
	status, said, complaint := playground(t, "", "dataset", table, "--invert", "--transpose", "--out", out)
	for _, want := range []string{"5, 4×4, grey", "4 to train and 1 held out", "cat (3), dog (2)"} {
		if status != 0 || complaint != "" || !strings.Contains(said, want) {
			t.Fatalf("status %d, %q and %q, want %q", status, said, complaint, want)
		}
	}
	want := slices.Repeat([]float32{1}, 16)
	want[4] = 0
	if shape, values := readNPY(t, out); shape != "[5 4 4]" || !slices.Equal(values, slices.Repeat(want, 5)) {
		t.Errorf("wrote %s: %v", shape, values)
	}

	table, out = tableOf(t, 48, "")
	playground(t, "", "dataset", table, "--size", "8", "--out", out)
	if shape, _ := readNPY(t, out); shape != "[5 8 8 3]" {
		t.Errorf("wrote colour as %s", shape)
	}
}

func TestDatasetRefusesInOneLineAndLeavesNoFile(t *testing.T) {
	table, out := tableOf(t, 16, "cat,1,2,3\n")
	for want, args := range map[string][]string{
		"pets.csv: row 6": {table}, "none.csv: it cannot be read": {"none.csv"}, "one file or folder": {},
		`"size" must`: {table, "--size", "65"}, `"patch" must`: {table, "--patch", "65"},
	} {
		status, said, complaint := playground(t, "", append([]string{"dataset", "--out", out}, args...)...)
		left, _ := os.ReadDir(filepath.Dir(out))
		if status != 1 || said != "" || !strings.Contains(complaint, want) || strings.Count(complaint, "\n") != 1 || len(left) != 1 {
			t.Errorf("status %d, %q, %q and %d files, want %q", status, said, complaint, len(left), want)
		}
	}
}
