package importer

import "fmt"

// Limits on what is read. Each is checked before memory is taken for what it bounds.
const (
	MaxBytes         = 4 << 30   // of all files as given
	MaxUnpackedBytes = 8 << 30   // of all that comes out of archives and gzip
	MaxHeldBytes     = 1 << 30   // of archives inside others, or of one file, that must be in memory to be read
	MaxStoredBytes   = 512 << 20 // of the collection's pixels
	MaxFiles         = 250_000   // those in archives included
	MaxImages        = 1_000_000
	MaxPixels        = 128_000_000    // of one picture, and of all that are being decoded at once
	MaxTotalPixels   = 32_000_000_000 // of all pictures
	MaxRowBytes      = 8 << 20        // of a line of text
	MaxColumns       = 1 << 20        // of a table or a two-dimensional array
	MaxNesting       = 4              // of archives and gzip inside each other
)

const (
	mostRows     = 4 * MaxImages // of all tables and lists together, which leaves room for labels and blank lines
	mostSkips    = 20            // that are listed
	longestName  = 160
	longestClass = 60
)

// overLimit ends an import, where another fault in one of many files would only leave that file out.
type overLimit string

func (e overLimit) Error() string { return string(e) }

var (
	errBytes       = overLimit(fmt.Sprintf("the files are larger than the limit of %d GB", MaxBytes>>30))
	errUnpacked    = overLimit(fmt.Sprintf("it unpacks to more than the limit of %d GB", MaxUnpackedBytes>>30))
	errHeld        = overLimit(fmt.Sprintf("it would have to be held in memory, and is over the limit of %d GB for that; unpack or split it first", MaxHeldBytes>>30))
	errStored      = overLimit(fmt.Sprintf("the images would take more than the limit of %d MB; bring fewer or smaller ones", MaxStoredBytes>>20))
	errFiles       = overLimit(fmt.Sprintf("there are more files than the limit of %d", MaxFiles))
	errImages      = overLimit(fmt.Sprintf("there are more images or rows than the limit of %d", MaxImages))
	errTotalPixels = overLimit(fmt.Sprintf("the pictures have more than the limit of %d billion pixels in all", MaxTotalPixels/1_000_000_000))
)

func checkPixels(width, height int) error {
	if width <= 0 || height <= 0 {
		return fmt.Errorf("it is %d×%d pixels, which is empty", width, height)
	}
	if width > MaxPixels/height {
		return fmt.Errorf("it is %d×%d pixels, more than the limit of %d megapixels", width, height, MaxPixels/1_000_000)
	}
	return nil
}
