// Package figure decides what each figure shows of a snapshot, and has package render draw it.
package figure

import (
	"slices"

	"autoencoder-playground/internal/render"
)

// Kind describes one figure. The page makes its tabs from these, so a new figure needs only an entry here.
type Kind struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Help  string `json:"help"`
	Card  string `json:"card"`   // where on the page it goes
	OfRun bool   `json:"of_run"` // it shows one run: the first, unless another is chosen
	Slow  bool   `json:"-"`      // training redraws it only a few times a second, since it costs the server or the page much
	needs []need
	draw  func(scene) render.Figure
}

// Kinds lists every figure.
var Kinds = slices.Concat(stations, tabs, tools)

var stations = []Kind{
	{Name: "clean", Title: "Clean", Card: "network", OfRun: true, draw: cleanImage},
	{Name: "noisy", Title: "Noisy", Card: "network", OfRun: true, draw: noisyImage},
	{Name: "code", Title: "Code", Card: "network", OfRun: true, draw: code},
	{Name: "answer", Title: "Reconstruction", Card: "network", OfRun: true, draw: answer},
}

// tabs are the figures in the page's cards.
var tabs = []Kind{
	{
		Name: "triples", Title: "Reconstructions", Card: "images", draw: triples,
		Help: "Test images that no network trained on. At the right is each row's squared error per image, then the same in decibels (PSNR): 3 dB more is half the error. Gaussian noise is shown and scored clipped to black and white, though the networks get it unclipped.",
	},
	{
		Name: "photo", Title: "Whole photo", Card: "images", Slow: true, needs: []need{patches}, draw: photo,
		Help: "A photograph that no patch was cut from, unless it is your own. On scenes, a network of convolutions alone takes it in one piece, as the blur and the median do. Otherwise overlapping patches go through one by one, and the answers are averaged. Those of photos go less their mean.",
	},
	{
		Name: "loss", Title: "Error", Card: "errors", Slow: true, draw: errorCurves,
		Help: "Squared error on fixed samples of images. The test has the test noise; training has the noise and target that the run trains on. Where those are the same, a gap between the two is overfitting.",
	},
	{
		Name: "bottleneck", Title: "By code size", Card: "errors", Slow: true, needs: []need{noLabels, noSkips}, draw: bottleneck,
		Help: "Each run's latest test error, beside that of PCA: the best linear way to keep as many numbers of a clean image. A run with skips has no bottleneck, and is left out.",
	},
	{
		Name: "robustness", Title: "By noise level", Card: "errors", Slow: true, needs: []need{noLabels}, draw: robustness,
		Help: "How each run copes with more or less noise than it was trained on. Higher is better. The baselines are tuned anew for each level.",
	},
	{
		Name: "filters", Title: "Filters", Card: "filters", draw: filters,
		Help: "Each tile is one unit's weights, scaled alone: it is excited by ink on the red, and held back by ink on the blue. For colour images, it is excited by the colours that it shows. A convolution slides its few weights over the whole image.",
	},
	{
		Name: "activity", Title: "Unit means", Card: "inside", Slow: true, needs: []need{unitMeans, smallCode}, draw: activity,
		Help: "Each code unit's mean activation on test images, in order. The penalty pulls every one towards ρ.",
	},
	{
		Name: "activations", Title: "Activations", Card: "inside", Slow: true, needs: []need{unitMeans, smallCode}, draw: activations,
		Help: "Single activations of single units. Their mean is about ρ, yet most are near 0 and a few are high.",
	},
	{
		Name: "parts", Title: "Parts", Card: "inside", OfRun: true, needs: []need{sparseCode, noLabels, images, noSkips, smallCode}, draw: buildUp,
		Help: "The chosen image as the decoder filters of its most active units. Under each is the unit's activation; below, the picture from those so far, with the other units at their means.",
	},
	{
		Name: "cost", Title: "Cost", Card: "inside", OfRun: true, Slow: true, needs: []need{penalty}, draw: cost,
		Help: "What training lowers, split into the loss and the penalties.",
	},
	{
		Name: "kl", Title: "KL", Card: "inside", Slow: true, needs: []need{unitMeans, smallCode}, draw: klCurve,
		Help: "What one unit costs for its mean activation. It is 0 at ρ, and the dots are the units.",
	},
	{
		Name: "labels", Title: "Label error", Card: "inside", Slow: true, needs: []need{labels}, draw: labelCurves,
		Help: "Test images misclassified, from the moment that each run starts on the labels.",
	},
	{
		Name: "confusion", Title: "Confusion", Card: "inside", OfRun: true, Slow: true, needs: []need{labels}, draw: confusion,
		Help: "How many test images of each class were given each answer. Everything off the diagonal is a mistake.",
	},
	{
		Name: "mistakes", Title: "Mistakes", Card: "inside", Slow: true, needs: []need{labels}, draw: mistakes,
		Help: "The first test images that each run gets wrong, with its answer.",
	},
	{
		Name: "hierarchy", Title: "Local to whole", Card: "inside", OfRun: true, Slow: true, needs: []need{convolves}, draw: hierarchy,
		Help: "Each frame is one unit, with the pieces of clean test images that excite it most, cut to what it can see. Each layer sees further than the one below, and a dense one sees the whole image. The units are the first of their layer that are ever active.",
	},
	{
		Name: "features", Title: "Features", Card: "inside", OfRun: true, Slow: true, needs: []need{deep, images, allDense}, draw: features,
		Help: "A few units of each layer, with the test images that excite them most. Above layer 1 a filter is an approximation: the weights multiplied out, ignoring the activations. Spans widen with depth when the layers are pre-trained one by one; in a network trained all at once they need not.",
	},
}

// tools are the figures of the exploring tools. The card of each is its tool's name.
var tools = []Kind{
	{
		Name: "drawing", Title: "Draw", Card: "draw", draw: drawing,
		Help: "What each run makes of an input of your own. On images, the error map is red for ink that the output adds and blue for ink that it misses (in colour, grey is no error). Behind a narrow code, something unlike the data has a much higher error than usual.",
	},
	{
		Name: "codemap", Title: "Code map", Card: "map", OfRun: true, Slow: true, needs: []need{smallCode}, draw: codeMap,
		Help: "Each dot is a test image, placed by its code. A code of more than two numbers is seen on the plane where it varies most.",
	},
	{Name: "decoded", Title: "The point, decoded", Card: "map", OfRun: true, Slow: true, needs: []need{noSkips, smallCode}, draw: decoded},
	{Name: "codegrid", Title: "The map, decoded", Card: "map", OfRun: true, Slow: true, needs: []need{images, noSkips, smallCode}, draw: codeGrid},
	{
		Name: "sliders", Title: "Sliders", Card: "sliders", OfRun: true, Slow: true, needs: []need{images, noSkips, smallCode}, draw: sliders,
		Help: "Each slider is one number of the image's code, over the range that it has on test images. Move one to see what it stands for.",
	},
	{
		Name: "walk", Title: "Walk", Card: "walk", needs: []need{images, noSkips}, draw: walk,
		Help: "From one image to another in even steps. Mixing the pixels only fades one into the other; each other row mixes the two codes and decodes the mix.",
	},
	{
		Name: "buildup", Title: "Build up", Card: "build", Slow: true, needs: []need{images, noSkips, smallCode}, draw: buildUp,
		Help: "The decoder's filters, each with its unit's activation, and under them the picture from the units so far. The most unusual units come first, and the rest are held at their means. Where the code is feature maps, it adds a whole map at a time.",
	},
	{
		Name: "unit", Title: "One unit", Card: "unit", OfRun: true, Slow: true, needs: []need{images}, draw: unitAtWork,
		Help: "One unit's weights, and the test images that excite it most. Switch it off to see what their reconstructions lose. A convolution's unit is a whole feature map.",
	},
	{Name: "filter", Title: "One filter", Card: "unit", OfRun: true, needs: []need{images}, draw: filter},
	{
		Name: "maps", Title: "Feature maps", Card: "maps", OfRun: true, Slow: true, needs: []need{convolves}, draw: featureMaps,
		Help: "Each small picture is a map of where one kernel finds its pattern: colour above 0 and dark grey below, each on its own scale. A mirror undoes the layer of its number. Point at a place for the pixels that it sees and the sum that made it.",
	},
	{Name: "sum", Title: "One sum", Card: "maps", OfRun: true, Slow: true, needs: []need{convolves}, draw: windowSum},
	{
		Name: "shifted", Title: "Shift", Card: "shift", Slow: true, needs: []need{images, placed, noLabels}, draw: shifted,
		Help: "The test images, moved from where training had them; their left edge fills the gap. A convolution has the same weights everywhere, and a dense layer other ones for each place, so even a dense code above convolutions can suffer.",
	},
	{Name: "shifts", Title: "By shift", Card: "shift", Slow: true, needs: []need{images, placed, noLabels}, draw: shifts},
	{
		Name: "step", Title: "Slow motion", Card: "step", OfRun: true, Slow: true, draw: step,
		Help: "The next step of training, with its real batch, noise and numbers.",
	},
	{
		Name: "cleaned", Title: "Clean a picture", Card: "cleaning", OfRun: true, Slow: true, draw: cleaned,
		Help: "Drop a photograph or a scan on the page, and it comes back at its own size. Only you can see it. Drag the divider to compare, and zoom in to single pixels.",
	},
	{Name: "gallery", Title: "Test images", Card: "none", Slow: true, needs: []need{images}, draw: gallery},
}
