package export

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/train"
	"autoencoder-playground/internal/train/traintest"
)

const awkward = `=1+1","<script>"""\ ρ`

// own makes a dozen images of noise.
func own(name, _ string) (*dataset.Source, error) {
	c := map[string]*dataset.Collection{
		"colour": {Shape: dataset.Shape{Width: 10, Height: 8, Colour: true}, Count: 12, Classes: []string{awkward, "@b\n;-c"}, Labels: bytes.Repeat([]byte{0, 1}, 6), Tests: 4},
		"narrow": {Shape: dataset.Shape{Width: 3, Height: 9}, Count: 12},
		"photo":  {Shape: dataset.Shape{Width: 70, Height: 66}, Count: 1, Photo: true},
	}[name]
	if c == nil {
		return nil, errors.New("there are no such images")
	}
	c.Bytes = make([]byte, c.Count*c.Pixels())
	_, err := rand.NewChaCha8([32]byte{}).Read(c.Bytes)
	return c.Source(name, awkward), err
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// trained takes up to so many steps, and keeps the first three on the timeline.
func trained(text string, steps int) Subject { return trainedOn(own, text, steps) }

func trainedOn(find config.Finder, text string, steps int) Subject {
	training := traintest.Start(must(find.Parse([]byte(text))))
	var timeline []*train.Snapshot
	for ; steps > 0 && !training.Done(); steps-- {
		training.Observe()
		if len(timeline) < 3 {
			timeline = append(timeline, training.Snapshot())
		}
		training.Step()
	}
	training.Settle()
	training.ScoreStopped()
	return Subject{Snapshot: training.Snapshot(), Timeline: slices.Values(timeline)}
}

func written(t testing.TB, s Subject, name string) []byte {
	t.Helper()
	files := slices.Concat(Files(s), Figures(s))
	var out bytes.Buffer
	if i := slices.IndexFunc(files, func(f File) bool { return f.Name == name }); i < 0 {
		t.Fatalf("there is no %s", name)
	} else if err := files[i].Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func unzipped(file []byte) map[string][]byte {
	members := map[string][]byte{}
	for _, member := range must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File {
		members[member.Name] = must(io.ReadAll(must(member.Open())))
	}
	return members
}

func floats(data []byte) []float32 {
	values := make([]float32, len(data)/4)
	must(binary.Decode(data, binary.LittleEndian, values))
	return values
}

func TestTheArchiveHoldsEveryFile(t *testing.T) {
	s := trained(`{"dataset": "narrow", "layers": [4], "output": "linear", "optimizer": "sgd", "runs": [{}, {"rate": 1000}]}`, 5)
	if s.Snapshot.Runs[1].DivergedAt == 0 {
		t.Fatal("the second run was meant to diverge")
	}
	var archive bytes.Buffer
	if err := Archive(s).Write(&archive); err != nil {
		t.Fatal(err)
	}
	members := unzipped(archive.Bytes())
	if listed := len(Files(s)) + len(Figures(s)); len(members) != listed {
		t.Errorf("it has %d members of %d", len(members), listed)
	}
	for name, part := range map[string]string{
		"filters.png": "PNG", "triples.svg": "<svg", "loss.pdf": "%PDF", "training.gif": "GIF89a", "report.html": "Diverged at step",
		"run-1.safetensors": "decoder.0.bias", "run-1.onnx": "Gemm", "run-0-codes.csv": "image,code_0,", "train.py": "rate=1000",
	} {
		if !bytes.Contains(members[name], []byte(part)) {
			t.Errorf("%s lacks %q", name, part)
		}
	}
	for _, name := range []string{"report.html", "loss.png", "filters.svg"} {
		if !bytes.Equal(members[name], written(t, s, name)) {
			t.Errorf("%s is not as it is by itself", name)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestAFailedWriteIsReportedEvenOfAnUntrainedModel(t *testing.T) {
	for _, text := range []string{`{"dataset": "spiral", "layers": [3], "train_size": 20, "holdout": 20}`, `{"dataset": "colour", "layers": [3], "labels": 4}`} {
		s := Subject{Snapshot: trained(text, 0).Snapshot}
		for _, file := range append(Files(s), Figures(s)[0], Archive(s)) {
			if err := file.Write(fullDisk{}); !errors.Is(err, io.ErrShortWrite) {
				t.Errorf("%s of %s: %v", file.Name, text, err)
			}
		}
	}
}

func TestTheExperimentFileReadsBack(t *testing.T) {
	s := trained(`{"dataset": "narrow", "size": 4, "runs": [{"name": `+compact(awkward)+`}, {"layers": [3, 2]}],
		"changes": [{"step": 1, "run": 1, "set": {"rate": 1e-9}}, {"step": 9, "set": {"level": 0}}]}`, 2)
	e, want := must(config.Finder(own).Parse(written(t, s, "experiment.json"))), s.Snapshot.Experiment
	if !reflect.DeepEqual([]any{e.Top, e.Runs, e.Changes}, []any{want.Top, want.Runs, want.Changes}) {
		t.Errorf("it reads back as %+v", e)
	}
}

func table(t *testing.T, s Subject, name string) (rows []map[string]string) {
	text, marked := bytes.CutPrefix(written(t, s, name), []byte("\ufeff"))
	if !marked {
		t.Errorf("%s has no byte-order mark", name)
	}
	records := must(csv.NewReader(bytes.NewReader(text)).ReadAll())
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func holds(cell string, value float64) bool {
	if math.IsNaN(value) {
		return cell == ""
	}
	parsed, err := strconv.ParseFloat(cell, 32)
	return err == nil && float32(parsed) == float32(value)
}

func TestCurvesHoldEveryPoint(t *testing.T) {
	s := trained(`{"dataset": "colour", "layers": [3], "epochs": 3, "decay": 0.1, "runs": [{}, {"pretrain": 2, "labels": 4}]}`, 5)
	rows := table(t, s, "curves.csv")
	if last := rows[len(rows)-1]; last["phase"] != "classify" || last["test_error"] != "" || last["label_error"] == "" {
		t.Errorf("the last row is %v", last)
	}
	for _, run := range s.Snapshot.Runs {
		for _, p := range run.Curve {
			cost := cmp.Or(p.Cost, &ae.Cost{Loss: math.NaN(), Penalties: map[string]float64{"decay": math.NaN()}})
			for column, value := range map[string]float64{
				"run": float64(run.Index), "step": float64(p.Step), "epoch": p.Epoch, "test_error": p.Test.Error, "train_error": p.Train.Error,
				"psnr": -10 * math.Log10(p.Test.Error/240), "label_error": p.Test.LabelError, "loss": cost.Loss, "decay_penalty": cost.Penalties["decay"],
				"fit_error": p.Own().Error,
			} {
				if !holds(rows[0][column], value) {
					t.Errorf("%s is not %v in %v", column, value, rows[0])
				}
			}
			rows = rows[1:]
		}
	}
	if len(rows) > 0 {
		t.Errorf("%d rows are left over", len(rows))
	}
}

func TestCodesAreThoseOfTheCleanTestImages(t *testing.T) {
	s := trained(`{"dataset": "fashion", "train_size": 64, "holdout": 601, "layers": [5, 2]}`, 2)
	data := s.Snapshot.Data
	clean, _ := s.Snapshot.Evaluator.Images(data.TestSet, config.Clean)
	codes, rows := s.Snapshot.Runs[0].Model.Encode().Apply(clean), table(t, s, "run-0-codes.csv")
	if len(rows) != 601 {
		t.Fatalf("there are %d rows", len(rows))
	}
	for i, row := range rows {
		if row["image"] != strconv.Itoa(i) || row["class"] != s.Snapshot.Source().Classes[data.Test.Labels[i]] || len(row) != 5 ||
			!holds(row["code_0"], float64(codes.Row(i)[0])) || !holds(row["code_1"], float64(codes.Row(i)[1])) {
			t.Fatalf("row %d is %v, and its code %v", i, row, codes.Row(i))
		}
	}
}

// npy splits an array into its header and its values.
func npy(t *testing.T, file []byte) (string, []byte) {
	start := 10 + int(binary.LittleEndian.Uint16(file[8:]))
	if !bytes.HasPrefix(file, []byte("\x93NUMPY\x01\x00")) || start%64 != 0 {
		t.Fatalf("an array starts %q", file[:10])
	}
	return strings.TrimSpace(string(file[10:start])), file[start:]
}

func TestTheScriptsImagesAreTheExperiments(t *testing.T) {
	s := trained(`{"dataset": "colour", "layers": [2], "train_size": 5, "holdout": 3, "transpose": true}`, 0)
	members := unzipped(written(t, s, "data.npz"))
	for name, images := range map[string]dataset.Images{"train": s.Snapshot.Data.Train.Slice(0, 5), "test": s.Snapshot.Data.Test.Slice(0, 3)} {
		header, values := npy(t, members[name+".npy"])
		if want := fmt.Sprintf("{'descr': '|u1', 'fortran_order': False, 'shape': (%d, 10, 8, 3), }", images.Count); header != want || len(values) != 240*images.Count {
			t.Fatalf("%s is %s, with %d bytes", name, header, len(values))
		}
		pixels := make([]float32, 240)
		for i, value := range values {
			images.Read(pixels, i/240)
			if math.Abs(float64(pixels[i%240])-float64(value)/255) > 1e-6 {
				t.Fatalf("value %d of %s is %d, not %v", i, name, value, pixels[i%240])
			}
		}
		if _, labels := npy(t, members[name+"_labels.npy"]); !bytes.Equal(labels, images.Labels) {
			t.Errorf("the labels of %s are %v", name, labels)
		}
	}
}

func TestTheAnimationPlaysBackAsItsFramesWereDrawn(t *testing.T) {
	// Grey stays within the palette's own tolerance. Colour noise is the worst case for 255 colours.
	for data, tolerance := range map[string]float64{"narrow": 1, "colour": 6} {
		s := trained(`{"dataset": "`+data+`", "layers": [6], "rate": 0.05}`, 5)
		animation := must(gif.DecodeAll(bytes.NewReader(written(t, s, "training.gif"))))
		if len(animation.Image) != 4 || animation.Delay[3] <= 2*animation.Delay[2] || animation.LoopCount != 0 {
			t.Fatalf("%s: the delays are %v", data, animation.Delay)
		}
		screen := image.NewRGBA(animation.Image[0].Rect)
		for i, snapshot := range slices.Collect(s.history) {
			before, want, sum := slices.Clone(screen.Pix), must(figure.Frame(snapshot)), 0.0
			draw.Draw(screen, screen.Rect, animation.Image[i], image.Point{}, draw.Over)
			if want.Rect != screen.Rect || bytes.Equal(before, screen.Pix) {
				t.Fatalf("%s: frame %d has another size, or changes nothing", data, i)
			}
			for p, value := range want.Pix {
				sum += math.Abs(float64(value) - float64(screen.Pix[p]))
			}
			if mean := sum / float64(len(want.Pix)); mean > tolerance {
				t.Errorf("%s: frame %d is off by %.2f levels", data, i, mean)
			}
		}
	}
}

func TestTheReportHasTheNumbersFiguresAndAnswers(t *testing.T) {
	s := trained(`{"dataset": "narrow", "runs": [{"layers": [7]}, {"layers": [6, 2]}], "changes": [{"step": 1, "run": 0, "set": {"level": 0.25}}]}`, 3)
	choice := lesson.Step{Title: "Gap", Question: "<p>What <em>comes</em> out?</p>", Options: []lesson.Option{{Text: "A copy"}, {Text: "A smudge", Right: true}}}
	unanswered := lesson.Step{Title: "Later", Options: []lesson.Option{{Text: "The secret", Right: true}}}
	s.Baselines, s.Lessons = true, func() []Answered {
		return []Answered{{"First steps", []Answer{{choice, "0", "It surprised me", nil}, {Prediction: "1"}, {Step: unanswered}}}}
	}
	page := string(written(t, s, "report.html"))
	for _, part := range []string{
		fmt.Sprintf("<td>%.4g</td>", measure.Scorer{Snapshot: s.Snapshot}.Reports(s.Snapshot.Runs, 0)[1].TestError), "Wiener", "<b>6-2</b>", "At step 1, in run 0: level 0.25",
		"First steps", "What <em>comes</em> out?", "<dd>A copy</dd>", "answer</dt><dd>A smudge", "It surprised me", `class="words">1<`,
	} {
		if !strings.Contains(page, part) {
			t.Errorf("it lacks %q", part)
		}
	}
	if strings.Contains(page, "The secret") {
		t.Error("it gives away the answer to a question that is still open")
	}
	inline := regexp.MustCompile(`<img alt="[^"]{20,}" width="\d+" src="data:image/png;base64,`)
	if got, want := len(inline.FindAllString(page, -1)), len(figure.Files(s.Snapshot)); got != want {
		t.Errorf("it has %d figures of %d", got, want)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	s := trained(`{"dataset": "colour", "layers": [2], "labels": 4, "name": `+compact(awkward)+`}`, 2)
	question := must(lesson.Parse("a.md", []byte("# T\n\n## S\n\n```experiment\n{}\n```\n\n### Predict\n\n<script> ![a cat](https://example.com/cat.png)\n\n### Why\n\nSo.\n"))).Steps[0]
	question.Title = awkward
	seen := must(Capture(s.Snapshot, question.View))
	s.Lessons = func() []Answered { return []Answered{{awkward, []Answer{{question, awkward, awkward, seen}}}} }

	if page := string(written(t, s, "report.html")); strings.Contains(page, "<script") || strings.Contains(page, "example.com") || !strings.Contains(page, "&lt;script&gt; a cat") {
		t.Error("the report has a script or an outside image, or has lost the question")
	}
	if name := table(t, s, "curves.csv")[0]["name"]; name != "'"+awkward {
		t.Errorf("the curves' name is %q", name)
	}
	for _, row := range table(t, s, "run-0-codes.csv") {
		if row["class"] != map[string]string{"0": "'" + awkward, "1": "'@b\n;'-c"}[row["label"]] {
			t.Errorf("a row of codes is %q", row)
		}
	}
	if script := string(written(t, s, "train.py")); !strings.Contains(script, `Run("=1+1\",\"<script>\"\"\"\\ ρ"),`) || strings.Count(script, "<script>") != 1 {
		t.Errorf("the script is %s", script)
	}
	for _, name := range []string{"confusion.svg", "loss.svg"} {
		decoder := xml.NewDecoder(bytes.NewReader(written(t, s, name)))
		for token, err := decoder.Token(); !errors.Is(err, io.EOF); token, err = decoder.Token() {
			if element, _ := token.(xml.StartElement); err != nil || element.Name.Local == "script" {
				t.Fatalf("%s has %v, %v", name, token, err)
			}
		}
	}
}
