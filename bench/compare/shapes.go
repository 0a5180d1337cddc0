package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// between draws evenly in the logarithm.
func between(random *rand.Rand, low, high float64) int {
	return int(low * math.Pow(high/low, random.Float64()))
}

// randomDense draws one to three odd widths up to 999 and a batch of 8 to 512.
func randomDense(random *rand.Rand) (experiment []byte, name string) {
	layers := make([]int, 1+random.IntN(3))
	for l := range layers {
		layers[l] = between(random, 2, 1000) | 1
	}
	slices.SortFunc(layers, func(a, b int) int { return b - a })
	batch, tied := between(random, 8, 513), random.IntN(2) == 0
	hidden, noise := []string{"relu", "sigmoid"}[random.IntN(2)], []string{"none", "gaussian", "masking"}[random.IntN(3)]
	experiment, _ = json.Marshal(map[string]any{"layers": layers, "batch": batch, "tied": tied, "hidden": hidden, "noise": noise}) // plain values
	return experiment, fmt.Sprintf("%v, batch %d, %s, %s, tied %v", layers, batch, hidden, noise, tied)
}

// randomConvolutional draws one to four convolutions of 4 to 96 channels and a batch of 8 to 128. Half are on digits,
// with or without a dense code, and half on patches of 12 to 48 pixels, with skips.
func randomConvolutional(random *rand.Rand) (experiment []byte, name string) {
	var channels, strides []int
	for range 1 + random.IntN(4) {
		channels, strides = append(channels, between(random, 4, 97)), append(strides, 1+random.IntN(2))
	}
	slices.Sort(channels)
	layers, batch := []int{}, between(random, 8, 129)
	settings, data := map[string]any{"conv": channels, "strides": strides, "batch": batch, "tied": false}, "digits"
	if random.IntN(2) == 0 {
		patch := between(random, 12, 49)
		settings["dataset"], settings["patch"], settings["skips"], settings["output"], settings["level"] = "scenes", patch, true, "linear", 0.1
		data = fmt.Sprint("patches of ", patch)
	} else if random.IntN(2) == 0 {
		layers = append(layers, between(random, 2, 129))
	}
	settings["layers"] = layers
	experiment, _ = json.Marshal(settings) // plain values
	return experiment, fmt.Sprintf("%v, strides %v, layers %v, batch %d, %s", channels, strides, layers, batch, data)
}
