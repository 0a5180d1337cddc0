package session

import (
	"fmt"
	"math"
	"strings"
	"time"

	"autoencoder-playground/internal/errs"
)

// Pace is how fast a session trains.
type Pace struct {
	Name              string  `json:"name"`
	Help              string  `json:"help"`
	speed, heavySpeed float64 // the second is for heavy experiments
}

// Paces lists the paces. Sessions start with the first.
var Paces = []Pace{
	{"watchable", "Starts slowly, where the most changes, and takes about 15 seconds. A heavy network is hardly held back.", 1, 4},
	{"slow", "The same, over about a minute.", 0.25, 0.25},
	{"full", "As fast as the computer goes.", math.Inf(1), math.Inf(1)},
}

// An experiment of so much work takes several seconds on any computer, and can be watched as it is.
const heavyWork = 1e11

// Tick is how long a paced session waits for more steps, which is as long as a frame lasts.
const Tick = 58 * time.Millisecond

// pacer earns steps as time passes, and spends them.
type pacer struct {
	Pace
	heavy  bool
	credit float64
	since  time.Time
}

// stepsPerSecond grows with the steps taken, as the changes that they make shrink, and levels off at a
// share of the whole. So any experiment takes about as long, if the computer keeps up.
func (p *pacer) stepsPerSecond(taken, all int) float64 {
	const first, topShare, usualSteps = 16, 0.11, 5000
	growth := 0.5 * max(1, math.Sqrt(float64(all)/usualSteps)) // a long experiment has no time to linger
	return p.factor() * max(first, min(first+growth*float64(taken), topShare*float64(all)))
}

func (p *pacer) resume() { p.credit, p.since = 1, time.Now() }

func (p *pacer) factor() float64 {
	if p.heavy {
		return p.heavySpeed
	}
	return p.speed
}

// hurries reports whether the computer is what limits the pace.
func (p *pacer) hurries() bool { return p.factor() > 1 }

// spend reports whether a step has been earned.
func (p *pacer) spend(taken, all int, stepWork float64) bool {
	const catchUp = 0.25 // seconds; time lost to a busy computer is not made up in a rush
	p.heavy = stepWork*float64(all) >= heavyWork
	rate := p.stepsPerSecond(taken, all)
	p.credit = min(p.credit+rate*max(1e-9, time.Since(p.since).Seconds()), 1+rate*catchUp)
	p.since = time.Now()
	if p.credit < 1 {
		return false
	}
	p.credit--
	return true
}

func (p *pacer) wait() time.Duration {
	if p.credit >= 1 {
		return 0
	}
	return time.Until(p.since.Add(Tick))
}

func (s *Session) setPace(c Command) (string, error) {
	var names []string
	for _, pace := range Paces {
		if pace.Name == c.Text("pace") {
			s.pace.Pace = pace
			s.pace.resume()
			return "", nil
		}
		names = append(names, fmt.Sprintf("%q", pace.Name))
	}
	return "", errs.New(errs.Invalid, `"pace" must be one of %s`, strings.Join(names, ", "))
}
