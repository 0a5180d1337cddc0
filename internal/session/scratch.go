package session

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// scratch is the memory for work that passes. Each kind has a pool of its own, so that none waits for another.
type scratch struct {
	frames, largeFrames, saving, exporting pool
	opening, importing                     pool // which go one at a time
}

const largeFrameBytes = 12 << 20

func newScratch() scratch {
	return scratch{
		frames: newPool(100 << 20), largeFrames: newPool(100 << 20), saving: newPool(200 << 20), exporting: newPool(200 << 20),
		opening: newPool(1), importing: newPool(1),
	}
}

type pool struct {
	size int
	free *semaphore.Weighted
}

func newPool(size int) pool { return pool{size, semaphore.NewWeighted(int64(size))} }

// takeUnless waits for some bytes, unless the context ends first. Work that needs more than the pool goes alone.
func (p pool) takeUnless(ctx context.Context, bytes int) (giveBack func(), err error) {
	taken := int64(max(0, min(p.size, bytes)))
	if p.free.Acquire(ctx, taken) != nil {
		return nil, errStopping
	}
	return func() { p.free.Release(taken) }, nil
}

func (p pool) take(bytes int) (giveBack func()) {
	giveBack, _ = p.takeUnless(context.Background(), bytes)
	return giveBack
}
