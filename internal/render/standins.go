package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// standIns replace the names that the built-in font cannot draw.
type standIns struct {
	full  *strings.Replacer // with "class 3"
	brief *strings.Replacer // with "3"
}

func newStandIns(byName map[string]string) *standIns {
	var full, brief []string
	// The longest come first, since one name may hold another.
	for _, name := range slices.SortedFunc(maps.Keys(byName), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
		if name, standIn := clean(name), byName[name]; !drawable(name) {
			full, brief = append(full, name, standIn), append(brief, name, standIn[strings.LastIndex(standIn, " ")+1:])
		}
	}
	return &standIns{strings.NewReplacer(full...), strings.NewReplacer(brief...)}
}

// withStandIns lays the figure out again for a file that has only the built-in font.
func (f Figure) withStandIns() Figure {
	if f.view.Bare {
		return f
	}
	return f.layOut(&typesetter{View: f.view, standIns: newStandIns(f.StandIns)}).Padded(f.margin)
}
