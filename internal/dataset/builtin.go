package dataset

import "io/fs"

// Sources lists the built-in data sets.
var Sources = []*Source{
	{
		Name: "mnist", Label: "Digits", Count: 60_000, Shape: fixed(28, 28), Load: idxLoader("mnist", digitPen), Labels: idxLabels("mnist"),
		Classes: []string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"},
	},
	{
		Name: "fashion", Label: "Clothes", Count: 12_000, Shape: fixed(28, 28), Load: idxLoader("fashion", clothesPen), Labels: idxLabels("fashion"),
		Classes: []string{"T-shirt", "trousers", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot"},
	},
	{Name: "photos", Label: "Photos", Count: trainingPatches, Patches: true, Shape: patchShape, Load: loadPhotos},
	{Name: "scenes", Label: "Scenes", Count: trainingPatches, Patches: true, Shape: patchShape, Load: loadScenes},
	{
		Name: "spiral", Label: "Spiral", Count: spiralPoints, Points: true, Shape: fixed(2, 1),
		Load: func(fs.FS, Options) (Set, error) { return spiral(), nil },
	},
}

func fixed(width, height int) func(Options) Shape {
	return func(Options) Shape { return Shape{Width: width, Height: height} }
}

func patchShape(o Options) Shape { return Shape{Width: o.Patch, Height: o.Patch} }
