package render

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// through pipes a figure's file through another program.
func through(t *testing.T, encode func() ([]byte, error), program string, arguments ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
		t.Skip(program, "is not installed")
	}
	file, err := encode()
	if err != nil {
		t.Fatal(err)
	}
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Stdin, command.Stderr = bytes.NewReader(file), &complaints
	output, err := command.Output()
	if err != nil || strings.Contains(complaints.String(), "Syntax") {
		t.Fatal(program, err, complaints.String())
	}
	return output
}

func pdfPicture(t *testing.T, figure Figure) []byte {
	return through(t, figure.PDF, "pdftoppm", "-r", "96", "-png", "-singlefile", "-")
}

func pdfText(t *testing.T, figure Figure) string {
	return strings.Join(strings.Fields(string(through(t, figure.PDF, "pdftotext", "-raw", "-", "-"))), " ")
}

func sheetAndChart() map[string]Figure {
	view := View{Width: 600, Height: 480, Density: 1, Type: 36}
	corner := Tile{Picture: Plain([]float32{0, 1, 1, 1}, 2, 2)}
	rows := []Row{{Heading: Words{Text: "σ → ρ", Bold: true}, Tiles: []Tile{corner}}, {Left: Words{Text: "(é) Я"}, Tiles: []Tile{corner, corner}}}
	chart := Chart{Title: rows[0].Heading, Y: Axis{Label: "(é) Я"}, Series: []Series{
		{Color: 0x0000ff, Style: Dashed, Points: []XY{{}, {X: 1, Y: 0.5}}},
		{Color: 0x007000, Style: Dots, Points: []XY{{X: 0.2, Y: 0.8}, {X: 0.6, Y: 0.6}}},
	}}
	return map[string]Figure{"sheet": Sheet{Rows: rows, Wanted: 2}.Figure(view, "").Padded(12), "chart": Charts(view, "", chart)}
}

func TestVectorFilesLookLikeThePNG(t *testing.T) {
	for name, figure := range sheetAndChart() {
		t.Run(name+".pdf", func(t *testing.T) { looksLike(t, figure, pdfPicture(t, figure)) })
		t.Run(name+".svg", func(t *testing.T) { looksLike(t, figure, through(t, figure.SVG, "rsvg-convert")) })
	}
}

func looksLike(t *testing.T, figure Figure, file []byte) {
	got, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	want, dark, differing := figure.Image(), 0, 0
	for p := range len(want.Pix) / 4 {
		red := color.RGBAModel.Convert(got.At(p%want.Rect.Dx(), p/want.Rect.Dx())).(color.RGBA).R
		if want.Pix[4*p] < 128 {
			dark++
		}
		if difference := int(red) - int(want.Pix[4*p]); max(difference, -difference) > 128 {
			differing++
		}
	}
	if 10*differing > dark {
		t.Errorf("%d dots differ, and %d are dark", differing, dark)
	}
}

func TestHiddenAxesLeaveNoLinesInAPDF(t *testing.T) {
	empty := Charts(fileView, "", Chart{X: Axis{Hidden: true}, Y: Axis{Hidden: true}})
	looksLike(t, empty, pdfPicture(t, empty))
}

func TestAPDFCanHoldEveryLetterOfTheFont(t *testing.T) {
	var letters []rune
	for letter := rune('!'); letter <= unicode.MaxRune; letter++ {
		if !missing(letter) {
			letters = append(letters, letter)
		}
	}
	var sheet Sheet
	for line := range slices.Chunk(letters, 20) {
		sheet.Rows = append(sheet.Rows, Row{Heading: Words{Text: string(line)}}, Row{Heading: Words{Text: string(line), Bold: true}})
	}
	if text := pdfText(t, sheet.Figure(View{Width: 600, Density: 1, Type: 12}, "")); strings.Count(text, "Ж") != 2 || strings.Count(text, "≈") != 2 {
		t.Errorf("it says %q", text)
	}
}

func TestAPDFNeedsNoFolderAndIsSmall(t *testing.T) {
	nowhere := filepath.Join(t.TempDir(), "nowhere")
	t.Setenv("TMPDIR", nowhere)
	t.Setenv("TMP", nowhere)
	for name, figure := range sheetAndChart() {
		if file, err := figure.PDF(); err != nil || len(file) > 30_000 {
			t.Errorf("the %s has %d bytes (%v)", name, len(file), err)
		}
	}
}

func TestAPDFsTextCanBeCopied(t *testing.T) {
	for name, figure := range sheetAndChart() {
		if text := pdfText(t, figure); !strings.Contains(text, "σ → ρ") || !strings.Contains(text, "(é) Я") {
			t.Errorf("the %s says %q", name, text)
		}
	}
}
