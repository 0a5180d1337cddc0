package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"autoencoder-playground/internal/dataset"
)

// sample is one image on its way into a collection.
type sample struct {
	dataset.Shape
	pixels      []byte
	name, label string
	split       split
	large       bool // before it was shrunk
}

func (j *job) assemble(samples []sample) (*dataset.Collection, error) {
	switch {
	case len(samples) == 0 && j.telling == nil:
		return nil, errors.New("there are no images in it")
	case len(samples) == 0 && j.skipCount == 1:
		return nil, j.telling
	case len(samples) == 0:
		return nil, fmt.Errorf("%w; none of the %d files holds images", j.telling, j.skipCount)
	}
	samples = j.labelledAlike(samples)
	c := &dataset.Collection{Count: len(samples)}
	samples, c.Tests = j.testsLast(samples)
	c.Classes, c.Labels = j.numberClasses(samples)
	c.Shape = j.commonShape(samples)
	if len(samples) == 1 {
		c.Photo = isLarge(c.Width, c.Height)
	} else {
		c.Shrunk = min(c.Width, c.Height) == dataset.MaxSide && slices.ContainsFunc(samples, func(s sample) bool { return s.large })
	}
	if int64(c.Count)*int64(c.Pixels()) > MaxStoredBytes {
		return nil, errStored
	}
	pixels, err := j.join(samples, c.Shape)
	if err != nil {
		return nil, err
	}
	c.Bytes, c.Notes, c.Skipped, c.SkippedCount = pixels, j.notes, j.skipped, j.skipCount
	return c, nil
}

// labelledAlike leaves either all samples with labels or none. A competition's test set has none, and is left out.
func (j *job) labelledAlike(samples []sample) []sample {
	labelled, bareTraining := 0, 0
	for _, s := range samples {
		if s.label != "" {
			labelled++
		} else if s.split < validation {
			bareTraining++
		}
	}
	if labelled == 0 || labelled == len(samples) {
		return samples
	}
	if bareTraining >= labelled || len(distinctLabels(samples)) > dataset.MaxClasses {
		j.note("Only %d of the %d images have a label, so labels are not used.", labelled, len(samples))
		for i := range samples {
			samples[i].label = ""
		}
		return samples
	}
	j.note("Images without a label were left out: %d.", len(samples)-labelled)
	last := ""
	return slices.DeleteFunc(samples, func(s sample) bool {
		if s.label == "" && s.name != last {
			last = s.name
			j.skip(s.name, errors.New("labels are missing here, while the other images have them"))
		}
		return s.label == ""
	})
}

// testsLast takes a validation set as the test set only where there is no other.
func (j *job) testsLast(samples []sample) (ordered []sample, tests int) {
	var counts [testing + 1]int
	for _, s := range samples {
		counts[s.split]++
	}
	held := testing
	if counts[testing] == 0 {
		held = validation
	}
	if counts[held] == 0 || counts[held] == len(samples) {
		return samples, 0
	}
	if held == validation {
		j.note("The validation images are the test set.")
	} else if counts[validation] > 0 {
		j.note("The validation images were added to the training images.")
	}
	ordered = make([]sample, 0, len(samples))
	for _, wanted := range []bool{false, true} {
		for _, s := range samples {
			if (s.split == held) == wanted {
				ordered = append(ordered, s)
			}
		}
	}
	return ordered, counts[held]
}

// distinctLabels gives up once there are too many.
func distinctLabels(samples []sample) map[string]byte {
	labels := map[string]byte{}
	for _, s := range samples {
		if s.label != "" && len(labels) <= dataset.MaxClasses {
			labels[s.label] = 0
		}
	}
	return labels
}

// One image of each letter is plausible. Many more labels that never repeat are numbers or names of the images.
const mostLoneClasses = 30

func (j *job) numberClasses(samples []sample) (classes []string, labels []byte) {
	index := distinctLabels(samples)
	switch {
	case len(index) == 0:
		return nil, nil
	case len(index) == 1:
		j.note("All the images are of one class, so labels are not used.")
		return nil, nil
	case len(index) == len(samples) && len(samples) > mostLoneClasses:
		j.note("No two images have the same label, so labels are not used.")
		return nil, nil
	case len(index) > dataset.MaxClasses:
		j.note("There are more than %d classes, so labels are not used.", dataset.MaxClasses)
		return nil, nil
	}
	classes = slices.SortedFunc(maps.Keys(index), compareNaturally)
	if !slices.ContainsFunc(classes, func(class string) bool { return math.IsNaN(number(class)) }) {
		slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(number(a), number(b)) })
	}
	for i, class := range classes {
		index[class], classes[i] = byte(i), printable(class, longestClass)
		if !utf8.ValidString(class) {
			j.note("Some letters in the classes' names cannot be shown, since they are not in UTF-8. Save a table as “CSV UTF-8”, and bring a zip unpacked.")
		}
	}
	labels = make([]byte, len(samples))
	for i, s := range samples {
		labels[i] = index[s.label]
	}
	return classes, labels
}

// commonShape is the size of most samples, or else a square of their median shorter side.
func (j *job) commonShape(samples []sample) dataset.Shape {
	counts, sides := map[dataset.Shape]int{}, make([]int, len(samples))
	for i, s := range samples {
		counts[dataset.Shape{Width: s.Width, Height: s.Height}]++
		sides[i] = min(s.Width, s.Height)
	}
	slices.Sort(sides)
	shape := dataset.Shape{Width: sides[len(sides)/2], Height: sides[len(sides)/2]}
	for size, count := range counts {
		if 2*count > len(samples) {
			shape = size
		}
	}
	if len(counts) > 1 {
		j.note("The images differ in size, so each was scaled to cover %d×%d and cut to its middle.", shape.Width, shape.Height)
	}
	shape.Colour = slices.ContainsFunc(samples, func(s sample) bool { return s.Colour && hasColour(s.pixels, 3) })
	return shape
}

// join puts the samples' pixels end to end. Those of arrays usually lie so already, and are not copied.
func (j *job) join(samples []sample, shape dataset.Shape) ([]byte, error) {
	size := shape.Pixels()
	all := samples[0].pixels[:cap(samples[0].pixels)]
	inPlace := len(all) == len(samples)*size
	for i := 0; inPlace && i < len(samples); i++ {
		inPlace = samples[i].Shape == shape && &samples[i].pixels[0] == &all[i*size]
	}
	if inPlace {
		return all, nil
	}
	if err := j.room.ask(int64(len(samples) * size)); err != nil {
		return nil, err
	}
	all = make([]byte, 0, len(samples)*size)
	for _, s := range samples {
		if s.Shape != shape && j.ctx.Err() == nil {
			s.pixels = dataset.Fit(s.Picture(s.pixels), shape)
		}
		all = append(all, s.pixels...)
	}
	return all, nil
}
