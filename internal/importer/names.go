package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// split is the part of a data set that a name puts images in.
type split int

const (
	unsplit split = iota
	training
	validation
	testing
)

var splitWords = map[string]split{
	"train": training, "training": training, "trainset": training, "trainingset": training, "xtrain": training, "ytrain": training,
	"val": validation, "valid": validation, "validation": validation, "xval": validation, "yval": validation,
	"test": testing, "testing": testing, "testset": testing, "t10k": testing, "xtest": testing, "ytest": testing,
}

var (
	labelWords = []string{"label", "labels", "y", "ytrain", "ytest", "yval", "class", "target", "targets", "category", "digit", "emotion"}
	indexWords = []string{"id", "index", "idx", "unnamed", "row"}
	splitNames = []string{"split", "usage", "set", "subset"}
	noisyWords = []string{"noisy", "noised", "corrupted"}
	pieceWords = []string{"part", "batch", "chunk", "shard", "arr"}

	wordPattern  = regexp.MustCompile(`t10k|[A-Z]?[a-z]+|[A-Z]+|[0-9]+|\pL+`)
	unnamedArray = regexp.MustCompile(`/arr_\d+\.npy$`) // as numpy.savez calls them
	extensions   = regexp.MustCompile(`(?i)(\.(zip|tar|tgz|gz|np[yz]|[ct]sv|txt|dat))+$`)
)

// wordsOf splits "trainX_2" into train, x and 2.
func wordsOf(name string) []string {
	words := wordPattern.FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

func mentions(name string, words []string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(words, word) })
}

// splitOf goes by the last word that names a split.
func splitOf(name string) split {
	for _, word := range slices.Backward(wordsOf(name)) {
		if s := splitWords[word]; s != unsplit {
			return s
		}
	}
	return unsplit
}

// compareNaturally puts 2.png before 10.png.
func compareNaturally(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		m, n := leadingDigits(x), leadingDigits(y)
		order := 0
		if m > 0 && n > 0 {
			p, q := strings.TrimLeft(x[:m], "0"), strings.TrimLeft(y[:n], "0")
			order = cmp.Or(cmp.Compare(len(p), len(q)), strings.Compare(p, q))
		} else {
			m, n, order = 1, 1, cmp.Compare(x[0], y[0])
		}
		x, y = x[m:], y[n:]
		if order == 0 && (x == "" || y == "") {
			order = cmp.Compare(len(x), len(y))
		}
		if order != 0 {
			return order
		}
	}
	return strings.Compare(a, b)
}

func leadingDigits(text string) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}
