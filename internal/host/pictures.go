package host

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"autoencoder-playground/internal/denoise"
	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/importer"
	"autoencoder-playground/internal/memo"
)

// MaxWholeBytes bounds the file of a picture to be cleaned.
const MaxWholeBytes = 200 << 20

const (
	pictureShare, picturesEach = 0.15, 4 // of the memory limit, for all pictures; and how many one visitor has
	leastPictureBytes          = 1 << 20 // that one counts for, which bounds their number
	// A picture is forgotten once it has been unused for the first of these, or for the second if another needs the room.
	pictureLife, pictureGrace = 10 * time.Minute, 20 * time.Second
)

var (
	errNoPicture  = errs.New(errs.NotFound, "the server no longer holds this picture; send it again")
	errPictureOut = errs.New(errs.Full, "the server has no room for another picture just now; try again in a minute, or with a smaller one")
)

// Picture is one that a visitor wants cleaned. It is only ever in memory, and to anyone else it does not exist.
type Picture struct {
	ID string
	denoise.Picture
	Noise denoise.Estimate

	owner   string
	filters memo.Mixed
	used    time.Time
	expiry  *time.Timer
}

func (p *Picture) bytes() int { return max(leastPictureBytes, cap(p.Pix)) }

// pictures holds them, and the places for those that are being cleaned: quick jobs never wait for slow ones.
type pictures struct {
	quick, slow *semaphore.Weighted

	mutex sync.Mutex
	held  map[string]*Picture
}

func newPictures() *pictures {
	return &pictures{quick: semaphore.NewWeighted(2), slow: semaphore.NewWeighted(1), held: map[string]*Picture{}}
}

// HoldPicture reads a visitor's picture, and holds it for a while. Like imports, they are read one at a time.
func (h *Host) HoldPicture(ctx context.Context, visitor string, file *io.SectionReader) (*Picture, error) {
	if file.Size() > MaxWholeBytes {
		return nil, errs.New(errs.Invalid, "a picture's file may be %d MB at most", MaxWholeBytes>>20)
	}
	giveBack, err := h.opening.takeUnless(ctx, math.MaxInt)
	if err != nil {
		return nil, err
	}
	defer giveBack()
	if err := h.makeRoom(int(file.Size())); err != nil {
		return nil, err
	}
	data := make([]byte, file.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, err
	}
	whole, err := importer.Whole(data, h.makeRoom)
	if err != nil {
		return nil, errs.AsInvalid(err)
	}
	p := &Picture{ID: rand.Text(), Picture: whole, Noise: denoise.EstimateNoise(whole), owner: hashOf(visitor), filters: memo.NewMixed(8)}
	return p, h.pictures.add(p, int(pictureShare*float64(h.limits.Memory)))
}

// HoldSample is HoldPicture for a built-in photograph, which no network trains on.
func (h *Host) HoldSample(ctx context.Context, visitor string) (*Picture, error) {
	data, err := h.loader.Photograph()
	if err != nil {
		return nil, err
	}
	return h.HoldPicture(ctx, visitor, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

// add makes room by forgetting the longest unused pictures: the same owner's, and those that others have left alone.
func (ps *pictures) add(p *Picture, budget int) error {
	if p.bytes() > budget {
		return errs.New(errs.Invalid, "this picture takes %d MB, and this server has %d MB for pictures", p.bytes()>>20, budget>>20)
	}
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	held := slices.SortedFunc(maps.Values(ps.held), func(a, b *Picture) int { return a.used.Compare(b.used) })
	total, own := p.bytes(), 1
	for _, other := range held {
		if total += other.bytes(); other.owner == p.owner {
			own++
		}
	}
	var leaving []*Picture
	for _, other := range held {
		if other.owner == p.owner && (total > budget || own > picturesEach) {
			own--
		} else if total <= budget || time.Since(other.used) < pictureGrace {
			continue
		}
		leaving, total = append(leaving, other), total-other.bytes()
	}
	if total > budget {
		return errPictureOut
	}
	for _, other := range leaving {
		ps.forget(other)
	}
	id := p.ID
	ps.held[id], p.used, p.expiry = p, time.Now(), time.AfterFunc(pictureLife, func() { ps.drop(id) })
	return nil
}

func (ps *pictures) forget(p *Picture) {
	p.expiry.Stop()
	delete(ps.held, p.ID)
}

func (ps *pictures) drop(id string) {
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	if p := ps.held[id]; p != nil {
		ps.forget(p)
	}
}

// Picture finds one of a visitor's, and counts that as a use.
func (h *Host) Picture(visitor, id string) (*Picture, error) {
	h.pictures.mutex.Lock()
	defer h.pictures.mutex.Unlock()
	p := h.pictures.held[id]
	if p == nil || p.owner != hashOf(visitor) {
		return nil, errNoPicture
	}
	p.used = time.Now()
	p.expiry.Reset(pictureLife)
	return p, nil
}

// DropPicture forgets one of a visitor's.
func (h *Host) DropPicture(visitor, id string) error {
	_, err := h.Picture(visitor, id)
	if err == nil {
		h.pictures.drop(id)
	}
	return err
}
