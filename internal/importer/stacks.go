package importer

import (
	"errors"
	"fmt"
	"image"
	"path"
	"slices"
	"strings"

	"autoencoder-playground/internal/dataset"
)

// withoutCopies drops what is there twice, as when a download lies beside what was unpacked from it,
// or scikit-learn's flat "data" beside its "images".
func (j *job) withoutCopies(stacks []*stack) []*stack {
	type identity struct {
		words       string
		count, size int
		span
	}
	seen := map[identity]string{}
	return slices.DeleteFunc(stacks, func(s *stack) bool {
		base := extensions.ReplaceAllString(path.Base(s.name), "")
		words := slices.DeleteFunc(wordsOf(base), func(word string) bool { return word == "data" || word == "images" })
		key := identity{fmt.Sprint(words, splitOf(s.name)), s.count, s.size(), s.span}
		if first, ok := seen[key]; ok && s.count > 1 {
			j.skip(s.name, errors.New("it is a copy of "+first))
			return true
		}
		seen[key] = s.name
		return false
	})
}

// withoutNoisyTwins drops the noisy half of a set for denoising, or the networks would learn to reproduce noise.
func (j *job) withoutNoisyTwins(stacks []*stack) []*stack {
	isNoisy := func(s *stack) bool { return mentions(path.Base(s.name), noisyWords) }
	clean := map[layout]string{}
	for _, s := range stacks {
		if !isNoisy(s) && s.count > 1 {
			clean[s.layout] = s.name
		}
	}
	return slices.DeleteFunc(stacks, func(s *stack) bool {
		twin := isNoisy(s) && clean[s.layout] != ""
		if twin {
			j.skip(s.name, fmt.Errorf("it is taken for a noisy copy of %s, and the playground adds noise of its own", clean[s.layout]))
		}
		return twin
	})
}

// readStacks reads the stacks a second time, for their pixels.
func (j *job) readStacks(stacks []*stack, lists []*survey) ([]sample, error) {
	count, alone := totalCount(stacks), totalCount(stacks) == 1
	if count > MaxImages {
		return nil, errImages
	}
	var plainBytes int64
	for _, s := range stacks {
		if err := checkPixels(s.width, s.height); err != nil {
			return nil, about(s.name, err)
		}
		bytes := int64(s.count) * storedArea(s.width, s.height) * int64(min(3, s.channels))
		if err := j.store(bytes); err != nil {
			return nil, about(s.name, err)
		}
		if s.isPlain() {
			plainBytes += bytes
		}
	}
	if err := j.room.ask(j.stored.Load() + int64(count)*bytesPerSample); err != nil {
		return nil, err
	}
	j.splitStacks(stacks)
	if err := j.labelStacks(stacks, lists); err != nil {
		return nil, err
	}
	black, white, err := j.commonLevels(stacks)
	if err != nil {
		return nil, err
	}
	// In the collection's order, so that it can keep the block as it is.
	slices.SortStableFunc(stacks, func(a, b *stack) int { return int(max(training, a.split) - max(training, b.split)) })
	samples, block, cellSplits := make([]sample, 0, count), make([]byte, 0, plainBytes), map[string]split{}
	for _, s := range stacks {
		err := s.eachImage(black, white, func(i int, pixels []byte) error {
			var made sample
			if s.isPlain() {
				block = append(block, pixels...)
				made = sample{Shape: s.shape(), pixels: block[len(block)-len(pixels):]}
			} else {
				made = sampleOf(s.picture(pixels), 0, alone)
			}
			made.name, made.split = s.name, s.split
			if s.labels != nil {
				made.label = s.labels[i]
			}
			if s.splits != nil {
				if cellSplits[s.splits[i]] == unsplit {
					cellSplits[s.splits[i]] = splitOf(s.splits[i])
				}
				made.split = cellSplits[s.splits[i]]
			}
			samples = append(samples, made)
			return j.ctx.Err()
		})
		if err != nil {
			return nil, about(s.name, err)
		}
	}
	return samples, nil
}

// splitStacks goes by their names, less the folders that all share.
func (j *job) splitStacks(stacks []*stack) {
	paths := make([][]string, len(stacks))
	for i, s := range stacks {
		paths[i] = partsOf(s.name)
	}
	for i, name := range classesOf(paths) {
		stacks[i].split = splitOf(name)
	}
	if len(stacks) > 1 && !slices.ContainsFunc(stacks, func(s *stack) bool { return !unnamedArray.MatchString(s.name) }) {
		j.note("The %d unnamed arrays of images were joined. To keep a test set apart, save them as x_train and x_test.", len(stacks))
	}
}

// isPlain reports whether the images are stored as they are.
func (l layout) isPlain() bool { return l.channels < 4 && !isLarge(l.width, l.height) }

func (l layout) shape() dataset.Shape {
	return dataset.Shape{Width: l.width, Height: l.height, Colour: l.channels > 1}
}

func (l layout) picture(pixels []byte) image.Image {
	if l.channels == 4 {
		return &image.NRGBA{Pix: pixels, Stride: 4 * l.width, Rect: image.Rect(0, 0, l.width, l.height)}
	}
	return l.shape().Picture(pixels)
}

// eachImage visits the images as bytes, with each pixel's channels together.
func (s *stack) eachImage(black, white float64, visit func(i int, pixels []byte) error) error {
	pixels, gain, area := make([]byte, s.size()), 255/(white-black), s.width*s.height
	done, filled := 0, 0
	err := s.values(func(values []float64) error {
		for _, value := range values {
			at := filled
			if s.planar {
				at = filled%area*s.channels + filled/area
			}
			pixels[at] = toByte((value - black) * gain)
			filled++
			if filled == len(pixels) && done < s.count {
				if err := visit(done, pixels); err != nil {
					return err
				}
				done++
			}
			if filled == len(pixels) {
				filled = 0
			}
		}
		return nil
	})
	if err == nil && done < s.count {
		return errChanged
	}
	return err
}

// classPath is where a stack lies. A file of many images is like a folder of them, unless it is only a piece of a set.
func (s *stack) classPath(splitsNamed bool) []string {
	parts := partsOf(s.name)
	if len(parts) > 0 && (s.count == 1 || mentions(parts[len(parts)-1], pieceWords)) {
		parts = parts[:len(parts)-1]
	}
	for i, part := range parts {
		if splitsNamed && splitOf(part) != unsplit {
			parts[i] = strings.Join(slices.DeleteFunc(wordsOf(part), func(word string) bool { return splitWords[word] != unsplit }), " ")
		}
	}
	return slices.DeleteFunc(parts, func(part string) bool { return part == "" })
}
