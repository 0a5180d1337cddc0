package importer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestTableLayouts(t *testing.T) {
	table := func(text, classes string) sixCase { return sixCase{folder{"a.csv": []byte(text)}, classes, 0} }
	decimalComma := func(v float64) string { return strings.Replace(fmt.Sprintf("%.4f", v/255), ".", ",", 1) }
	kaggle := "label," + headings("pixel") + "\n" + sixRows("L,P\n")
	wantSix(t, map[string]sixCase{
		"bare":             table(sixRows("P\n"), ""),
		"label first":      table(sixRows("L,P\n"), sixClasses),
		"label last":       table(sixRows("P,L\r"), sixClasses),
		"index":            table(sixRows("I,P\r\n"), ""),
		"index and label":  table(sixRows("I,P,L\n"), sixClasses),
		"text label":       table(sixRows(`"no. L, é",P,`+"\n"), "no. 10, é no. 2, é no. 2, é no. 7, é no. 10, é no. 7, é"),
		"Kaggle":           table(kaggle, sixClasses),
		"any heading":      table(headings("p")+",kind\n"+sixRows("P,L\n"), sixClasses),
		"pandas":           table(","+headings("")+"\n"+sixRows("I,P\n"), ""),
		"pandas, no index": table(headings("")+",100\n"+sixRows("P,L\n"), sixClasses),
		"pandas, labelled": table(",label,"+headings("")+"\n"+sixRows("I,L,P\n"), sixClasses),
		"R":                table(headings("V")+"\n"+sixRows(`"I",P`+"\n"), ""),
		"titles":           table("sep=,\nMy blobs,,,\n# saved today\n\n"+strings.ReplaceAll(kaggle, "\n", "\n,,\n")+"End\n", sixClasses),
		"tabs":             table(rows(six, area, "L\tP\n", "\t", whole), sixClasses),
		"bars":             table(rows(six, area, "L | P\n", " | ", whole), sixClasses),
		"savetxt":          table(rows(six, area, " L  P\n", "  ", func(v float64) string { return fmt.Sprintf("%.18e", v) }), sixClasses),
		"semicolons":       table("\ufeff"+rows(six, area, "P\n", ";", decimalComma), ""),
		"spaces, commas":   table(rows(six, area, "P\n", " ", decimalComma), ""),
		"quoted commas":    table(rows(six, area, `"P"`+"\n", `","`, decimalComma), ""),
		"UTF-16":           table(must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(kaggle)), sixClasses),
		"gzip":             table(string(gzipped([]byte(kaggle))), sixClasses),
		"full-width digit": table(strings.Replace(kaggle, "\n7,", "\n７,", 1), sixClasses),
		"missing label":    table(kaggle+rows(six[:area], area, "#N/A,P\nNaN,P\n,P\n", ",", whole), sixClasses),
		"moved columns":    table(swapped(headings("p")+"\n"+sixRows("P\n")), ""),
		"one cell": {folder{"fer.csv": []byte("emotion,pixels,Usage\n" +
			rows(six[:cut], area, "L,P,Training\n", " ", whole) + rows(six[cut:], area, "L,P,FinalTest\n", " ", whole))}, "10 2 2 7 10 2", 2},
		"train and test": {folder{
			"mnist_train.csv": []byte(rows(six[:cut], area, "L,P\n", ",", whole)), "mnist_test.csv": []byte(rows(six[cut:], area, "L,P\n", ",", whole)),
		}, "10 2 2 7 10 2", 2},
		"competition": {folder{
			"train.csv": []byte(kaggle), "test.csv": []byte(headings("pixel") + "\n" + sixRows("P\n")),
			"sample_submission.csv": []byte("ImageId,Label\n" + sixRows("I,0\n")),
		}, sixClasses, 0},
	})
}

// swapped exchanges a column at the edge of the images with one in their middle.
func swapped(table string) (text string) {
	for line := range strings.Lines(table) {
		cells := strings.Split(line, ",")
		cells[1], cells[44] = cells[44], cells[1]
		text += strings.Join(cells, ",")
	}
	return text
}

func TestClasses(t *testing.T) {
	read := func(labels ...string) []string {
		var text string
		for _, label := range labels {
			text += rows(six[:area], area, label+",P\n", ",", whole)
		}
		return folder{"a.csv": []byte("label," + headings("p") + "\n" + text)}.read(t).Classes
	}
	if got := read("10", "-1", "2.0", "2", "-3"); !slices.Equal(got, []string{"-3", "-1", "2", "10"}) {
		t.Errorf("numeric classes are %q", got)
	}
	if got := read("b\xff", strings.Repeat("a", 500)); got[1] != "b\ufffd" || len(got[0]) > 70 {
		t.Errorf("untidy classes are %q", got)
	}
	var many []string
	for i := range 257 {
		many = append(many, fmt.Sprint(i))
	}
	if most, more, one := read(many[:256]...), read(many...), read("1", "1"); len(most) != 256 || more != nil || one != nil {
		t.Errorf("%d, %d and %d classes", len(most), len(more), len(one))
	}
}

func TestFaultyTablesAreRefused(t *testing.T) {
	good, rest := sixRows("P\n"), strings.Repeat(",0", area-2)
	for want, text := range map[string]string{
		"row 7 has 99 values":          good + "0" + rest + "\n" + good,
		"row 1 has 99 values":          "0" + rest + "\n" + good,
		"row 7, column 2 holds “n/a”":  good + "0,n/a" + rest,
		"row 7, column 2 is empty":     good + "0," + rest,
		"row 7, column 1 holds “#N/A”": good + "#N/A,0" + rest,
		"where there should be 101":    "label," + headings("p") + "\n" + good,
		"no rows of numbers":           headings("p"),
		"not a square":                 sixRows("P,P\n"),
		"first or the last":            strings.Repeat("3"+rest+",0,3\n4"+rest+",0,4\n", 3),
		"not a picture":                "These are my notes.\nThere is nothing more.\n",
	} {
		wantRefusal(t, folder{"a.csv": []byte(text)}.files(), "a.csv: ", want)
	}
	wantRefusal(t, folder{"train.csv": []byte(good + "1,2,3"), "test.csv": []byte(good)}.files(), "train.csv: row 7")
}
