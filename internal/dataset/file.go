package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// FileName is what a collection is called among the exports. The file is a line of text, a line of JSON and the pixels.
const FileName = "own-images.playground"

const fileSignature = "Autoencoder Playground images 1\n"

// Digest names a collection by all that training sees of it, whatever files it was read from.
func (c *Collection) Digest() string {
	hash := sha256.New()
	fmt.Fprintln(hash, c.Width, c.Height, c.Colour, c.Count, len(c.Labels), len(c.Classes), c.Tests, c.Shrunk, c.Photo)
	hash.Write(c.Labels)
	hash.Write(c.Bytes)
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Write writes a file that Read gives the very same images from.
func (c *Collection) Write(w io.Writer) error {
	about := *c
	about.Skipped, about.SkippedCount, about.Notes = nil, 0, nil // which are of the files that it first came from
	text, _ := json.Marshal(about)                               // plain values cannot fail
	_, err := fmt.Fprintf(w, "%s%s\n", fileSignature, text)
	if err == nil {
		_, err = w.Write(c.Bytes)
	}
	return err
}

// Read reads a file that Write wrote. It calls reserve before it takes the memory for the pixels.
func Read(file *io.SectionReader, reserve func(bytes, images int) error) (*Collection, error) {
	const maxAboutBytes = 16 << 20
	var c Collection
	signature := make([]byte, len(fileSignature))
	if _, err := file.ReadAt(signature, 0); err != nil || string(signature) != fileSignature {
		return nil, errors.New("this is not a file of images that the playground exported")
	}
	about := json.NewDecoder(io.NewSectionReader(file, int64(len(fileSignature)), maxAboutBytes))
	err := about.Decode(&c)
	start := int64(len(fileSignature)) + about.InputOffset() + 1
	if err != nil || !c.valid() || file.Size()-start != int64(c.Count)*int64(c.Pixels()) {
		return nil, errors.New("this file of the playground's images is cut short or damaged")
	}
	if err := reserve(c.Count*c.Pixels(), c.Count); err != nil {
		return nil, err
	}
	c.Bytes = make([]byte, c.Count*c.Pixels())
	_, err = io.ReadFull(io.NewSectionReader(file, start, file.Size()), c.Bytes)
	return &c, err
}

func (c *Collection) valid() bool {
	labelled := len(c.Labels) == c.Count && !c.Photo &&
		!slices.ContainsFunc(c.Labels, func(label byte) bool { return int(label) >= len(c.Classes) })
	return c.validOutline() && (labelled || len(c.Labels)+len(c.Classes) == 0)
}

func (c *Collection) validOutline() bool {
	side, most := MaxSide, 1<<31-1
	if c.Photo {
		side, most = PhotoSide, 1
	}
	return min(c.Width, c.Height, c.Count) >= 1 && max(c.Width, c.Height) <= side && c.Count <= most &&
		c.Tests >= 0 && c.Tests <= c.Count && len(c.Classes) <= MaxClasses
}

// Outline is all that an experiment's settings depend on, without the images.
func (c *Collection) Outline() string {
	text, _ := json.Marshal(Collection{Shape: c.Shape, Count: c.Count, Classes: c.Classes, Tests: c.Tests, Shrunk: c.Shrunk, Photo: c.Photo}) // plain values cannot fail
	return string(text)
}

// FromOutline returns a source to read an experiment with. It cannot be loaded.
func FromOutline(name, outline string) (*Source, error) {
	var c Collection
	if json.Unmarshal([]byte(outline), &c) != nil || !c.validOutline() {
		return nil, errors.New("the outline of its images is damaged")
	}
	source := c.Source(name, name)
	source.Load = nil
	return source, nil
}
