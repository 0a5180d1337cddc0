package dataset

import (
	"embed"
	"fmt"
	"sync"
)

//go:embed data
var files embed.FS

// Set is a data set, split into the images to train on and the images to test on.
type Set struct {
	Train, Test Images
	Photo       *Photo // where the images are patches, a photograph that none was cut from
}

// Source describes a built-in data set, which can be checked against without loading it.
type Source struct {
	Name, Label string
	Count       int // of training images
	Classes     []string
	Points      bool // each "image" is a point in the plane
	Pen         Pen
	Shape       func(patch int) Shape
	Load        func(patch int) Set
}

// Sources lists the built-in data sets.
var Sources = []Source{
	{
		Name: "mnist", Label: "Digits", Count: 60_000, Pen: digitPen, Shape: fixed(28, 28), Load: once(func() Set { return loadIDX("mnist") }),
		Classes: []string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"},
	},
	{
		Name: "fashion", Label: "Clothes", Count: 12_000, Pen: clothesPen, Shape: fixed(28, 28), Load: once(func() Set { return loadIDX("fashion") }),
		Classes: []string{"T-shirt", "trousers", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot"},
	},
	{Name: "photos", Label: "Photos", Count: trainingPatches, Pen: patchPen, Shape: square, Load: loadPatches},
	{Name: "spiral", Label: "Spiral", Count: spiralPoints, Shape: fixed(2, 1), Load: once(spiral), Points: true},
}

func fixed(width, height int) func(int) Shape {
	return func(int) Shape { return Shape{width, height} }
}

func square(side int) Shape { return Shape{side, side} }

func once(load func() Set) func(int) Set {
	set := sync.OnceValue(load)
	return func(int) Set { return set() }
}

// must is for errors in the embedded files, which only a broken build can have.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("embedded data: %w", err))
	}
	return value
}
