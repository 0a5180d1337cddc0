package dataset

import (
	"io/fs"
	"math/rand/v2"
	"slices"
	"sync"
)

// Limits on a collection.
const (
	MaxSide    = 64  // of an image
	PhotoSide  = 512 // of a photograph that patches are cut from
	MaxClasses = 256
)

const (
	usualSide             = 32 // for images that had to be shrunk
	testShare, mostTested = 5, 10_000
)

// Collection is the images that a user has brought, in the order of their files.
type Collection struct {
	Shape
	Count   int      `json:"count"`
	Bytes   []byte   `json:"-"`      // one image after another, row by row, with a pixel's colours together
	Labels  []byte   `json:"labels"` // an index into Classes for each image, or none
	Classes []string `json:"classes"`
	Tests   int      `json:"tests"`  // so many of the last images are the files' own test set
	Shrunk  bool     `json:"shrunk"` // the images were larger than MaxSide
	Photo   bool     `json:"photo"`  // it is one photograph, of up to PhotoSide, to cut patches from

	Skipped      []Skip   `json:"skipped,omitempty"` // the first few of what was left out
	SkippedCount int      `json:"skipped_count,omitempty"`
	Notes        []string `json:"notes,omitempty"` // how the files were understood, in words for a student
}

// Skip is something that was left out of a collection, and why.
type Skip struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// ClassCounts returns how many images each class has.
func (c *Collection) ClassCounts() []int {
	counts := make([]int, len(c.Classes))
	for _, label := range c.Labels {
		counts[label]++
	}
	return counts
}

// Source makes the collection a data set. Without a test set of its own it holds out a fifth, always the same.
func (c *Collection) Source(name, label string) *Source {
	source := &Source{Name: name, Label: label, Classes: c.Classes, Patches: c.Photo, Own: c, Shape: c.shape, Digest: sync.OnceValue(c.Digest)}
	source.Load = func(_ fs.FS, o Options) (Set, error) { return c.load(o), nil }
	source.Count = max(1, c.Count-c.tested())
	if c.Photo {
		source.Count = trainingPatches
	}
	if len(c.Labels) > 0 {
		source.Labels = sync.OnceValue(func() []byte { return Images{Labels: c.Labels}.inOrder(c.shuffled()).Labels[:source.Count] })
	}
	return source
}

// tested is the size of the collection's test set.
func (c *Collection) tested() int {
	if c.Tests > 0 && c.Tests < c.Count {
		return c.Tests
	}
	return max(1, min(mostTested, c.Count/testShare))
}

func (c *Collection) shape(o Options) Shape {
	switch {
	case c.Photo:
		side := min(o.Patch, largestPatch(c.Shape))
		return Shape{side, side, c.Colour}
	case o.Size > 0:
		return Shape{o.Size, o.Size, c.Colour}
	case c.Shrunk:
		return Shape{usualSide, usualSide, c.Colour}
	}
	return o.turned(c.Shape)
}

// Seen returns all the images as a network is given them, in the order of their files.
func (c *Collection) Seen(o Options) Images {
	if c.Photo {
		set := c.load(o)
		all := set.Train
		all.Count, all.patches = all.Count+set.Test.Count, slices.Concat(all.patches, set.Test.patches)
		if !o.Plain {
			all.bytes = slices.Concat(all.bytes, set.Test.bytes)
		}
		return all
	}
	all := Images{Shape: c.Shape, Count: c.Count, Labels: c.Labels, bytes: c.Bytes}
	return all.adjusted(o.turned(c.shape(o)), o)
}

// PreparedBytes is the memory that the images take as options prepare them, beyond the collection's own.
func (c *Collection) PreparedBytes(o Options) int {
	switch shape := c.shape(o); {
	case c.Photo && o.Plain:
		return len(c.Bytes) + 12*(trainingPatches+plainTests)
	case c.Photo:
		return (trainingPatches + testPatches) * shape.Pixels()
	case shape != c.Shape || o.Invert || o.Transpose:
		return c.Count * shape.Pixels()
	}
	return 0
}

func (c *Collection) load(o Options) Set {
	if c.Photo {
		photo := Images{Shape: c.Shape, Count: 1, bytes: c.Bytes}.adjusted(c.Shape, o)
		if o.Plain {
			return plainPatches([]Images{photo}, photo, c.shape(o).Width, byCells(testShare))
		}
		return normalisedPatches([]Images{photo}, photo, c.shape(o).Width, byCells(testShare))
	}
	all, split := c.Seen(o).inOrder(c.shuffled()), c.Count-c.tested()
	return Set{Train: all.Slice(0, max(1, split)), Test: all.Slice(split, c.Count), Pen: penFor(all)}
}

// shuffled is the order of the images, since files come class by class and some settings take only the first few.
func (c *Collection) shuffled() []int32 {
	random, order, split := rand.New(rand.NewPCG(1, 1)), make([]int32, c.Count), c.Count-c.tested()
	for i := range order {
		order[i] = int32(i)
	}
	parts := [][]int32{order}
	if c.tested() == c.Tests {
		parts = [][]int32{order[:split], order[split:]}
	}
	for _, part := range parts {
		random.Shuffle(len(part), func(i, j int) { part[i], part[j] = part[j], part[i] })
	}
	return order
}

// Sample returns a few of the images, evenly spread, or the photograph itself.
func (c *Collection) Sample(most int) *Collection {
	sample := *c
	sample.Count, sample.Bytes, sample.Labels = min(most, c.Count), nil, nil
	for n := range sample.Count {
		i := n * c.Count / sample.Count
		sample.Bytes, sample.Labels = append(sample.Bytes, c.Bytes[i*c.Pixels():][:c.Pixels()]...), append(sample.Labels, part(c.Labels, i, i+1)...)
	}
	return &sample
}
