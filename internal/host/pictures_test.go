package host

import (
	"crypto/rand"
	"errors"
	"testing"
	"time"
)

func TestPicturesStayWithinTheirMemoryAndThoseInUseAreKept(t *testing.T) {
	const budget = 10 << 20
	held := newPictures()
	add := func(owner string, megabytes int) (*Picture, error) {
		p := &Picture{ID: rand.Text(), owner: owner, Pix: make([]byte, megabytes<<20)}
		return p, held.add(p, budget)
	}
	first, _ := add("ann", 6)
	if _, err := add("bob", 6); !errors.Is(err, errPictureOut) || held.held[first.ID] == nil {
		t.Errorf("beside one in use, another gives %v", err)
	}
	second, err := add("ann", 6)
	if err != nil || held.held[first.ID] != nil {
		t.Errorf("its owner's next gives %v", err)
	}
	second.used = time.Now().Add(-pictureGrace)
	if _, err := add("bob", 6); err != nil || len(held.held) != 1 {
		t.Errorf("beside an unused one, another gives %v", err)
	}
	for range 2 * picturesEach {
		_, _ = add("bob", 0)
	}
	if _, err := add("bob", 11); err == nil || len(held.held) != picturesEach {
		t.Errorf("one visitor has %d, and too large a one gives %v", len(held.held), err)
	}
}
