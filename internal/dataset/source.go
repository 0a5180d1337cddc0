package dataset

import "io/fs"

// Set is a data set, split into the images to train on and the images to test on.
type Set struct {
	Train, Test Images
	Photo       *Photo // where the images are patches, a photograph to denoise whole
	Pen         Pen
}

// Source describes a data set, which can be checked against without preparing it.
type Source struct {
	Name, Label string
	Count       int // of training images
	Classes     []string
	Labels      func() []byte // of the training images, if they have any
	Points      bool          // each "image" is a point in the plane
	Patches     bool          // the images are cut from photographs
	Own         *Collection   // nil if it is built in
	Shape       func(Options) Shape
	// Load reads a built-in data set from files like those of package data.
	Load   func(fs.FS, Options) (Set, error)
	Digest func() string // of its own collection, if it has one
}

// OwnPhoto reports whether the images are patches of a photograph that a user has brought.
func (s *Source) OwnPhoto() bool { return s.Own != nil && s.Patches }
