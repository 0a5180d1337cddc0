package config

import "maps"

// Plan is all that happens to one run's settings, for a program that trains the runs one by one.
type Plan struct {
	First, Last Settings
	Changes     []Change // one at most for a step, which is the run's own: it rests while longer runs go on
}

// Plans follows every run to the end of the experiment. It leaves out changes that come after that.
func (e Experiment) Plans() []Plan {
	runs := e.SettingsAt(0)
	plans, taken := make([]Plan, len(runs)), make([]int, len(runs))
	for i, s := range runs {
		plans[i] = Plan{First: s, Last: s}
	}
	now := 0
	for _, change := range e.Changes[e.ChangesBy(0):] {
		reached := now
		for i, s := range runs {
			steps := max(0, min(change.Step-now, s.TotalSteps()-taken[i]))
			taken[i], reached = taken[i]+steps, max(reached, now+steps)
		}
		now = reached
		if now < change.Step {
			break
		}
		change.apply(runs)
		for i, s := range runs {
			plans[i].changeTo(s, taken[i])
		}
	}
	return plans
}

func (p *Plan) changeTo(s Settings, step int) {
	set := p.Last.Differences(s)
	if last := len(p.Changes) - 1; last >= 0 && p.Changes[last].Step == step {
		maps.Copy(p.Changes[last].Set, set)
	} else if len(set) > 0 {
		p.Changes = append(p.Changes, Change{Step: step, Set: set})
	}
	p.Last = s
}
