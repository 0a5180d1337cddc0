package importer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

func TestTableLayouts(t *testing.T) {
	table := func(text, classes string) sixCase { return sixCase{folder{"a.csv": []byte(text)}, classes, 0} }
	decimalComma := func(v float64) string { return strings.Replace(fmt.Sprintf("%.4f", v/255), ".", ",", 1) }
	kaggle := "label," + headings("pixel") + "\n" + sixRows("L,P\n")
	wantSix(t, map[string]sixCase{
		"bare":              table(sixRows("P\n"), ""),
		"label first":       table(sixRows("L,P\n"), sixClasses),
		"label last":        table(sixRows("P,L\r"), sixClasses),
		"index":             table(sixRows("I,P\r\n"), ""),
		"index and label":   table(sixRows("I,P,L\n"), sixClasses),
		"text label":        table(sixRows(`"no. L, é",P,`+"\n"), "no. 10, é no. 2, é no. 2, é no. 7, é no. 10, é no. 7, é"),
		"Kaggle":            table(kaggle, sixClasses),
		"any heading":       table(headings("p")+",kind\n"+sixRows("P,L\n"), sixClasses),
		"pandas":            table(","+headings("")+"\n"+sixRows("I,P\n"), ""),
		"pandas, no index":  table(headings("")+",100\n"+sixRows("P,L\n"), sixClasses),
		"pandas, labelled":  table(",label,"+headings("")+"\n"+sixRows("I,L,P\n"), sixClasses),
		"R":                 table(headings("V")+"\n"+sixRows(`"I",P`+"\n"), ""),
		"titles":            table("sep=,\nMy blobs,,,\n# saved today\n\n"+strings.ReplaceAll(kaggle, "\n", "\n,,\n")+"End\n", sixClasses),
		"tabs":              table(rows(six, area, "L\tP\n", "\t", whole), sixClasses),
		"bars":              table(rows(six, area, "L | P\n", " | ", whole), sixClasses),
		"savetxt":           table(rows(six, area, " L  P\n", "  ", func(v float64) string { return fmt.Sprintf("%.18e", v) }), sixClasses),
		"semicolons":        table("\ufeff"+rows(six, area, "P\n", ";", decimalComma), ""),
		"spaces, commas":    table(rows(six, area, "P\n", " ", decimalComma), ""),
		"quoted commas":     table(rows(six, area, `"P"`+"\n", `","`, decimalComma), ""),
		"UTF-16":            table(must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(kaggle)), sixClasses),
		"gzip":              table(string(gzipped([]byte(kaggle))), sixClasses),
		"full-width digit":  table(strings.Replace(kaggle, "\n7,", "\n７,", 1), sixClasses),
		"missing label":     table(kaggle+rows(six[:area], area, "#N/A,P\nNaN,P\n,P\n", ",", whole), sixClasses),
		"moved columns":     table(swapped(headings("p")+"\n"+sixRows("P\n")), ""),
		"last delimiter":    table(sixRows("P,\n"), ""),
		"first delimiter":   table(sixRows(",P\n"), ""),
		"label, delimiter":  table(sixRows("L,P,\n"), sixClasses),
		"last label absent": table(sixRows("P,L\n")+rows(six[:area], area, "P,\n", ",", whole), sixClasses),
		"name after label":  table(sixRows("L,I.png,P\n"), sixClasses),
		"one-hot":           table(rows(six[:cut], area, "P,0,1,0\n", ",", whole)+rows(six[cut:], area, "P,0,0,1\n", ",", whole), "1 1 1 1 2 2"),
		"dummies":           table("cat,dog,"+headings("p")+"\n"+rows(six[:cut], area, "False,True,P\n", ",", whole)+rows(six[cut:], area, "True,False,P\n", ",", whole), "dog dog dog dog cat cat"),
		"one cell of five":  table("age,a,b,file,pixels\n"+rows(six, area, "L,0,0,I.jpg,P\n", " ", whole), sixClasses),
		"one cell": {folder{"fer.csv": []byte("emotion,pixels,Usage\n" +
			rows(six[:cut], area, "L,P,Training\n", " ", whole) + rows(six[cut:], area, "L,P,FinalTest\n", " ", whole))}, "10 2 2 7 10 2", 2},
		"train and test": {folder{
			"mnist_train.csv": []byte(rows(six[:cut], area, "L,P\n", ",", whole)), "mnist_test.csv": []byte(rows(six[cut:], area, "L,P\n", ",", whole)),
		}, "10 2 2 7 10 2", 2},
	})
}

func TestCompetition(t *testing.T) {
	files := folder{
		"train.csv": []byte("label," + headings("pixel") + "\n" + sixRows("L,P\n")), "test.csv": []byte(headings("pixel") + "\n" + sixRows("P\n")),
		"sample_submission.csv": []byte("ImageId,Label\n" + sixRows("I,0\n")),
	}
	wantSix(t, map[string]sixCase{"loose": {files, sixClasses, 0}, "zipped": {folder{"digits.zip": files.zipped()}, sixClasses, 0}})
	if got := fmt.Sprint(files.read(t).Skipped); !strings.Contains(got, "sample answers") || !strings.Contains(got, "test.csv labels are missing") {
		t.Errorf("skipped %s", got)
	}
}

func TestThousandsSeparators(t *testing.T) {
	pixels := blobs(12, side, side, 1)
	spelt := func(tag, format string, gain, black float64) func(float64) string {
		return func(v float64) string {
			return message.NewPrinter(language.MustParse(tag)).Sprintf(format, black+v*gain)
		}
	}
	for name, text := range map[string]string{
		"English":          rows(pixels, area, `"P"`+"\n", `","`, spelt("en", "%.0f", 257, 0)),
		"English, tabs":    rows(pixels, area, "P\n", "\t", spelt("en", "%.0f", 257, 0)),
		"English decimals": rows(pixels, area, "P\n", "\t", spelt("en", "%.3f", 257, 0)),
		"millions":         rows(pixels, area, "P\n", ";", spelt("de", "%.0f", 10_001, 0)),
		"German":           rows(pixels, area, "P\n", ";", spelt("de", "%.0f", 257, 0)),
		"German decimals":  rows(pixels, area, "P\n", ";", spelt("de", "%.2f", 257, 0)),
		"French":           rows(pixels, area, "P\n", ";", spelt("fr", "%.0f", 257, 0)),
		"Swiss":            rows(pixels, area, "P\n", ";", spelt("de-CH", "%.0f", 257, 0)),
		"three decimals":   rows(pixels, area, "P\n", ";", spelt("de", "%.3f", 1, 0)),
	} {
		t.Run(name, func(t *testing.T) { wantPixels(t, folder{"a.csv": []byte(text)}.read(t).Bytes, pixels, 0) })
	}
	dim := rows(pixels, area, "P\n", ";", spelt("de", "%.3f", 0.1, 1))
	wantRefusal(t, folder{"a.csv": []byte(dim)}.files(), "row 1 holds “1,000”", "decimals or thousands")
	once := rows(pixels, area, "P\n", "\t", whole) + strings.Repeat("0\t", area/2) + "1,234" + strings.Repeat("\t0", area/2-1)
	wantRefusal(t, folder{"a.csv": []byte(once)}.files(), "row 13 holds “1,234”", "decimals or thousands")
}

func TestColoursNamedInTheHeader(t *testing.T) {
	pixels := blobs(6, side, side, 3)
	text := headings("r") + "," + headings("g") + "," + headings("b") + ",label\n" +
		rows(permuted(pixels, []int{6, area, 3}, 0, 2, 1), 3*area, "P,L\n", ",", whole)
	wantPixels(t, folder{"a.csv": []byte(text)}.read(t).Bytes, pixels, 0)
}

func TestRedIsNotMistakenForALabel(t *testing.T) {
	pixels := blobs(6, side, side, 3)
	for p := 0; p < len(pixels); p += 3 {
		pixels[p] = max(pixels[p], byte(100+p/(3*area)))
	}
	wantPixels(t, folder{"a.csv": []byte(rows(pixels, 3*area, "P,\n", ",", whole))}.read(t).Bytes, pixels, 0)
}

func TestOnePictureInATable(t *testing.T) {
	pixels, numbers := blobs(1, 28, 28, 1), strings.Join(strings.Split(headings(""), ",")[:28], ",")
	for name, text := range map[string]string{
		"pandas":         "," + numbers + "\n" + rows(pixels, 28, "I,P\n", ",", whole),
		"last delimiter": rows(pixels, 28, "P,\n", ",", whole),
	} {
		t.Run(name, func(t *testing.T) { wantPixels(t, folder{"a.csv": []byte(text)}.read(t).Bytes, pixels, 0) })
	}
}

func TestALabelDoesNotStandInForAMissingPixel(t *testing.T) {
	var short []byte
	for image := range slices.Chunk(six, area) {
		short = append(short, image[1:]...)
	}
	for pattern, want := range map[string]string{
		"L,P,\n": "column 101 has no number", "L,P,NA\n": "column 101 has no number", "I,L,P,\n": "column 102 has no number", ",P,L\n": "column 1 has no number",
	} {
		wantRefusal(t, folder{"a.csv": []byte(rows(short, area-1, pattern, ",", whole))}.files(), "a.csv: row 1", want)
	}
	once := sixRows("L,P\n") + rows(short[:area-1], area-1, "L,P,\n", ",", whole)
	wantRefusal(t, folder{"a.csv": []byte(once)}.files(), "row 7, column 101 is empty")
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
	if most, more, one := read(append(many[:256:256], "0")...), read(append(many, "0")...), read("1", "1"); len(most) != 256 || more != nil || one != nil {
		t.Errorf("%d, %d and %d classes", len(most), len(more), len(one))
	}
	if letters, serials := read(many[:26]...), read(many[:60]...); len(letters) != 26 || serials != nil {
		t.Errorf("labels that never repeat give %d and %d classes", len(letters), len(serials))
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
		"row 7 has 101 values":         sixRows("P,\n") + "0,0,0" + rest,
		"as Python prints it":          "label,image\n7,[  0   0   0 ...   0   0   0]\n",
		"JSON":                         "[[" + sixRows("P],[") + "]]",
		"no rows of numbers":           headings("p"),
		"not a square":                 sixRows("P,P\n"),
		"first or the last":            strings.Repeat("3"+rest+",0,3\n4"+rest+",0,4\n", 3),
		"not a picture":                "These are my notes.\nThere is nothing more.\n",
	} {
		wantRefusal(t, folder{"a.csv": []byte(text)}.files(), "a.csv: ", want)
	}
	wantRefusal(t, folder{"train.csv": []byte(good + "1,2,3"), "test.csv": []byte(good)}.files(), "train.csv: row 7")
}
