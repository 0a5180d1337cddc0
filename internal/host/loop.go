package host

import (
	"runtime"
	"time"

	"autoencoder-playground/internal/session"
	"autoencoder-playground/internal/turns"
)

const (
	scoreAfter = 250 * time.Millisecond // of rest, so that dragging a slider does not wait for whole test sets

	// The gap between the views of a training grows with the work that drawing and sending them makes.
	shortestGap, unwatchedGap, longestGap = session.Tick, 250 * time.Millisecond, 2 * time.Second
	gapPerSession, gapPerViewer           = 20 * time.Millisecond, time.Millisecond // on each core
	gapPerMegabyte                        = 6 * time.Millisecond                    // of weights, so that copying them never takes over
	gapsPerChart                          = 4

	// The server is busy for a while after a session has had to wait this long for its turn.
	longWait, busyFor = 3 * turns.Length, 2 * time.Second

	shortStep = 50e6 // weights times images, which take about a turn
)

// schedule is when a session's goroutine has things to do.
type schedule struct {
	unpublished                           bool
	nextPublish, nextCharts, nextSave     time.Time
	restingSince, busyUntil, commandBegan time.Time
}

func (s *Session) busy() bool { return s.live.Running() && time.Now().Before(s.busyUntil) }

// run carries out requests and trains between them, until the session ends.
func (s *Session) run() {
	for s.alive.Err() == nil {
		var turn <-chan struct{}
		asked, wait := time.Now(), s.untilTurnIsWanted()
		if wait <= 0 {
			turn, wait = s.job.Ask(s.weight()), time.Hour
		} else {
			s.job.Leave()
		}
		select {
		case request := <-s.requests:
			s.job.Leave()
			request()
			s.giveWay()
		case <-turn:
			s.job.Begin()
			s.noteWait(asked)
			s.train()
		case <-time.After(min(wait, s.untilNextChore())):
			if turn != nil {
				s.noteWait(asked)
			}
		case <-s.alive.Done():
		}
		s.doChores()
	}
}

func (s *Session) untilTurnIsWanted() time.Duration {
	switch {
	case s.live.Running():
		return s.live.UntilStep()
	case s.live.Unscored():
		return time.Until(s.restingSince.Add(scoreAfter))
	}
	return time.Hour
}

func (s *Session) noteWait(since time.Time) {
	if time.Since(since) > longWait {
		s.busyUntil = time.Now().Add(busyFor)
	}
}

// weight is the session's share of the cores, against others that want them.
func (s *Session) weight() float64 {
	const unwatched, perGuest, most = 0.1, 50, 200
	if s.viewers.Load() == 0 {
		return unwatched
	}
	return float64(min(most, 1+perGuest*s.guests.Load()))
}

// train takes one turn: until it is over, the pace says to wait, or a request has come. Once training has
// stopped, it scores the runs.
func (s *Session) train() {
	end := time.Now().Add(turns.Length)
	if s.nextPublish.After(time.Now()) && s.nextPublish.Before(end) {
		end = s.nextPublish
	}
	for len(s.requests) == 0 && time.Now().Before(end) && s.step() {
		s.job.GiveWay() // a figure that someone is waiting for goes before the next step
	}
	if s.hasShortSteps() {
		s.job.ChargeAtMost(3 * turns.Length)
	}
	s.restingSince = time.Now()
	if !s.live.Running() {
		s.live.Score()
		s.unpublished = true
	}
}

func (s *Session) hasShortSteps() bool { return s.live.Training().StepWork() < shortStep }

func (s *Session) step() (stepped bool) {
	start := time.Now()
	if stepped = s.live.Advance(s.busy()); stepped {
		s.unpublished, s.sinceCheckpoint = true, s.sinceCheckpoint+time.Since(start)
	}
	return stepped
}

// chore is something to do at a time, if it is needed.
type chore struct {
	needed bool
	at     time.Time
	do     func()
}

func (s *Session) chores() []chore {
	running := s.live.Running()
	return []chore{
		{s.unpublished && !running, time.Time{}, s.publish},
		{s.unpublished && running, s.nextPublish, s.publish},
		{running && !s.unpublished && s.mayStepOutOfTurn(), s.nextPublish, func() { s.step() }},
		{running || s.warning != "", s.nextSave, func() { s.save(s.checkpointIsDue()) }},
		{!running && s.kept && !s.live.Checkpointed(), s.restingSince.Add(saveAfter), func() { s.save(true) }},
		{!running || !s.kept || s.crowdedOut(), s.host.idleAt(s), func() { s.retire(s.host.limits.Idle) }},
	}
}

// In a crowd, a point on the curves can use up a session's turns for a second. If its steps are short, it takes
// one anyway when a view is due, so that its viewers never see it stand still.
func (s *Session) mayStepOutOfTurn() bool {
	crowded := s.host.queue.Crowd() > 2*runtime.GOMAXPROCS(0)
	return crowded && s.viewers.Load() > 0 && s.hasShortSteps() && s.live.UntilStep() <= 0
}

// crowdedOut is true of a session that nobody watches, while watched ones fill the cores. It would hardly move.
func (s *Session) crowdedOut() bool {
	return s.viewers.Load() == 0 && s.host.watchedAndTraining() >= runtime.GOMAXPROCS(0)
}

func (s *Session) untilNextChore() time.Duration {
	wait := time.Hour
	for _, c := range s.chores() {
		if c.needed {
			wait = min(wait, time.Until(c.at))
		}
	}
	return wait
}

func (s *Session) doChores() {
	for _, c := range s.chores() {
		if c.needed && !time.Now().Before(c.at) && s.alive.Err() == nil {
			c.do()
		}
	}
}

func (s *Session) publish() {
	start := time.Now()
	var view *View
	if s.live.Training() != nil {
		view = s.newView(s.live.View())
	} else {
		view = s.newView(s.Now().View)
	}
	gap := s.gap(view)
	if view.ForCharts = !start.Before(s.nextCharts); view.ForCharts {
		s.nextCharts = start.Add(gapsPerChart * gap)
	}
	if old := s.view.Swap(view); old != nil {
		close(old.replaced)
	}
	if s.unpublished { // a command that brings no new step must not put off the next that does
		s.unpublished, s.nextPublish = false, start.Add(gap)
	}
}

func (s *Session) gap(view *View) time.Duration {
	cores := time.Duration(runtime.GOMAXPROCS(0))
	gap := max(shortestGap, time.Duration(s.viewers.Load())*gapPerViewer/cores)
	if s.guests.Load() == 0 {
		gap = max(gap, time.Duration(s.host.watchedAndTraining())*gapPerSession/cores)
	}
	if s.viewers.Load() == 0 {
		gap = max(gap, unwatchedGap)
	}
	return max(min(gap, longestGap), time.Duration(view.weightBytes>>20)*gapPerMegabyte)
}
