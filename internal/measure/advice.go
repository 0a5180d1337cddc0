package measure

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/plural"
	"autoencoder-playground/internal/train"
)

// Advice is what has gone wrong with a run, and what to do about it.
type Advice struct {
	Problem  string
	Remedy   string        // in words, as a command
	Set      config.Values // to start again with; nil if no setting helps
	BlewUpAt int           // the step, from 1, if the learning rate wrecked the weights
}

func (a Advice) String() string {
	if a.Problem == "" {
		return ""
	}
	return a.Problem + " " + a.Remedy + "."
}

func startAgain(problem string, set config.Values) Advice {
	return Advice{Problem: problem, Remedy: "Start again with " + config.Describe(set), Set: set}
}

// diagnosis judges a run by how it does on what it trains on, so that another test is never taken for a fault.
type diagnosis struct {
	Scorer
	train.Run
	last  train.Point
	guess float64 // the mean image's error
}

// Advise returns no advice for a run that is well, or that has not had the time to show.
func (s Scorer) Advise(run train.Run) Advice {
	d := diagnosis{s, run, run.Curve[len(run.Curve)-1], s.Error(s.MeanImage(), s.Data.TrainProbe, config.Clean)}
	if run.DivergedAt > 0 {
		problem := "Diverged at step %d: each step overshot further, until the loss blew up. These are its last good weights, from step %d."
		return d.blewUp(fmt.Sprintf(problem, run.DivergedAt, run.Step), run.DivergedAt)
	}
	taken, own := run.Step-run.Phase.Start*run.StepsPerEpoch(), d.last.Own()
	if at := d.wreckedAt(); at > 0 && (run.Stopped || run.Step-at >= 100) {
		return d.blewUp(fmt.Sprintf("It blew up at about step %d: steps that large threw the weights far off, and smaller ones may never bring them back.", at), at)
	}
	if taken < 300 && !run.Stopped || run.Step == 0 {
		return Advice{}
	}
	// Points and labels need few of their units, and a few images use few. Top-k keeps most at 0 by design.
	needsAll := !s.Source().Points && run.Model.Decodes() && s.Data.Train.Count >= 100 && run.TopK == 0
	needsAll = needsAll && (!run.Skips || d.tooFast())                    // most of the image goes around that code
	hadTime := taken >= min(3000, run.Phase.Epochs*run.StepsPerEpoch()/3) // a strong penalty holds the code back at first
	switch {
	case d.overfits():
		return d.overfitted()
	case own.Spread < 0.02*d.guess && hadTime:
		return d.stuck("Every output is nearly the mean image, so the code carries nothing.")
	case d.onlyCopies() && hadTime:
		return d.stuck("Its outputs are no better than its inputs: the skips carry the noise through, and the layers take none away.")
	case 4*own.Dead >= run.Model.CodeUnits() && needsAll:
		return d.died(own.Dead)
	}
	return Advice{}
}

// wreckedAt finds where a run became clearly worse than it was untrained, or returns 0 if it is not.
func (d diagnosis) wreckedAt() (step int) {
	wrecked := func(p train.Point) bool {
		if d.Model.Decodes() {
			return p.Own().Error > 1.5*max(d.guess, d.Curve[0].Own().Error) && (d.tooFast() || !d.noiseChanged())
		}
		chance := 1 - 1/float64(len(d.Scorer.Source().Classes))
		return p.Own().LabelError > 0.9*chance && d.tooFast()
	}
	for _, p := range slices.Backward(d.Curve) {
		if !wrecked(p) {
			break
		}
		step = max(1, p.Step)
	}
	return step
}

// noiseChanged is true where a larger error may only come of a harder task.
func (d diagnosis) noiseChanged() bool {
	return len(d.Experiment.Values(d.Index, "noise", d.LastLearned))+len(d.Experiment.Values(d.Index, "level", d.LastLearned)) > 2
}

func (d diagnosis) highestRate() (highest float64) {
	for _, rate := range d.Experiment.Values(d.Index, "rate", d.LastLearned) {
		highest = max(highest, rate.(float64))
	}
	return highest
}

func (d diagnosis) tooFast() bool { return d.highestRate() > 5*d.Rule().UsualRate }

// safeRate is the one that the run began with, if it was raised from there, and else a much lower one.
func (d diagnosis) safeRate() config.Values {
	first, usual := d.Experiment.SettingsAt(0)[d.Index].Rate, d.Rule().UsualRate
	if d.Rule() == ae.SGD && d.Output == "linear" { // nothing bounds the error, and so the gradient
		usual /= 100
	}
	if first < d.highestRate() && first <= 5*usual {
		return config.Values{"rate": first}
	}
	return config.Values{"rate": max(1e-9, min(usual, tenth(d.highestRate())))}
}

// tenth keeps a round number round.
func tenth(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value/10, 'g', 6, 64), 64)
	return value
}

func (d diagnosis) blewUp(problem string, step int) Advice {
	set := d.safeRate()
	if d.Rule() == ae.SGD && d.Decay*d.highestRate() > 1 { // decay alone overshoots
		maps.Copy(set, d.weakerPenalties())
	}
	advice := startAgain(problem, set)
	advice.BlewUpAt = step
	return advice
}

// overfits is true only where that leaves the run of little use. A gap alone is something to study.
// overfits has no say where some classes are left out, since their error is meant to be high.
func (d diagnosis) overfits() bool {
	unseen := d.Error(d.MeanImage(), d.Data.TestProbe, config.Clean)
	learned := d.last.Own().Error < 0.5*d.guess && d.last.Train.Error < 0.5*d.last.Test.Error
	return learned && d.Classes == nil && (d.last.Test.Error > 0.5*unseen || d.TrainSize < 50)
}

func (d diagnosis) overfitted() Advice {
	problem := fmt.Sprintf("It is learning its %s by heart, and has %.0f times their error on others. More epochs will not help.",
		plural.Of(d.TrainSize, "training image"), d.last.Test.Error/max(1e-9, d.last.Train.Error))
	if all := d.Available(); all >= 4*d.TrainSize {
		steps := d.Epochs * d.StepsPerEpoch()
		set := config.Values{"train_size": nil, "epochs": max(1, steps*d.Batch/all)}
		return Advice{Problem: problem, Remedy: "Start again with all the training images", Set: set}
	}
	return Advice{Problem: problem, Remedy: "Bring many more images, or one large photograph to cut into patches"}
}

// weakerPenalties is empty if the run has none.
func (d diagnosis) weakerPenalties() config.Values {
	weaker := config.Values{}
	for name, mild := range map[string]float64{"decay": 0.001, "beta": 1, "l1": 0.03} {
		if weight := d.Value(name).(float64); weight > 0 {
			weaker[name] = min(mild, tenth(weight))
		}
	}
	if d.Beta > 0 && d.Rho < 0.05 {
		weaker["rho"] = 0.1
	}
	return weaker
}

// onlyCopies is true of a run with skips that is as it began, though there is noise to remove.
func (d diagnosis) onlyCopies() bool {
	if !d.Skips || d.Target != "clean" || d.Corruption().Level < 0.03 || d.noiseChanged() {
		return false
	}
	return d.last.Own().Error > 0.95*d.Error(d.NoisyInput(), d.Data.TrainProbe, d.Corruption())
}

// stuck looks for what keeps a run from learning.
func (d diagnosis) stuck(problem string) Advice {
	noise, set := d.Corruption(), d.weakerPenalties()
	if d.tooFast() {
		maps.Copy(set, d.safeRate())
	} else if d.Rate < d.Rule().UsualRate/5 {
		set["rate"] = d.Rule().UsualRate
	}
	if noise.Level > 0.9 && !noise.Additive || noise.Level*noise.Level > 30*d.guess/float64(len(d.Data.Mean)) && noise.Additive {
		set["level"] = d.Experiment.Preset("denoising").Experiment.SettingsAt(0)[0].Level
		if noise == d.Scorer.TestNoise() {
			set["test_level"] = set["level"]
		}
	}
	if steps := d.Epochs * d.StepsPerEpoch(); len(set) == 0 || steps < 300 {
		set["epochs"] = min(config.MaxEpochs, max(4*d.Epochs, 1000/d.StepsPerEpoch()))
	}
	return startAgain(problem, set)
}

func (d diagnosis) died(dead int) Advice {
	problem := fmt.Sprintf("%d of its %d code units died: a unit that is 0 for every image no longer learns.", dead, d.Model.CodeUnits())
	if len(d.Layers) == 0 {
		problem = fmt.Sprintf("%d of its code's %d maps died: one that is 0 for every image no longer learns.", dead, d.Model.CodeUnits())
	}
	switch {
	case d.tooFast():
		return startAgain(problem, d.safeRate())
	case d.L1 > 0:
		return startAgain(problem, d.weakerPenalties())
	}
	advice := startAgain(problem, config.Values{"code": "silu"})
	if d.Code == d.Hidden {
		advice.Set["hidden"] = "silu"
	}
	advice.Remedy = "Start again with SiLU units, which are never quite off"
	return advice
}

// Untried says which of the present settings the runs have yet to learn from, if they have all stopped.
func (s Scorer) Untried() string {
	after := config.Values{}
	for _, run := range s.Runs {
		if !run.Stopped {
			return ""
		} else if run.DivergedAt == 0 && run.Step > 0 {
			maps.Copy(after, run.Untried(run.Next))
		}
	}
	if len(after) == 0 {
		return ""
	}
	tested := ""
	isTested := func(r train.Run) bool { return r.Model.Decodes() && r.Next.Corruption() == s.TestNoise() }
	if cmp.Or(after["noise"], after["level"]) != nil && slices.ContainsFunc(s.Runs, isTested) {
		tested = " The figures only test them on it."
	}
	return fmt.Sprintf("Training has ended, so the networks have not learned with %s.%s", config.Describe(after), tested)
}
