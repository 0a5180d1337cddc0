package figure

import (
	"cmp"
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/kernel"
)

func columnMeans(m ae.Matrix) []float32 {
	means := make([]float32, m.Cols)
	for i := range m.Rows {
		kernel.Add(means, m.Row(i))
	}
	for j := range means {
		means[j] /= float32(m.Rows)
	}
	return means
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// largestFirst returns the numbers below n in falling order of a value.
func largestFirst(n int, value func(int) float32) []int {
	order := upTo(n)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(value(b), value(a)) })
	return order
}

func difference(a, b ae.Matrix) ae.Matrix {
	d := kernel.NewMatrix(a.Rows, a.Cols)
	kernel.Difference(d.Padded(), a.Padded(), b.Padded())
	return d
}

// largest returns the index of the value furthest from 0.
func largest(values []float32) int {
	return largestFirst(len(values), func(i int) float32 { return float32(math.Abs(float64(values[i]))) })[0]
}

func squaredDistance(a, b []float32) float64 {
	return float64(kernel.Difference(make([]float32, len(a)), a, b))
}

// channel returns one of some maps.
func channel(values []float32, unit, channels int) []float32 {
	one := make([]float32, len(values)/channels)
	for place := range one {
		one[place] = values[place*channels+unit]
	}
	return one
}

func isNaN(value float32) bool { return math.IsNaN(float64(value)) }

// magnitude is the distance from 0 of the furthest of some values, leaving out NaN.
func magnitude(values ...float32) (furthest float32) {
	for _, value := range values {
		if !isNaN(value) {
			furthest = max(furthest, value, -value)
		}
	}
	return furthest
}

func rowOf(values ...float32) ae.Matrix {
	m := kernel.NewMatrix(1, len(values))
	copy(m.Row(0), values)
	return m
}
