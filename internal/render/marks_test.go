package render

import (
	"regexp"
	"slices"
	"testing"
)

func TestAColouredMarksWordsWin(t *testing.T) {
	grey := func(x float64) Mark { return Mark{X: x, Label: "rate 3"} }
	alert := func(x float64) Mark { return Mark{X: x, Label: "blew up", Color: Light.Alert} }
	words := regexp.MustCompile(`fill:(#\w+)">([a-z][^<]*)<`)
	const greyWords, alertWords, earlierWords = "#5A6778 rate 3", "#C2182B blew up", "#5A6778 level 1"
	for name, c := range map[string]struct {
		marks []Mark
		want  []string
	}{
		"apart":              {[]Mark{grey(0.2), alert(0.6)}, []string{alertWords, greyWords}},
		"in one place":       {[]Mark{alert(0.5), grey(0.5)}, []string{alertWords}},
		"grey just before":   {[]Mark{grey(0.48), alert(0.5)}, []string{alertWords}},
		"grey just after":    {[]Mark{alert(0.5), grey(0.52)}, []string{alertWords}},
		"at the very end":    {[]Mark{grey(0.92), alert(1)}, []string{alertWords}},
		"two grey, close":    {[]Mark{{X: 0.48, Label: "level 1"}, grey(0.5)}, []string{greyWords}},
		"two grey, together": {[]Mark{{X: 0.5, Label: "level 1"}, grey(0.5)}, []string{greyWords}},
		"two grey, apart":    {[]Mark{{X: 0.1, Label: "level 1"}, grey(0.5)}, []string{greyWords, earlierWords}},
	} {
		svg, _ := Charts(fileView, "", Chart{Marks: c.marks}).SVG()
		var got []string
		for _, match := range words.FindAllStringSubmatch(string(svg), -1) {
			got = append(got, match[1]+" "+match[2])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the words are %q, want %q", name, got, c.want)
		}
	}
}

func TestAMarksLineHasItsColour(t *testing.T) {
	svg, _ := Charts(fileView, "", Chart{Marks: []Mark{{X: 0.5, Color: Light.Alert}}}).SVG()
	if lines := regexp.MustCompile(`stroke:#C2182B`).FindAll(svg, -1); len(lines) != 1 {
		t.Errorf("%d lines have the colour", len(lines))
	}
}
