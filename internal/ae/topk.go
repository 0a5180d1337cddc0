package ae

import (
	"fmt"
	"math"
)

// TopK keeps the K largest of its inputs, and sets the others to 0. It is from Makhzani and Frey, "k-sparse
// autoencoders" (2013).
type TopK struct{ K, Units int }

// StartingK is how many units are kept when training begins. With only K from the start, the others would never
// get a gradient.
func (t TopK) StartingK() int { return max(t.K, min(100, t.Units)) }

// kept falls to K over the first half of training.
func (t TopK) kept(progress float64) int {
	return t.K + int(math.Ceil(float64(t.StartingK()-t.K)*max(0, 1-2*progress)))
}

func (t TopK) Outputs() int { return t.Units }

// Forward keeps the earlier of equal inputs.
func (t TopK) Forward(b Batch) {
	k := t.kept(b.Progress)
	for i := range b.X.Rows {
		x, y := b.X.Row(i), b.Y.Row(i)
		copy(y, x)
		least, ties := kthLargest(y, k), 0
		for _, value := range y[:k] {
			if value == least {
				ties++
			}
		}
		for j, value := range x {
			if value == least {
				ties--
			}
			y[j] = value
			if value < least || value == least && ties < 0 {
				y[j] = 0
			}
		}
	}
}

// Backward passes dy through the units that were kept.
func (t TopK) Backward(b Batch) {
	for i := range b.X.Rows {
		dx := b.DX.Row(i)
		for j, y := range b.Y.Row(i) {
			if y == 0 {
				dx[j] = 0
			}
		}
	}
}

func (t TopK) Formula(x string, _ Letters) string {
	return fmt.Sprintf(`\mathrm{top}_{%d}(%s)`, t.K, x)
}

// kthLargest also moves the k largest values to the front. It is Hoare's quickselect.
func kthLargest(values []float32, k int) float32 {
	for low, high := 0, len(values)-1; low < high; {
		pivot, i, j := values[(low+high)/2], low, high
		for i <= j {
			for values[i] > pivot {
				i++
			}
			for values[j] < pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < k-1 {
			low = i
		}
		if i > k-1 {
			high = j
		}
	}
	return values[k-1]
}
