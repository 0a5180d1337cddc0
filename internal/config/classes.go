package config

import (
	"fmt"
	"slices"
	"strings"
)

var allClasses = Values{"classes": nil}

// Seen says of each label whether training takes its images.
func (s Settings) Seen() (seen [256]bool) {
	for label := range seen {
		seen[label] = s.Classes == nil || label < len(s.source.Classes) && slices.Contains(s.Classes, s.source.Classes[label])
	}
	return seen
}

// Available counts the images that could be trained on: those of its classes that are not held out.
func (s Settings) Available() (count int) {
	kept := s.source.Count - s.Holdout
	if s.Classes == nil || s.source.Labels == nil {
		return kept
	}
	seen := s.Seen()
	for _, label := range s.source.Labels()[:max(0, kept)] {
		if seen[label] {
			count++
		}
	}
	return count
}

// classesConflict is conflict for training on some of the classes.
func (s Settings) classesConflict() *conflict {
	known := s.source.Classes
	switch unknown := slices.IndexFunc(s.Classes, func(name string) bool { return !slices.Contains(known, name) }); {
	case s.Classes == nil:
	case len(known) == 0:
		return found(fmt.Sprintf(`"classes" must be null, since the data set %q has none`, s.source.Label), allClasses)
	case unknown >= 0:
		return found(fmt.Sprintf(`"classes" has %.40q, which is not one of this data set's: %.200s`, s.Classes[unknown], strings.Join(known, ", ")), allClasses)
	case s.Labels > 0:
		return found(`"labels" must be 0 with "classes", since a classifier cannot name a class that it never saw`, Values{"labels": 0}, allClasses)
	case s.Holdout < s.source.Count && s.Available() == 0:
		return found(`"classes" leaves no image to train on`, allClasses)
	}
	return nil
}
