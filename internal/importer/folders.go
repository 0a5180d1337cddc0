package importer

import (
	"slices"
	"strings"
)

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
