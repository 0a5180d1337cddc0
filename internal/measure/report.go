package measure

import (
	"encoding/json"
	"math"

	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/train"
)

// Reading is a measured number. Where it is not finite it has no meaning, and JSON leaves it out.
type Reading float64

// IsZero tells the omitzero option what to leave out.
func (f Reading) IsZero() bool { return !train.Finite(float64(f)) }

// MarshalJSON keeps the digits that float32 arithmetic supports.
func (f Reading) MarshalJSON() ([]byte, error) { return json.Marshal(float32(f)) }

// Report is how a run stands at the end of an epoch, on the whole test set.
type Report struct {
	Run            int     `json:"run"`
	Name           string  `json:"name"`
	Epoch          int     `json:"epoch"`
	Phase          string  `json:"phase"`
	Images         int     `json:"images"`
	Seconds        float64 `json:"seconds"`
	TrainLoss      Reading `json:"train_loss,omitzero"`
	TrainError     Reading `json:"train_error,omitzero"`
	TestError      Reading `json:"test_error,omitzero"`
	CleanError     Reading `json:"clean_error,omitzero"`
	PSNR           Reading `json:"psnr,omitzero"`
	MeanActivation Reading `json:"mean_activation,omitzero"`
	LabelError     Reading `json:"label_error,omitzero"`
	DeadUnits      int     `json:"dead_units"`
	TestCost       Reading `json:"test_cost,omitzero"`
	AUC            Reading `json:"auc,omitzero"`
}

// Reports scores some of the snapshot's runs, which took the given time to train.
func (s Scorer) Reports(runs []train.Run, seconds float64) (reports []Report) {
	test, training := s.Measure(runs, s.Data.TestSet, s.TestNoise()), s.Measure(runs, s.Data.TrainSet, s.TestNoise())
	clean := test
	if s.TestNoise() != config.Clean {
		clean = s.Measure(runs, s.Data.TestSet, config.Clean)
	}
	for i, run := range runs {
		reports = append(reports, Report{
			Run: run.Index, Name: run.Name, Epoch: int(math.Ceil(run.Epoch(run.Step))), Phase: run.Phase.Name, Images: s.Images, Seconds: seconds,
			TrainLoss: Reading(run.EpochCost), TrainError: Reading(training[i].Error), TestError: Reading(test[i].Error),
			CleanError: Reading(clean[i].Error), PSNR: Reading(s.PSNR(test[i].Error)), MeanActivation: Reading(clean[i].MeanActivation),
			LabelError: Reading(clean[i].LabelError), DeadUnits: clean[i].Dead, TestCost: Reading(math.NaN()), AUC: Reading(math.NaN()),
		})
		if run.Variational > 0 {
			reports[i].TestCost = Reading(s.Cost(run, s.Data.TestSet).Total)
		}
		if run.Classes != nil {
			reports[i].AUC = Reading(s.Anomalies(run, s.Data.TestSet).AUC)
		}
	}
	return reports
}

// BaselineReport is how a classical method does on the whole test set.
type BaselineReport struct {
	Baseline   string  `json:"baseline"`
	Tuning     string  `json:"tuning,omitempty"` // what was chosen for the test noise
	Clipped    bool    `json:"clipped"`          // to [0, 1]
	TestError  Reading `json:"test_error,omitzero"`
	CleanError Reading `json:"clean_error,omitzero"`
	PSNR       Reading `json:"psnr,omitzero"`
}

// BaselineReports scores the classical methods on the same noise as the runs.
func (s Scorer) BaselineReports() (reports []BaselineReport) {
	methods := s.Baselines(s.Runs, s.TestNoise())
	if s.Clips(s.TestNoise()) {
		methods = append(methods, s.ClippedInput())
	}
	for _, method := range methods {
		noisy, clean := s.Error(method, s.Data.TestSet, s.TestNoise()), s.Error(method, s.Data.TestSet, config.Clean)
		reports = append(reports, BaselineReport{method.Name, method.Tuning, method.Clipped, Reading(noisy), Reading(clean), Reading(s.PSNR(noisy))})
	}
	return reports
}
