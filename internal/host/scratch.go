package host

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// scratch is the memory for work that passes. Each kind has a pool of its own, so that none waits for another.
type scratch struct {
	drawing, exporting, opening, importing pool
}

// Work that takes more memory than this is large, and mostly slow too.
const largeWorkBytes = 32 << 20

func newScratch() scratch {
	return scratch{drawing: newPool(100<<20, 100<<20), exporting: newPool(200<<20, 100<<20), opening: newPool(32<<20, 1), importing: newPool(0, 1)}
}

// pool has a queue for small work and another for large, so that the small never waits for the large.
type pool struct{ small, large queue }

type queue struct {
	size int
	free *semaphore.Weighted
}

func newPool(small, large int) pool {
	return pool{queue{small, semaphore.NewWeighted(int64(small))}, queue{large, semaphore.NewWeighted(int64(large))}}
}

// takeUnless waits for some bytes, unless the context ends first. Work that needs more than there is goes alone.
func (p pool) takeUnless(ctx context.Context, bytes int) (giveBack func(), err error) {
	q := p.small
	if bytes == 0 {
		return func() {}, nil
	} else if bytes > largeWorkBytes {
		q = p.large
	}
	taken := int64(min(q.size, bytes))
	if q.free.Acquire(ctx, taken) != nil {
		return nil, errStopping
	}
	return func() { q.free.Release(taken) }, nil
}

func (p pool) take(bytes int) (giveBack func()) {
	giveBack, _ = p.takeUnless(context.Background(), bytes)
	return giveBack
}
