package denoise

import (
	"math"

	"autoencoder-playground/internal/dataset"
)

// Method is a way to clean a window of a picture. The zero value of each number suits one that only copies.
type Method struct {
	Name string

	margin   int     // how far away a pixel can be and still change the answer
	grid     int     // windows start at multiples of this
	values   int     // that it holds for each pixel of a window
	products float64 // for each value of a window
	averages bool    // its answer is about the mean of the noisy values that a pixel might have had
	start    func(window dataset.Shape) cleaner
}

// cleaner answers windows of one shape, on one goroutine. It may overwrite them, and its answer is good until the next.
type cleaner func(window []float32) []float32

// Unchanged gives the input back.
var Unchanged = Method{Name: "input", start: func(dataset.Shape) cleaner { return func(window []float32) []float32 { return window } }}

// basis turns red, green and blue into three planes that are each cleaned as a grey picture. Its rows are
// orthogonal, and of one length.
type basis [3][3]float32

var (
	rgb = basis{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	// opponent is brightness and two differences of colours, as in Dabov and others, "Color image denoising via sparse
	// 3D collaborative filtering" (2007). Gaussian noise keeps its level there, while nearly all detail goes into
	// the first plane and the other two are smooth, and so easy to clean.
	opponent = basis{{1 / sqrt3, 1 / sqrt3, 1 / sqrt3}, {1 / math.Sqrt2, 0, -1 / math.Sqrt2}, {1 / sqrt6, -2 / sqrt6, 1 / sqrt6}}
)

const sqrt3, sqrt6 = 1.7320508075688772, sqrt3 * math.Sqrt2

func (b basis) scaled(factor float32) basis {
	for i := range 9 {
		b[i/3][i%3] *= factor
	}
	return b
}

// plane returns one plane of a colour window. Mid-grey is 0.5 in all of them.
func (b basis) plane(i int, window, buffer []float32) []float32 {
	plane, red, green, blue := resized(buffer, len(window)/3), b[i][0], b[i][1], b[i][2]
	for p := range plane {
		plane[p] = 0.5 + red*(window[3*p]-0.5) + green*(window[3*p+1]-0.5) + blue*(window[3*p+2]-0.5)
	}
	return plane
}

// byPlanes cleans colour windows with a grey cleaner for each plane.
func (b basis) byPlanes(grey ...cleaner) cleaner {
	inverse := b.scaled(1 / (b[0][0]*b[0][0] + b[0][1]*b[0][1] + b[0][2]*b[0][2]))
	var plane, answer []float32
	return func(window []float32) []float32 {
		answer = resized(answer, len(window))
		for p := range answer {
			answer[p] = 0.5
		}
		for i, clean := range grey {
			plane = b.plane(i, window, plane)
			red, green, blue := inverse[i][0], inverse[i][1], inverse[i][2]
			for p, value := range clean(plane) {
				answer[3*p] += red * (value - 0.5)
				answer[3*p+1] += green * (value - 0.5)
				answer[3*p+2] += blue * (value - 0.5)
			}
		}
		return answer
	}
}

// asColour cleans grey windows with a cleaner of colour.
func asColour(clean cleaner) cleaner {
	var colour []float32
	return func(window []float32) []float32 {
		colour = resized(colour, 3*len(window))
		for i := range colour {
			colour[i] = window[i/3]
		}
		answer := clean(colour)
		for p := range window {
			window[p] = (answer[3*p] + answer[3*p+1] + answer[3*p+2]) / 3
		}
		return window
	}
}
