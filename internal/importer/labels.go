package importer

import (
	"fmt"
	"path"
	"slices"
	"strconv"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/plural"
)

// mostLists bounds the search for labels, which compares every list with every stack.
const mostLists = 512

func namesLabels(name string) bool { return mentions(path.Base(name), labelWords) }

// labelStacks gives stacks the labels of the lists that go with them or, where there are none, their own names.
func (j *job) labelStacks(stacks []*stack, lists []*survey) error {
	candidates := labelLists(lists)
	for _, s := range stacks {
		if s.labels == nil && s.count > 1 {
			s.labels = bestLabels(s, candidates)
		}
	}
	for _, c := range candidates {
		if base := path.Base(c.name); !c.used && (mentions(base, []string{"classes"}) || c.named && mentions(base, []string{"names"})) {
			c.used = nameClasses(stacks, c.labels)
		}
	}
	bare := slices.IndexFunc(stacks, func(s *stack) bool { return s.labels == nil && s.count > 1 })
	for _, c := range candidates {
		if bare >= 0 && c.named && !c.used && c.split == splitOf(stacks[bare].name) && !slices.Contains(c.words, "names") {
			return about(c.name, fmt.Errorf("it has %s, but %s has %s", plural.Of(len(c.labels), "label"), stacks[bare].name, plural.Of(stacks[bare].count, "image")))
		}
	}
	if slices.ContainsFunc(stacks, func(s *stack) bool { return s.labels != nil }) {
		return nil
	}
	splitsNamed := slices.ContainsFunc(stacks, func(s *stack) bool { return s.split >= validation })
	paths := make([][]string, len(stacks))
	for i, s := range stacks {
		paths[i] = s.classPath(splitsNamed)
	}
	for i, class := range classesOf(paths) {
		if class != "" {
			stacks[i].labels = slices.Repeat([]string{class}, stacks[i].count)
			j.note("The names of the files or their folders were taken as the classes.")
		}
	}
	return nil
}

// nameClasses replaces labels that are all places in a list of names. Unless the last is used, the list may have a heading.
func nameClasses(stacks []*stack, names []string) bool {
	named := map[string]string{"": ""}
	for i, name := range names[:min(len(names), dataset.MaxClasses)] {
		named[strconv.Itoa(i)] = name
	}
	last, fits := strconv.Itoa(len(names)-1), false
	for _, s := range stacks {
		fits = fits || slices.Contains(s.labels, last)
		if slices.ContainsFunc(s.labels, func(label string) bool { _, ok := named[label]; return !ok }) {
			return false
		}
	}
	if !fits {
		return false
	}
	for _, s := range stacks {
		s.labels = slices.Clone(s.labels) // stacks may share a list
		for i, label := range s.labels {
			s.labels[i] = named[label]
		}
	}
	return true
}

// labelList is a list that holds one label in each row.
type labelList struct {
	*survey
	labels, words []string
	named         bool // as labels
	split         split
}

// labelLists takes a table of several columns only if its name says so: a competition's sample answers look the same.
func labelLists(lists []*survey) (found []labelList) {
	for _, s := range lists[:min(len(lists), mostLists)] {
		l := labelList{survey: s, words: wordsOf(s.name), named: namesLabels(s.name), split: splitOf(s.name)}
		switch {
		case s.isOneHot():
			l.labels = s.hot
		case len(s.columns) == 1 && (l.named || !s.columns[0].fractions && !s.isNamed(0, indexWords)):
			l.labels = s.columns[0].labels()
		case l.named && len(s.columns) == 2 && s.isIndex(0):
			l.labels = s.columns[1].labels()
		case l.named && s.header != nil:
			if label, _ := s.sideColumns(0, 0); label >= 0 {
				l.labels = s.columns[label].labels()
			}
		}
		if l.labels != nil {
			found = append(found, l)
		}
	}
	return found
}

// bestLabels chooses among the lists of the right length by how alike the names are, and then by their order.
func bestLabels(s *stack, candidates []labelList) []string {
	words, split := wordsOf(s.name), splitOf(s.name)
	best, bestScore := -1, 0
	for i, c := range candidates {
		// pandas heads a column without a name with 0.
		headed := len(c.labels) == s.count+1 && c.labels[0] == "0" && c.header == nil && isTextName(c.name)
		if len(c.labels) != s.count && !headed || c.split != split && c.split != unsplit && split != unsplit {
			continue
		}
		score := 1
		for _, word := range c.words {
			if slices.Contains(words, word) {
				score += 2
			}
		}
		if c.named {
			score += 100
		}
		if !c.used {
			score++
		}
		if score > bestScore && (!c.used || c.named) {
			best, bestScore = i, score
		}
	}
	if best < 0 {
		return nil
	}
	chosen := candidates[best]
	chosen.used = true
	return chosen.labels[len(chosen.labels)-s.count:]
}

func isTextName(name string) bool { return mentions(path.Base(name), []string{"csv", "tsv"}) }
