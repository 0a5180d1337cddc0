package experiment

import "maps"

// Itinerary is all that happens to one run's settings, for a program that trains the runs one by one.
type Itinerary struct {
	First, Last Settings
	Changes     []Change // one at most for a step, which is the run's own: it rests while longer runs go on
}

// Itineraries follows every run to the end of the experiment. It leaves out changes that come after that.
func (e Experiment) Itineraries() []Itinerary {
	runs := e.SettingsAt(0)
	itineraries, taken := make([]Itinerary, len(runs)), make([]int, len(runs))
	for i, s := range runs {
		itineraries[i] = Itinerary{First: s, Last: s}
	}
	now := 0
	for _, change := range e.Changes[e.changesBy(0):] {
		reached := now
		for i, s := range runs {
			steps := max(0, min(change.Step-now, s.TotalEpochs()*s.stepsPerEpoch()-taken[i]))
			taken[i], reached = taken[i]+steps, max(reached, now+steps)
		}
		now = reached
		if now < change.Step {
			break
		}
		change.apply(runs)
		for i, s := range runs {
			itineraries[i].changeTo(s, taken[i])
		}
	}
	return itineraries
}

func (it *Itinerary) changeTo(s Settings, step int) {
	set := it.Last.differences(s)
	if last := len(it.Changes) - 1; last >= 0 && it.Changes[last].Step == step {
		maps.Copy(it.Changes[last].Set, set)
	} else if len(set) > 0 {
		it.Changes = append(it.Changes, Change{Step: step, Set: set})
	}
	it.Last = s
}

// Value returns the setting of a declared name.
func (s Settings) Value(name string) any { return s.get(name) }
