package importer

// Room is asked before much memory is taken, and its refusal ends the import. A nil Room allows all that the limits do.
type Room func(bytes int) error

// These are about the most that a picture takes while it is decoded, and that an image takes beside its pixels.
const bytesPerDecodedPixel, bytesPerSample = 8, 250

type noRoom struct{ error }

func (e noRoom) Unwrap() error { return e.error }

func (room Room) ask(bytes int64) error {
	const little = 1 << 20
	if room == nil || bytes < little {
		return nil
	}
	if err := room(int(bytes)); err != nil {
		return noRoom{err}
	}
	return nil
}
