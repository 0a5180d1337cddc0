package session

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/lesson"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/train"
	"autoencoder-playground/internal/train/traintest"
)

const quick = `{"dataset": "photos", "patch": 4, "train_size": 640, "holdout": 100, `

// desk is all that a session needs: no server, no goroutine and no disk.
type desk struct {
	parts map[string][]byte
}

func (desk) Lesson(name string) *lesson.Lesson {
	if name != "course" {
		return nil
	}
	l, _ := lesson.Parse("course.md", []byte(course))
	return l
}

func (desk) Find(string, string) (*dataset.Source, error)     { return nil, fs.ErrNotExist }
func (desk) Admit() error                                     { return nil }
func (desk) Prepare(e config.Experiment) (*train.Data, error) { return traintest.Loader.Load(e) }
func (d desk) Read(part string) ([]byte, error)               { return d.parts[part], nil }
func (desk) Yield() error                                     { return nil }
func (desk) TimelineBytes() int                               { return 16 << 20 }

type tester struct {
	*Session
	t    *testing.T
	desk desk
}

func start(t *testing.T, text string) *tester {
	d := desk{map[string][]byte{}}
	s, err := New(d, traintest.Parse(t, nil, text))
	if err != nil {
		t.Fatal(err)
	}
	return &tester{s, t, d}
}

func (s *tester) try(text string) error {
	if !strings.HasPrefix(text, "{") {
		text = `{"type": "` + text + `"}`
	}
	command, err := ParseCommand([]byte(text))
	if err != nil {
		return err
	}
	_, err = s.Do(command)
	return err
}

// do sends commands, each a JSON object or just a type. "finish" trains to the end.
func (s *tester) do(commands ...string) State {
	s.t.Helper()
	for _, text := range commands {
		if text == "finish" {
			for s.do(`{"type": "pace", "pace": "full"}`, "play"); s.Running(); {
				s.Advance(false)
			}
			s.Score()
		} else if err := s.try(text); err != nil {
			s.t.Fatalf("%s: %v", text, err)
		}
	}
	return s.View().State
}

// reopen saves the session and opens it again, after any change to its record.
func (s *tester) reopen(edits ...func([]byte) (Record, error)) {
	s.t.Helper()
	record, err := s.Record(true), error(nil)
	for name, write := range record.New {
		var data bytes.Buffer
		_ = write(&data)
		s.desk.parts[name] = data.Bytes()
	}
	for _, edit := range edits {
		record, _ = edit(record.Head)
	}
	maps.DeleteFunc(s.desk.parts, func(name string, _ []byte) bool { return !record.Parts[name] })
	if s.Session, err = Restore(s.desk, record.Head); err != nil {
		s.t.Fatal(err)
	}
}

func (s *tester) weights() (all []string) {
	for _, run := range s.View().Snapshot.Runs {
		all = append(all, traintest.Weights(run.Whole))
	}
	return all
}

func (s *tester) says(name string) string {
	s.t.Helper()
	drawn, err := figure.Draw(s.View().Snapshot, figure.NewQuery(name))
	if err != nil {
		s.t.Fatal(err)
	}
	return drawn.Alt
}

func (s *tester) report(forOwner bool) string {
	var page strings.Builder
	if err := export.Files(s.View().Subject(forOwner, false))[0].Write(&page); err != nil {
		s.t.Fatal(err)
	}
	return page.String()
}

func names(state State) (all []string) {
	for _, run := range state.Runs {
		all = append(all, run.Name)
	}
	return all
}

const rates = quick + `"layers": [5], "runs": [{"rate": 0.001}, {"rate": 0.03}]}`

func TestARunIsNamedByWhatItWasTrainedWith(t *testing.T) {
	s := start(t, rates)
	s.do("finish")
	for _, step := range []struct{ command, name string }{
		{`{"type": "set", "run": 1, "set": {"rate": 0.003}}`, "rate 0.03"},
		{`{"type": "set", "set": {"epochs": 6}}`, "rate 0.03"},
		{"step", "rate 0.03 → 0.003"},
	} {
		s.do(step.command)
		if s.reopen(); names(s.do())[1] != step.name {
			t.Errorf("after %s they are called %q", step.command, names(s.do()))
		}
	}
}

func TestThePagesEditOfARunThatHasEndedTrainsItAgain(t *testing.T) {
	s, fresh := start(t, rates), start(t, strings.Replace(rates, "0.03", "0.003", 1))
	if state := s.do("finish", `{"type": "set", "run": 1, "suit": true, "set": {"name": "mine"}}`); state.Status != Finished {
		t.Error("a new name trains it again")
	}
	if state := s.do(`{"type": "set", "run": 1, "suit": true, "set": {"rate": 0.003}}`); state.Status != Running || state.Step != 0 {
		t.Fatalf("it is %s at step %d", state.Status, state.Step)
	}
	s.do("finish")
	if fresh.do("finish"); !slices.Equal(s.weights(), fresh.weights()) {
		t.Error("it ends otherwise than a run that had that rate from the start")
	}
}

func TestNewNoiseAfterTheEndIsATestAndAnOffer(t *testing.T) {
	s := start(t, `{"train_size": 3200, "holdout": 100, "level": 0.3, "layers": [20]}`)
	state := s.do("finish", "reset", "finish")
	if !strings.Contains(s.says("loss"), "before the restart") {
		t.Error("the old curves are not shown on the same test")
	}
	after := s.do(`{"type": "set", "set": {"level": 1, "test_level": 1}}`, "finish")
	if !strings.Contains(after.Untried, "level 1") || after.Runs[0].Trouble != "" || after.Runs[0].TestError <= state.Runs[0].TestError {
		t.Errorf("it says %q and %q", after.Untried, after.Runs[0].Trouble)
	}
	if !strings.Contains(s.says("robustness"), "At 0.3: trained here") || strings.Contains(s.says("loss"), "before the restart") {
		t.Errorf("the figures say %q and %q", s.says("robustness"), s.says("loss"))
	}
	if again := s.do("reset", "finish"); again.Untried != "" || again.Runs[0].TestError >= after.Runs[0].TestError || !strings.Contains(s.says("robustness"), "At 1:") {
		t.Errorf("training on it gives %+v", again.Runs[0])
	}
}

func TestOnlyTheRunThatHadTheNoiseIsMarkedAsTrainedOnIt(t *testing.T) {
	s := start(t, quick+`"layers": [3], "runs": [{"noise": "none"}, {"name": "denoiser"}]}`)
	if s.do("finish"); !strings.Contains(s.says("robustness"), "At 0.5: trained here: denoiser") {
		t.Errorf("it says %q", s.says("robustness"))
	}
}

func TestASettingWithNoEffectIsNotOfferedToTrainOn(t *testing.T) {
	for _, settings := range []string{`"noise": "none"`, `"labels": 100`} {
		s := start(t, `{"train_size": 320, "holdout": 100, "epochs": 1, "layers": [4], `+settings+`}`)
		if state := s.do("finish", `{"type": "set", "set": {"level": 0.9, "test_level": 0.9, "rho": 0.2}}`); state.Untried != "" {
			t.Errorf("with %s it says %q", settings, state.Untried)
		}
	}
}

func TestNoiseChangedAfterPreTrainingIsNotTakenAsLearned(t *testing.T) {
	s := start(t, `{"train_size": 320, "holdout": 100, "epochs": 1, "layers": [4], "pretrain": 1, "labels": 100, "runs": [{"level": 0.1}, {"level": 0.3}]}`)
	s.do("finish", `{"type": "set", "run": 1, "set": {"level": 0.5}}`, `{"type": "set", "set": {"epochs": 2}}`, "finish")
	s.reopen()
	const want = "Training has ended, so the networks have not learned with level 0.5."
	if state, trained := s.do(), s.View().Snapshot.Runs[1].Level; names(state)[1] != "level 0.3" || trained != 0.3 || state.Untried != want {
		t.Errorf("%q has trained with %v, and it says %q", names(state)[1], trained, state.Untried)
	}
}

func TestTheTimelinesDiagramIsThatOfItsTime(t *testing.T) {
	s := start(t, quick+`"layers": [6, 3], "hidden": "sigmoid", "pretrain": 1, "epochs": 1, "level": 0.3}`)
	s.do("finish", `{"type": "set", "set": {"epochs": 2, "noise": "none", "test_noise": "none"}}`, "finish")
	for step, want := range map[int]string{8: `\noisy = \clean + 0.3`, 18: `\tilde{h}_{1} = h_{1} + 0.3`, 28: `\code = \sigma(\part{weights}{W_{2}} h_{1}`, 99: `\noisy = \clean$`} {
		snapshot := s.View().Snapshot
		if mark, past := s.View().MarkAt(step); past {
			snapshot, _ = s.View().Recall(mark)
		}
		drawn, _ := figure.Draw(snapshot, figure.NewQuery("code"))
		diagram := drawn.Data.(figure.Diagram)
		text := strings.Join(diagram.Formulas, "$")
		if !strings.Contains(text, want) || (diagram.Arrow == "add noise") != (step < 99) || strings.Contains(text, "W_{2}") == (step == 8) || strings.Contains(text, "c_{1}") == (step == 18) {
			t.Errorf("at step %d it is %+v", step, diagram)
		}
	}
}

func TestEveryComparisonGivesRunsThatDiffer(t *testing.T) {
	const small = `{"type": "set", "suit": true, "set": {"train_size": 300, "holdout": 20, "epochs": 1}}`
	for _, kind := range []string{"denoising", "plain", "sparse", "stacked"} {
		for _, setting := range config.Declared {
			if !setting.PerRun || setting.Group == "run" || setting.Name == "labels" || testing.Short() {
				continue
			}
			s := start(t, `{"dataset": "fashion"}`)
			last := len(s.do(`{"type": "preset", "kind": "`+kind+`"}`).Runs) - 1
			state := s.do(fmt.Sprintf(`{"type": "compare", "run": %d, "setting": %q}`, last, setting.Name), small, "finish")
			scores := map[measure.Reading]bool{}
			for _, run := range state.Runs {
				scores[run.TrainLoss] = true
			}
			if !slices.Contains(state.Compared, setting.Name) || len(scores) < len(state.Runs) {
				t.Errorf("%s, by %s: %q differ in %v, and end with %v", kind, setting.Name, names(state), state.Compared, scores)
			}
		}
	}
}

func TestRemovingARunLeavesTheOthersAsTheyAre(t *testing.T) {
	s := start(t, quick+`"runs": [{"layers": [2]}, {"layers": [3], "pretrain": 2}, {"layers": [4]}]}`)
	s.do("step", `{"type": "set", "run": 2, "set": {"rate": 0.01}}`, "step", "step")
	before := s.weights()
	state := s.do(`{"type": "remove", "run": 0}`)
	if s.reopen(); state.Step != 3 || !slices.Equal(s.weights(), before[1:]) || state.Runs[0].Settings.Colour != 2 || state.Runs[1].Settings.Colour != 3 {
		t.Fatalf("it leaves %+v", state)
	}
	if then, err := s.View().Recall(Mark{Step: 1}); err != nil || len(then.Runs) != 2 || then.Step != 1 {
		t.Errorf("the timeline gives %v", err)
	}
	state = s.do("finish", `{"type": "remove", "run": 0}`, `{"type": "set", "set": {"epochs": 6}}`, "finish")
	link, _ := json.Marshal(state.Experiment)
	again := start(t, string(link))
	if again.do("finish"); !slices.Equal(again.weights(), s.weights()) {
		t.Errorf("%s does not repeat it", link)
	}
	if state = s.do(`{"type": "add", "setting": "layers"}`); state.Runs[0].Settings.Colour != 3 || state.Runs[1].Settings.Colour != 1 {
		t.Errorf("a new run gives %+v", state.Runs)
	}
	if s.do("undo", "undo", "undo"); !slices.Equal(s.weights(), before) {
		t.Error("undo does not bring the run back")
	}
}

func TestARunThatBlewUpSaysSoAndStartsAgainAtARateThatWorks(t *testing.T) {
	for _, way := range []string{"remedy", "reset"} {
		s := start(t, `{"train_size": 6400, "holdout": 200, "epochs": 2, "runs": [{"layers": [8]}, {"layers": [32]}]}`)
		s.do("finish", `{"type": "set", "set": {"rate": 3, "epochs": 3}}`, "finish")
		if way == "remedy" {
			s.do(`{"type": "set", "set": {"rate": 0.002, "epochs": 4}}`, "finish")
		}
		if run := s.do().Runs[1]; !strings.Contains(run.Trouble, "blew up") || run.Remedy != "Start again with rate 0.002" || !strings.Contains(s.says("loss"), "blew up") {
			t.Fatalf("it says %q, and its curve %q", run.Trouble, s.says("loss"))
		}
		if run := s.do(way, "finish").Runs[1]; run.Trouble != "" || run.TestError > 30 || run.Settings.Rate != 0.002 {
			t.Errorf("after %s it is %+v", way, run)
		}
	}
}

func TestARaisedRateIsTakenBackForEveryRunWhateverItDidToThem(t *testing.T) {
	for _, way := range []string{"reset", `{"type": "remedy", "runs": [2]}`} {
		for _, rate := range []string{"0.3", "3"} {
			s := start(t, `{"train_size": 6400, "holdout": 200, "epochs": 2, "runs": [{"layers": [2]}, {"layers": [8], "hidden": "tanh"}, {"layers": [32]}]}`)
			state := s.do("finish", `{"type": "set", "set": {"rate": `+rate+`, "epochs": 4}}`, "finish", way)
			if slices.Contains(state.Compared, "rate") || state.Runs[0].Settings.Rate != 0.002 {
				t.Errorf("after rate %s and %s, %q start at %v", rate, way, names(state), state.Runs[0].Settings.Rate)
			}
		}
	}
}

var course = "# Course\n## One\n~~~experiment\n" + quick + `"layers": [3]}` + "\n~~~\n## Two\n~~~view\n{\"show\": [\"filters\"]}\n~~~\n" + func() (more string) {
	for units := 4; units < 12; units++ {
		more += fmt.Sprintf("## More\n~~~experiment\n%s\"layers\": [%d]}\n~~~\n~~~view\n{\"show\": [\"loss\"]}\n~~~\n", quick, units)
	}
	return more
}()

const openCourse = `{"type": "lesson", "name": "course"}`

func goTo(step int) string { return fmt.Sprintf(`{"type": "goto", "step": %d}`, step) }

func TestEachStepOfALessonStaysAsItWasTrained(t *testing.T) {
	s := start(t, quick+`"layers": [3]}`)
	if state := s.do("finish", openCourse); state.Step != 0 || !state.Lesson.InMenu {
		t.Fatal("the lesson opens with its answer on the screen")
	}
	s.do("finish", `{"type": "set", "set": {"level": 0.1, "epochs": 6}}`, "finish")
	trained := s.weights()
	if s.do(goTo(1)); !slices.Equal(s.weights(), trained) {
		t.Error("a live change sends the next step back to the start")
	}
	for step := 2; step < 10; step++ {
		s.do(goTo(step), "finish")
	}
	s.reopen()
	if state := s.do(goTo(1)); state.Status != Finished || !slices.Equal(s.weights(), trained) {
		t.Errorf("going back finds it %s at step %d", state.Status, state.Step)
	}
	if state := s.do(goTo(1)); state.Step != 0 || state.Lesson.Altered {
		t.Error("the step's own settings are not put back")
	}
	if state := s.do(goTo(5)); state.Status != Finished || state.Runs[0].Widths[0] != 7 {
		t.Errorf("going on again finds it %s", state.Status)
	}
}

func TestALessonStartsAfreshAndItsReportHasEveryStep(t *testing.T) {
	s := start(t, `{"dataset": "spiral"}`)
	s.do(openCourse, `{"type": "answer", "answer": {"prediction": "my guess", "stage": 1}}`, "finish", `{"type": "answer", "answer": {"stage": 2}}`)
	for _, late := range []string{`{"prediction": "the answer"}`, `{"stage": 0}`} {
		if err := s.try(`{"type": "answer", "answer": ` + late + `}`); err == nil {
			t.Errorf("%s is taken after the reason has shown", late)
		}
	}
	s.do(goTo(1), goTo(2), "finish")
	s.reopen(Thin)
	steps, _, _ := strings.Cut(s.report(true), "<h2>Figures")
	for _, want := range []string{"my guess", "<b>Reconstructions.", "<b>Filters.", "<b>Error.", "code 3", "code 4"} {
		if !strings.Contains(steps, want) || strings.Count(steps, "<img") != 3 {
			t.Errorf("the report's steps lack %q, or have %d pictures", want, strings.Count(steps, "<img"))
		}
	}
	if text, _ := json.Marshal(s.do().Public()); strings.Contains(s.report(false)+string(text), "my guess") {
		t.Error("others can read the prediction")
	}
	if state := s.do(`{"type": "lesson", "afresh": true}`, goTo(2)); state.Step != 0 || state.Lesson.Answers[0] != (Answer{}) || !strings.Contains(s.report(true), "my guess") {
		t.Errorf("afresh, it is %+v, or the first answers are lost", state.Lesson)
	}
	s.do(`{"type": "answer", "answer": {"prediction": "knowing better"}}`)
	if latest, earlier, _ := strings.Cut(s.report(true), "Course (an earlier try)"); !strings.Contains(latest, "knowing better") || !strings.Contains(earlier, "my guess") {
		t.Error("the report does not say which try came first")
	}
	markdown, _ := json.Marshal(course + "\nMine.")
	if s.do(`{"type": "lesson", "name": "course.md", "markdown": ` + string(markdown) + `}`).Lesson.InMenu {
		t.Error("a file is taken for the menu's lesson of its name")
	}
}

func TestThinningKeepsSettingsCurvesAndPresentWeightsAndSaysSo(t *testing.T) {
	s := start(t, rates)
	s.do("finish")
	first := s.weights()
	s.do(`{"type": "set", "set": {"layers": [7]}}`, "finish")
	second, curve := s.weights(), len(s.View().Snapshot.Runs[0].Curve)
	s.reopen(Thin)
	if state := s.do(); !slices.Equal(s.weights(), second) || len(s.View().Snapshot.Runs[0].Curve) != curve || len(state.Timeline) != 1 || state.Thinned == "" || len(s.desk.parts) > 4 {
		t.Errorf("it keeps %d parts, and says %q", len(s.desk.parts), state.Thinned)
	}
	if state := s.do("undo"); state.Step != 0 || !strings.Contains(state.Thinned, "again") || len(s.View().Snapshot.Ghosts[1]) != curve {
		t.Errorf("undo finds step %d, and says %q", state.Step, state.Thinned)
	}
	if state := s.do("finish"); !slices.Equal(s.weights(), first) || state.Thinned != "" {
		t.Errorf("it does not train the same weights again, or still says %q", state.Thinned)
	}
}

func TestAThinnedAttemptsGreyCurvesAreOfItsOwnTest(t *testing.T) {
	s := start(t, rates)
	s.do("finish")
	want := s.View().Snapshot.Runs[0].Curve
	s.do(`{"type": "set", "set": {"test_level": 1, "epochs": 8}}`, "finish", "reset")
	s.reopen(Thin)
	s.do("undo", "step")
	s.reopen()
	if grey := s.View().Snapshot.Ghosts[1]; len(grey) != len(want) || grey[len(grey)-1].Test.Error != want[len(want)-1].Test.Error {
		t.Errorf("they have %d points, want %d", len(grey), len(want))
	}
}

func TestWeightsOpenedAtStepZeroAreKept(t *testing.T) {
	from, s := start(t, quick+`"layers": [3]}`), start(t, `{"dataset": "spiral"}`)
	*from.View().Snapshot.Runs[0].Whole.Tensors()[0].At(0, 0) = 7 // as another program might
	var file bytes.Buffer
	files := export.Files(from.View().Subject(true, false))
	_ = files[slices.IndexFunc(files, func(f export.File) bool { return f.Name == "run-0.safetensors" })].Write(&file)
	weights, err := export.ReadWeights(file.Bytes(), nil)
	if err == nil {
		_, err = s.OpenWeights(weights)
	}
	if s.reopen(); err != nil || !slices.Equal(s.weights(), from.weights()) {
		t.Fatalf("they do not come back (%v)", err)
	}
	s.do("reset")
	if s.reopen(Thin); s.do("undo").Step != 0 || !slices.Equal(s.weights(), from.weights()) {
		t.Error("they cannot be undone to")
	}
}

func TestACheckpointThatIsNotSavedAtOnceKeepsItsOwnWeights(t *testing.T) {
	s := start(t, rates)
	s.do("step")
	s.Record(true)
	s.do("step", "step")
	want := s.weights()
	s.Record(false)
	if err := s.revive(s.Present); err != nil || !slices.Equal(s.weights(), want) {
		t.Errorf("it comes back with other weights (%v)", err)
	}
}
