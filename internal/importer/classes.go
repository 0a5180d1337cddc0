package importer

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// labelPictures gives pictures the split of their folders, and the classes of a list, their folders or their names.
func (j *job) labelPictures(samples []sample, lists []*survey) {
	folders := make([][]string, len(samples))
	for i, s := range samples {
		folders[i] = partsOf(path.Dir(s.name))
	}
	splits := takeSplits(folders)
	for i := range samples {
		samples[i].split = splits[i]
	}
	classes := j.listedClasses(samples, lists)
	if classes == nil {
		classes = folderClasses(folders, splits)
	}
	if slices.Equal(slices.Compact(slices.Clone(classes)), []string{""}) {
		classes = j.prefixClasses(samples)
	}
	for i, class := range classes {
		samples[i].label = class
	}
}

// folderClasses lets a folder beside a training and a test set, such as pictures to predict, add no class of its own.
func folderClasses(folders [][]string, splits []split) []string {
	if !slices.Contains(splits, training) {
		return classesOf(folders)
	}
	inside := slices.Clone(folders)
	for i := range inside {
		if splits[i] == unsplit {
			inside[i] = nil
		}
	}
	classes, known := classesOf(inside), map[string]bool{}
	for _, class := range classes {
		known[class] = true
	}
	for i, parts := range folders {
		if splits[i] == unsplit && len(parts) > 0 && known[parts[len(parts)-1]] {
			classes[i] = parts[len(parts)-1]
		}
	}
	return classes
}

var (
	numberedName = regexp.MustCompile(`^(\pL[\pL _-]*?)[ ._(-]*\d+\)?\.\w+$`)
	cameraWords  = []string{"img", "image", "dsc", "dscn", "dscf", "pxl", "photo", "picture", "screenshot", "scan", "frame"}
)

// prefixClasses reads names such as cat.1.jpg. It returns nil unless all but a test set are named so, several to a class.
func (j *job) prefixClasses(samples []sample) []string {
	classes, counts := make([]string, len(samples)), map[string]int{}
	for i, s := range samples {
		if match := numberedName.FindStringSubmatch(path.Base(s.name)); match != nil {
			classes[i] = match[1]
			counts[match[1]]++
		} else if s.split != testing {
			return nil
		}
	}
	for class, count := range counts {
		if count == 1 || mentions(class, cameraWords) || splitOf(class) >= validation {
			return nil
		}
	}
	if len(counts) < 2 {
		return nil
	}
	j.note("The start of each picture's name was taken as its class.")
	return classes
}

// listedName is a picture as a table names it.
type listedName struct {
	stem  string
	split split
}

func stemOf(name string) string {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	name = strings.TrimSuffix(name, path.Ext(name))
	return row{values: []float64{number(name)}, cells: []string{name}}.text(0)
}

// pictureFinder looks up the cells of a list. Where names repeat, the split in the cell's or the list's name must
// tell them apart. It returns nil if that is not enough.
func pictureFinder(samples []sample) func(list *survey, cell string) (int, bool) {
	pictures := map[listedName]int{}
	for _, bySplit := range []bool{false, true} {
		clear(pictures)
		for i, s := range samples {
			name := listedName{stem: stemOf(s.name)}
			if bySplit {
				name.split = s.split
			}
			pictures[name] = i
		}
		if len(pictures) < len(samples) {
			continue
		}
		return func(list *survey, cell string) (int, bool) {
			name := listedName{stem: stemOf(cell)}
			if bySplit {
				name.split = cmp.Or(splitOf(cell), splitOf(list.name), training)
			}
			i, ok := pictures[name]
			return i, ok
		}
	}
	return nil
}

// listedClasses looks pictures up in tables of file names and labels. It returns nil unless most are there,
// those of a test set apart.
func (j *job) listedClasses(samples []sample, lists []*survey) []string {
	if len(lists) == 0 {
		return nil
	}
	find := pictureFinder(samples)
	if find == nil {
		return nil
	}
	classes := make([]string, len(samples))
	var used []*survey
	for _, list := range lists {
		key := slices.IndexFunc(list.columns, func(c column) bool {
			if c.cells == nil {
				return false
			}
			_, ok := find(list, c.cells[0])
			return ok && len(slices.Compact(slices.Sorted(slices.Values(c.cells)))) == list.count && (c.faults > 0 || list.header != nil)
		})
		label, _ := list.sideColumns(key, key+1)
		if key < 0 || label < 0 || list.isSampleAnswers() {
			continue
		}
		used = append(used, list)
		for row, name := range list.columns[key].cells {
			if i, ok := find(list, name); ok && classes[i] == "" {
				classes[i] = list.columns[label].cells[row]
			}
		}
	}
	found, missing := 0, 0
	for i, class := range classes {
		if class != "" {
			found++
		} else if samples[i].split != testing {
			missing++
		}
	}
	if found == 0 || found < missing {
		return nil
	}
	for _, list := range used {
		list.used = true
		j.note("The pictures' labels are from %s.", printable(list.name, longestName))
	}
	return classes
}
