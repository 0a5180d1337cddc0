package experiment

import "math"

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
}

// Reports scores some of the snapshot's runs, which took the given time to train.
func (s *Snapshot) Reports(runs []Run, seconds float64) (reports []Report) {
	test, train := s.Measure(runs, s.Data.TestSet, s.TestNoise()), s.Measure(runs, s.Data.TrainSet, s.TestNoise())
	clean := test
	if s.TestNoise() != Clean {
		clean = s.Measure(runs, s.Data.TestSet, Clean)
	}
	for i, run := range runs {
		reports = append(reports, Report{
			Run: run.Index, Name: run.Name, Epoch: int(math.Ceil(run.Epoch(run.Step))), Phase: run.Phase.Name, Images: s.Images, Seconds: seconds,
			TrainLoss: Reading(run.EpochCost), TrainError: Reading(train[i].Error), TestError: Reading(test[i].Error),
			CleanError: Reading(clean[i].Error), PSNR: Reading(s.PSNR(test[i].Error)), MeanActivation: Reading(clean[i].MeanActivation),
			LabelError: Reading(clean[i].LabelError), DeadUnits: clean[i].Dead,
		})
	}
	return reports
}

// BaselineReport is how a classical method does on the whole test set.
type BaselineReport struct {
	Baseline   string  `json:"baseline"`
	Clipped    bool    `json:"clipped"` // to [0, 1]
	TestError  Reading `json:"test_error,omitzero"`
	CleanError Reading `json:"clean_error,omitzero"`
	PSNR       Reading `json:"psnr,omitzero"`
}

// BaselineReports scores the classical methods on the same noise as the runs.
func (s *Snapshot) BaselineReports() (reports []BaselineReport) {
	for _, method := range s.Baselines(s.Runs) {
		noisy, clean := s.Error(method, s.Data.TestSet, s.TestNoise()), s.Error(method, s.Data.TestSet, Clean)
		reports = append(reports, BaselineReport{method.Name, method.key.clipped, Reading(noisy), Reading(clean), Reading(s.PSNR(noisy))})
	}
	return reports
}
