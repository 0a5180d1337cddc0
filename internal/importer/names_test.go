package importer_test

import (
	"cmp"
	"testing"

	"autoencoder-playground/internal/importer"
)

// The order numbers the classes and the images, so saved weights depend on it. No two names may tie.
func TestNamesHaveOneNaturalOrder(t *testing.T) {
	names := []string{
		"-1", "0", "1", "01.png", "1.png", "2.png", "10.png", "10000000000000000000.png", "100000000000000000000.png",
		"Zebra", "cat", "cat (2).png", "cat.png", "cat/1.png", "cat2.png", "cat10.png", "cat_1.png", "猫",
	}
	for i, a := range names {
		for j, b := range names {
			if got := importer.CompareNaturally(a, b); got != cmp.Compare(i, j) {
				t.Errorf("%q and %q compare as %d", a, b, got)
			}
		}
	}
}
