package export

import (
	"image"
	"image/gif"
	"io"

	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/train"
)

// How long frames show, in hundredths of a second. A few frames show for longer, to fill the shortest time.
const frameDelay, firstDelay, lastDelay, shortestAnimation = 16, 80, 300, 300

// writeAnimation draws a frame for each snapshot. Each holds only what differs from the one before.
func (s Subject) writeAnimation(w io.Writer) error {
	var animation gif.GIF
	var before *image.RGBA
	for snapshot := range s.history {
		frame, err := figure.Frame(snapshot)
		if err != nil {
			return err
		}
		animation.Image, before = append(animation.Image, changedPixels(before, frame)), frame
	}
	frames := len(animation.Image)
	for range frames {
		animation.Delay = append(animation.Delay, max(frameDelay, min(firstDelay, shortestAnimation/frames)))
		animation.Disposal = append(animation.Disposal, gif.DisposalNone)
	}
	animation.Delay[0], animation.Delay[frames-1] = firstDelay, lastDelay
	return gif.EncodeAll(w, &animation)
}

// history yields the timeline up to the snapshot, and then the snapshot.
func (s Subject) history(yield func(*train.Snapshot) bool) {
	if s.Timeline != nil {
		for earlier := range s.Timeline {
			if earlier.Step >= s.Snapshot.Step {
				break
			}
			if !yield(earlier) {
				return
			}
		}
	}
	yield(s.Snapshot)
}
