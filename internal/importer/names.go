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
	pieceWords = []string{"part", "batch", "chunk", "shard", "arr"}

	wordPattern = regexp.MustCompile(`t10k|[A-Z]?[a-z]+|[A-Z]+|[0-9]+|\pL+`)
	extensions  = regexp.MustCompile(`(?i)(\.(zip|tar|tgz|gz|np[yz]|[ct]sv|txt|dat))+$`)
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

// partsOf splits a path, taking an archive as a folder of the same name.
func partsOf(name string) []string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if strings.Contains(part, ".") {
			parts[i] = extensions.ReplaceAllString(part, "")
		}
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "." || part == "" })
}

// takeSplits finds the level of folders that has both a training and a test folder, and takes it out of the paths.
// A folder called "train" without the other is a class like "car".
func takeSplits(paths [][]string) []split {
	const deepest = 16
	splits := make([]split, len(paths))
	for level := range deepest {
		named, found := map[string]split{}, [testing + 1]bool{}
		for i, parts := range paths {
			splits[i] = unsplit
			if level < len(parts) {
				if _, ok := named[parts[level]]; !ok {
					named[parts[level]] = splitOf(parts[level])
				}
				splits[i] = named[parts[level]]
				found[splits[i]] = true
			}
		}
		if found[training] && (found[validation] || found[testing]) {
			dropSplitFolders(paths, splits, level)
			return splits
		}
	}
	return make([]split, len(paths))
}

// dropSplitFolders also drops the inner one of train/train, which unzipping makes, unless it has others beside it.
func dropSplitFolders(paths [][]string, splits []split, level int) {
	single := map[string]bool{}
	for i, parts := range paths {
		if splits[i] != unsplit && (len(parts) == level+1 || parts[level+1] != parts[level]) {
			single[parts[level]] = true
		}
	}
	for i, parts := range paths {
		if splits[i] != unsplit && single[parts[level]] {
			paths[i] = slices.Delete(parts, level, level+1)
		} else if splits[i] != unsplit {
			paths[i] = slices.Delete(parts, level, level+2)
		}
	}
}

// classesOf names each path by what is left of it without the folders that all share, at its start or its end.
// One that lies above the others has no class.
func classesOf(paths [][]string) []string {
	for _, end := range []func([]string) (string, []string){
		func(parts []string) (string, []string) { return parts[0], parts[1:] },
		func(parts []string) (string, []string) { return parts[len(parts)-1], parts[:len(parts)-1] },
	} {
		for allShare(paths, end) {
			for i, parts := range paths {
				if len(parts) > 0 {
					_, paths[i] = end(parts)
				}
			}
		}
	}
	classes := make([]string, len(paths))
	for i, parts := range paths {
		classes[i] = strings.Join(slices.Compact(parts), "/")
	}
	return classes
}

func allShare(paths [][]string, end func([]string) (string, []string)) bool {
	names := map[string]bool{}
	for _, parts := range paths {
		if len(parts) > 0 {
			name, _ := end(parts)
			names[name] = true
		}
	}
	return len(names) == 1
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
