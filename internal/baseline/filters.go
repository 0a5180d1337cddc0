package baseline

import (
	"fmt"
	"math"
	"sort"

	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
)

// Filter sets y from the grey image x. Beyond its edge the image is mirrored: repeating the outermost pixels would give
// their noise too much weight.
type Filter func(y, x []float32, width int)

// Choice is a filter of one width.
type Choice struct {
	Filter
	Tuning string
	Reach  int // how far it looks, in pixels
}

// Family is ever wider filters of one kind. On any noise their error falls, and then rises.
type Family struct {
	Name    string
	Choices []Choice
}

// The families.
var (
	Blurs   = blurs()
	Medians = medians()
)

func blurs() Family {
	family := Family{Name: "blur"}
	for _, sigma := range []float64{0.2, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.3, 2.6, 3, 3.5, 4, 5, 6, 8} {
		family.Choices = append(family.Choices, Choice{Blur(sigma), fmt.Sprint(sigma, " px"), blurRadius(sigma)})
	}
	return family
}

func medians() Family {
	family := Family{Name: "median"}
	for side := 3; side <= 21; side += 2 {
		family.Choices = append(family.Choices, Choice{Median(side), fmt.Sprint(side, "×", side), side / 2})
	}
	return family
}

// Best returns the choice with the least error.
func (f Family) Best(errorOf func(Choice) float64) Choice {
	return f.Choices[sort.Search(len(f.Choices)-1, func(i int) bool { return errorOf(f.Choices[i]) <= errorOf(f.Choices[i+1]) })]
}

// ByChannel applies a filter to each colour of an image alone.
func ByChannel(filter Filter, y, x []float32, shape dataset.Shape) {
	channels := shape.Channels()
	if channels == 1 {
		filter(y, x, shape.Width)
		return
	}
	before, after := make([]float32, len(x)/channels), make([]float32, len(x)/channels)
	for c := range channels {
		for p := range before {
			before[p] = x[p*channels+c]
		}
		filter(after, before, shape.Width)
		for p, value := range after {
			y[p*channels+c] = value
		}
	}
}

// Blur returns a Gaussian blur, with σ in pixels.
func Blur(sigma float64) Filter {
	radius := blurRadius(sigma)
	weights, total := make([]float32, 2*radius+1), float32(0)
	for i := range weights {
		distance := float64(i-radius) / sigma
		weights[i] = float32(math.Exp(-distance * distance / 2))
		total += weights[i]
	}
	for i := range weights {
		weights[i] /= total
	}
	// With the margins filled in, each weight applies to the whole image at once, shifted.
	return func(y, x []float32, width int) {
		height, stride := len(x)/width, width+2*radius
		framed, down, across := framed(x, width, radius), make([]float32, height*stride), make([]float32, height*stride-2*radius)
		for i, weight := range weights {
			kernel.AddScaled(down, framed[i*stride:], weight)
		}
		for i, weight := range weights {
			kernel.AddScaled(across, down[i:], weight)
		}
		for row := range height {
			copy(y[row*width:][:width], across[row*stride:])
		}
	}
}

func blurRadius(sigma float64) int { return int(math.Ceil(3 * sigma)) }

// framed returns an image with a margin all round.
func framed(x []float32, width, margin int) []float32 {
	height, stride := len(x)/width, width+2*margin
	large := make([]float32, (height+2*margin)*stride)
	for row := range height + 2*margin {
		from, to := x[mirrored(row-margin, height)*width:][:width], large[row*stride:][:stride]
		copy(to[margin:], from)
		for i := range margin {
			to[i], to[margin+width+i] = from[mirrored(i-margin, width)], from[mirrored(width+i, width)]
		}
	}
	return large
}

func mirrored(i, size int) int {
	i = max(i, -1-i) % (2 * size)
	return min(i, 2*size-1-i)
}

// Median returns the median of the side × side pixels around each, clipped to [0, 1] and rounded to a byte. It slides
// a histogram down each column, after Huang, Yang and Tang (1979).
func Median(side int) Filter {
	return func(y, x []float32, width int) {
		stride, large := width+side-1, framed(x, width, side/2)
		levels := make([]uint8, len(large))
		for p, value := range large {
			levels[p] = uint8(255*max(0, min(1, value)) + 0.5)
		}
		for column := range width {
			var w window
			for row := range side - 1 {
				w.tally(levels[row*stride+column:][:side], +1)
			}
			for row := range len(x) / width {
				w.tally(levels[(row+side-1)*stride+column:][:side], +1)
				y[row*width+column] = float32(w.find(side*side/2)) / 255
				w.tally(levels[row*stride+column:][:side], -1)
			}
		}
	}
}

// window is a histogram, with a level in it that is kept near the median.
type window struct {
	counts [256]int32
	level  uint8
	below  int32 // how many values lie under the level
}

func (w *window) tally(levels []uint8, change int32) {
	level, below := int32(w.level), int32(0)
	for _, value := range levels {
		w.counts[value] += change
		below -= (int32(value) - level) >> 31
	}
	w.below += change * below
}

// find returns the value that has so many others before it in order.
func (w *window) find(rank int) uint8 {
	level, below := w.level, w.below
	for ; int(below) > rank; below -= w.counts[level] {
		level--
	}
	for ; int(below+w.counts[level]) <= rank; level++ {
		below += w.counts[level]
	}
	w.level, w.below = level, below
	return level
}
