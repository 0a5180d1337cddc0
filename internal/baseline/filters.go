package baseline

import (
	"math"

	"autoencoder-playground/internal/dataset"
)

// Both filters repeat the outermost pixels beyond the image's edge.

// ByChannel applies a filter to each colour of an image alone.
func ByChannel(filter func(y, x []float32, width int), y, x []float32, shape dataset.Shape) {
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

const blurRadius = 3

var blurWeights = func() (weights [2*blurRadius + 1]float32) {
	for i := range weights {
		distance := float64(i - blurRadius)
		weights[i] = float32(math.Exp(-distance*distance/2) / math.Sqrt(2*math.Pi))
	}
	return weights
}()

// Blur sets y to the image x under a Gaussian blur with σ = 1 pixel.
func Blur(y, x []float32, width int) {
	height, column := len(x)/width, make([]float32, width+2*blurRadius)
	for row := range height {
		inside := column[blurRadius:][:width]
		clear(inside)
		for i, weight := range blurWeights {
			for p, value := range x[max(0, min(height-1, row+i-blurRadius))*width:][:width] {
				inside[p] += weight * value
			}
		}
		for i := range blurRadius {
			column[i], column[blurRadius+width+i] = inside[0], inside[width-1]
		}
		for p := range width {
			var sum float32
			for i, weight := range blurWeights {
				sum += weight * column[p+i]
			}
			y[row*width+p] = sum
		}
	}
}

// Median sets each pixel of y to the median of the 3×3 pixels around it in x. With each column of three
// in order, that is the median of the largest low, the median middle and the smallest high.
func Median(y, x []float32, width int) {
	height := len(x) / width
	for row := range height {
		above, below := x[max(0, row-1)*width:], x[min(height-1, row+1)*width:]
		column := func(p int) [3]float32 { return inOrder(above[p], x[row*width+p], below[p]) }
		left, centre := column(0), column(0)
		for p := range width {
			right := column(min(width-1, p+1))
			low, high := max(left[0], centre[0], right[0]), min(left[2], centre[2], right[2])
			y[row*width+p] = inOrder(low, inOrder(left[1], centre[1], right[1])[1], high)[1]
			left, centre = centre, right
		}
	}
}

func inOrder(a, b, c float32) [3]float32 {
	low, high := min(a, b), max(a, b)
	return [3]float32{min(low, c), max(low, min(high, c)), max(high, c)}
}
