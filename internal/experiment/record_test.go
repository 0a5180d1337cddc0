package experiment

import (
	"fmt"
	"reflect"
	"testing"
)

const everyKind = small + `"schedule": "cosine", "changes": [{"step": 3, "set": {"level": 0.2, "test_level": 0.1}},
	{"step": 6, "run": 2, "set": {"rate": 1000}}], "runs": [
	{"layers": [2]}, {"layers": [60], "tied": false, "decay": 0.01}, {"output": "linear", "optimizer": "sgd"},
	{"layers": [20, 5], "pretrain": 1, "hidden": "sigmoid", "beta": 1, "labels": 70}]}`

func TestATrainingResumedAfterEveryStepEndsTheSame(t *testing.T) {
	e := parse(t, everyKind)
	plain, resumed := Start(e), Start(e)
	for !plain.Done() {
		var err error
		if resumed, err = Resume(e, resumed.Record()); err != nil {
			t.Fatal(err)
		}
		for _, training := range []*Training{plain, resumed} {
			training.Step()
			training.Observe()
		}
	}
	want, got := plain.Record(), resumed.Record()
	if want.Runs[2].DivergedAt == 0 || want.Runs[2].Step == 0 {
		t.Error("no run goes back to good weights that it had trained")
	}
	for i, run := range want.Runs {
		if !reflect.DeepEqual(got.Runs[i].Weights, run.Weights) || fmt.Sprint(got.Runs[i].Curve) != fmt.Sprint(run.Curve) || !resumed.Done() {
			t.Errorf("run %d ends with other weights or another curve", i)
		}
	}
}

func TestASnapshotsRecordGivesTheSameNextStep(t *testing.T) {
	e := parse(t, everyKind)
	for training := Start(e); !training.Done(); training.Step() {
		training.Observe()
		snapshot := training.Snapshot()
		again, err := snapshot.Record().Snapshot(e)
		if err != nil {
			t.Fatal(err)
		}
		for i, run := range snapshot.Runs {
			if run.DivergedAt == 0 && !reflect.DeepEqual(again.NextStep(again.Runs[i]).After, snapshot.NextStep(run).After) {
				t.Fatalf("run %d takes another step from step %d", i, snapshot.Step)
			}
		}
	}
}

func TestARecordOfAnotherExperimentIsRefused(t *testing.T) {
	record := Start(parse(t, small+`"layers": [3]}`)).Record()
	for _, other := range []string{`"layers": [4]}`, `"runs": [{"layers": [3]}, {}]}`} {
		if _, err := Resume(parse(t, small+other), record); err == nil {
			t.Errorf("it resumes as %s", other)
		}
	}
}
