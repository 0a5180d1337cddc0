package config

import (
	"fmt"
	"maps"
	"slices"
)

func (s Settings) convolves() bool { return len(s.Conv) > 0 }

// ofForm names the settings that say which layers a network has.
var ofForm = []string{"conv", "strides", "skips", "layers"}

// usualConv and usualLayers are what a run is given when it cannot do without.
var usualConv, usualLayers = []int{16, 32}, []int{32}

// kindsLike returns a dense, a deep and a convolutional run with the code of another, if it has a dense one.
func kindsLike(s Settings) []Values {
	code, conv := usualLayers[0], usualConv
	if len(s.Layers) > 0 {
		code = s.Layers[len(s.Layers)-1]
	}
	if s.convolves() {
		conv = s.Conv
	}
	return []Values{
		{"name": "dense", "layers": []int{code}},
		{"name": "deep", "layers": []int{max(256, code), code}},
		{"name": "convolutional", "conv": conv, "layers": []int{code}},
	}
}

// missingKind returns the form of the first kind of network that none of some runs is, or nil. The last kind has
// convolutions alone.
func missingKind(runs []Settings, like Settings) Values {
	for _, s := range runs {
		if s.convolves() && !like.convolves() {
			like.Conv = s.Conv
		}
	}
	kinds := kindsLike(like)
	kinds = append(kinds, Values{"name": "all convolutions", "conv": kinds[len(kinds)-1]["conv"], "layers": []int{}})
	for _, kind := range kinds {
		if !slices.ContainsFunc(runs, func(s Settings) bool { return s.kind() == kind["name"] }) {
			form := Values{"conv": []int{}, "strides": nil, "skips": false}
			maps.Copy(form, kind)
			return form
		}
	}
	return nil
}

func (s Settings) kind() string {
	switch {
	case len(s.Layers) == 0:
		return "all convolutions"
	case s.convolves():
		return "convolutional"
	case len(s.Layers) > 1:
		return "deep"
	}
	return "dense"
}

// stridesFor returns the strides of so many convolutions: those given, and then 2 for each.
func stridesFor(count int, given []int) []int {
	strides := slices.Repeat([]int{2}, count)
	copy(strides, given)
	return strides
}

// convConflict is conflict for the settings that give a network its form.
func (s Settings) convConflict() *conflict {
	noSkips, noConv := Values{"skips": false}, Values{"conv": []int{}}
	switch {
	case s.convolves() && s.source.Points:
		return found(`"conv" needs images, and this "dataset" is of points`, noConv)
	case s.depth() == 0:
		return found(`"layers" may be empty only with "conv"`, Values{"layers": usualLayers}, Values{"conv": usualConv})
	case len(s.Strides) != len(s.Conv):
		problem := fmt.Sprintf(`"strides" must have a number for each of "conv", or be null: it has %d for %d`, len(s.Strides), len(s.Conv))
		if strides := stridesFor(len(s.Conv), s.Strides); slices.Contains(strides, 1) {
			return found(problem, Values{"strides": strides})
		}
		return found(problem, Values{"strides": nil})
	case s.Skips && !s.convolves():
		return found(`"skips" join convolutions to their mirrors, so they need "conv"`, noSkips, Values{"conv": usualConv})
	case s.Skips && s.Tied:
		return found(`"skips" need "tied" to be false: the decoder must learn what to take away, and not to undo the encoder`, Values{"tied": false}, noSkips)
	case s.Skips && s.Output != "linear":
		return found(`"skips" add the input to the last sums, so "output" must be "linear"`, Values{"output": "linear"}, noSkips)
	case s.Skips && s.Pretrain > 0:
		return found(`"pretrain" must be 0 with "skips", which would carry each layer's input past it`, Values{"pretrain": 0}, noSkips)
	case s.Skips && s.Labels > 0:
		return found(`"labels" must be 0 with "skips", which lead to a decoder that a classifier does not have`, Values{"labels": 0}, noSkips)
	case s.L1 > 0 && len(s.Layers) == 0:
		return found(`"l1" needs a dense code, whose units each have a row in the decoder; add one to "layers"`, Values{"l1": 0.0}, Values{"layers": usualLayers})
	}
	return nil
}
