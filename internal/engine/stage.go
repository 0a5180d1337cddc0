package engine

import "autoencoder-playground/internal/parallel"

// Slice is some images of a batch.
type Slice struct {
	From, To int
	Slot     int // below Slots, and unlike that of any slice under way at the same time
}

// Slots is the most slices that are under way at one time.
func Slots() int { return parallel.Workers }

// Stage is work on a batch, in which every image can be dealt with by itself.
type Stage struct {
	whole          bool // its products are shared instead
	heavy          bool // one image is worth handing over
	images, slices int
	task           func(worker, slice int)
}

// NewStage prepares a stage, so that running it allocates nothing. The multiplier is the one that it uses, if any.
func NewStage(m *Multiplier, do func(Slice)) *Stage {
	s := &Stage{whole: m != nil}
	s.task = func(worker, slice int) {
		from, to := parallel.Share(s.images, s.slices, slice)
		do(Slice{from, to, worker})
	}
	return s
}

// Through says that the stage goes through layers with these parameters, and returns it.
func (s *Stage) Through(parameters []Parameter) *Stage {
	const usesPerFetch = 64 // of each weight, by one image, that pay for a core's fetching it
	weights := 0
	for _, p := range parameters {
		weights += p.Size()
	}
	s.heavy = Work(parameters) >= usesPerFetch*weights
	return s
}

// Run does the work for a batch.
func (s *Stage) Run(images int) {
	s.images, s.slices = images, slicesOf(images, parallel.Workers*parallel.Pieces())
	if s.whole {
		s.slices = 1
	} else if s.heavy {
		s.slices = max(s.slices, min(images, parallel.Workers))
	}
	parallel.For(s.slices, s.task)
}

// slicesOf is how many slices to cut, of those wanted. One of under four images is not worth handing over.
func slicesOf(images, wanted int) int { return max(1, min(wanted, images/4)) }

// Work is in proportion to the time that layers with these parameters take to learn from one image.
func Work(parameters []Parameter) (work int) {
	const perUnit = 40 // an activation and its slope take about as long as this many weights
	for _, p := range parameters {
		if p.vector {
			work += perUnit * p.Size()
		} else {
			work += p.Products()
		}
	}
	return work
}
