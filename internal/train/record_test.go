package train_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/tensors"
	"autoencoder-playground/internal/train"
	"autoencoder-playground/internal/train/traintest"
)

const everyKind = small + `"repeats": 2, "schedule": "cosine", "changes": [{"step": 3, "set": {"level": 0.2, "test_level": 0.1}},
	{"step": 6, "run": 2, "set": {"rate": 1000}}], "runs": [
	{"layers": [12], "topk": 2, "l1": 0.1}, {"layers": [60], "tied": false, "decay": 0.01}, {"output": "linear", "optimizer": "sgd"},
	{"layers": [20, 5], "pretrain": 1, "hidden": "sigmoid", "beta": 1, "labels": 70},
	{"layers": [9, 3], "tied": false, "told": true, "vary": true, "variational": 0.5}]}`

func encoded(file tensors.File) []byte {
	var out bytes.Buffer
	_ = file.Write(&out)
	return out.Bytes()
}

func asJSON(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

func resume(e config.Experiment, from *train.Training) (*train.Training, error) {
	var curves train.Curves
	_ = json.Unmarshal(asJSON(from.Curves()), &curves)
	return train.Resume(e, from.Snapshot().Data, encoded(from.Checkpoint()), curves)
}

func TestATrainingResumedAfterEveryStepEndsTheSame(t *testing.T) {
	e := parse(t, everyKind)
	plain, resumed := traintest.Start(e), traintest.Start(e)
	for !plain.Done() {
		var err error
		if resumed, err = resume(e, resumed); err != nil {
			t.Fatal(err)
		}
		for _, training := range []*train.Training{plain, resumed} {
			training.Step()
			training.Observe()
		}
	}
	want, got := plain.Snapshot(), resumed.Snapshot()
	if want.Runs[2].DivergedAt == 0 || want.Runs[2].Step == 0 {
		t.Error("no run goes back to good weights that it had trained")
	}
	for i, run := range want.Runs {
		again := got.Runs[i]
		if !bytes.Equal(asJSON(again.Seeds), asJSON(run.Seeds)) {
			t.Errorf("run %d ends otherwise on a further seed", i)
		}
		if traintest.Weights(again.Whole) != traintest.Weights(run.Whole) || !bytes.Equal(asJSON(again.Curve), asJSON(run.Curve)) || again.Name != run.Name || !resumed.Done() {
			t.Errorf("run %d ends with other weights, another curve or another name", i)
		}
	}
}

func TestASnapshotsFileGivesTheSameCurveAndNextStep(t *testing.T) {
	var snapshots []*train.Snapshot
	for training := traintest.Start(parse(t, everyKind)); !training.Done(); training.Step() {
		training.Observe()
		snapshots = append(snapshots, training.Snapshot())
	}
	for _, then := range snapshots {
		again, err := snapshots[len(snapshots)-1].Earlier(encoded(then.File()))
		if err != nil {
			t.Fatal(err)
		}
		for i, run := range then.Runs {
			if i != 2 && !reflect.DeepEqual(again.NextStep(again.Runs[i]).After, then.NextStep(run).After) {
				t.Fatalf("run %d takes another step from step %d", i, then.Step)
			}
			if i != 2 && !bytes.Equal(asJSON(again.Runs[i].Curve), asJSON(run.Curve)) || !reflect.DeepEqual(again.Runs[i].Settings, run.Settings) {
				t.Fatalf("at step %d, run %d has another curve or other settings", then.Step, i)
			}
		}
	}
}

func TestRandomConvolutionalRunsAreTheSameInCompanyResumedAndRecalled(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 25 {
		find, run, other := traintest.RandomImages(random), traintest.RandomRun(random), traintest.RandomRun(random)
		const common = `{"dataset": "random", "batch": 3, "epochs": 2, "runs": [{`
		alone := finish(traintest.Parse(t, find, common+run+`}]}`)).Runs[0]
		e := traintest.Parse(t, find, common+other+`}, {`+run+`}]}`)
		training := traintest.Start(e)
		for !training.Done() {
			training.Settle()
			then := training.Snapshot()
			training.Step()
			recalled, err := then.Earlier(encoded(then.File()))
			if err == nil {
				training, err = resume(e, training)
			}
			if err != nil {
				t.Fatalf("%s: %v", run, err)
			}
			if !reflect.DeepEqual(recalled.NextStep(recalled.Runs[1]).After, then.NextStep(then.Runs[1]).After) {
				t.Fatalf("%s takes another step %d from the timeline", run, then.Step)
			}
		}
		if traintest.Weights(training.Snapshot().Runs[1].Whole) != traintest.Weights(alone.Whole) || alone.DivergedAt > 0 {
			t.Errorf("%s diverges, or ends with other weights beside %s", run, other)
		}
	}
}

func TestARecordOfAnotherExperimentIsRefused(t *testing.T) {
	training := traintest.Start(parse(t, small+`"layers": [3]}`))
	for _, other := range []string{`"layers": [4]}`, `"runs": [{"layers": [3]}, {}]}`} {
		if _, err := resume(parse(t, small+other), training); err == nil {
			t.Errorf("it resumes as %s", other)
		}
	}
}
