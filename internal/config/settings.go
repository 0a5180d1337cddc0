// Package config says what can be trained: the settings, the document that holds them, its edits and its limits.
package config

import (
	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/dataset"
)

//go:generate go run ./gen ../../docs/settings.md

// Limits on one experiment, beyond the range of each setting.
const (
	MaxBytes       = 1 << 20
	MaxRuns        = 8
	MaxRepeats     = 5
	MaxChanges     = 5_000
	MaxEpochs      = 100_000
	MaxLayers      = 8
	MaxChannels    = 256
	MaxWeights     = 25_000_000    // in all runs together
	MaxActivations = 50_000_000    // a batch's values in every layer of all runs
	MaxImageValues = 2_000_000     // the same for one image, which bounds what showing a run takes
	MaxProducts    = 1_000_000_000 // multiplications for one image in all runs, which bounds how long scoring takes
)

// Settings is everything about one run, with nothing left to a default.
type Settings struct {
	Dataset   string   `json:"dataset"`
	Patch     int      `json:"patch"`
	Size      int      `json:"size"`
	Invert    bool     `json:"invert"`
	Transpose bool     `json:"transpose"`
	Contrast  string   `json:"contrast"`
	TrainSize int      `json:"train_size"`
	Holdout   int      `json:"holdout"`
	Classes   []string `json:"classes"`
	Seed      int      `json:"seed"`
	Repeats   int      `json:"repeats"`
	Epochs    int      `json:"epochs"`
	Batch     int      `json:"batch"`
	TestNoise string   `json:"test_noise"`
	TestLevel float64  `json:"test_level"`

	Name        string  `json:"name"`
	Colour      int     `json:"colour"`
	Conv        []int   `json:"conv"`
	Strides     []int   `json:"strides"`
	Skips       bool    `json:"skips"`
	Layers      []int   `json:"layers"`
	Hidden      string  `json:"hidden"`
	Code        string  `json:"code"`
	Output      string  `json:"output"`
	Tied        bool    `json:"tied"`
	Loss        string  `json:"loss"`
	Target      string  `json:"target"`
	Noise       string  `json:"noise"`
	Level       float64 `json:"level"`
	Vary        bool    `json:"vary"`
	Told        bool    `json:"told"`
	Variational float64 `json:"variational"`
	Rho         float64 `json:"rho"`
	Beta        float64 `json:"beta"`
	L1          float64 `json:"l1"`
	TopK        int     `json:"topk"`
	Decay       float64 `json:"decay"`
	Optimizer   string  `json:"optimizer"`
	Rate        float64 `json:"rate"`
	Schedule    string  `json:"schedule"`
	Pretrain    int     `json:"pretrain"`
	Labels      int     `json:"labels"`

	source *dataset.Source
}

var (
	sources     = newMenu(dataset.Sources, func(s *dataset.Source) Choice { return Choice{s.Name, s.Label} })
	activations = newMenu(ae.Activations, func(a *ae.Activation) Choice { return Choice{a.Name, a.Label} })
	noises      = newMenu(ae.Noises, func(n *ae.Noise) Choice { return Choice{n.Name, n.Label} })
	losses      = newMenu(ae.Losses, func(l *ae.Loss) Choice { return Choice{l.Name, l.Label} })
	optimizers  = newMenu(ae.Optimizers, func(o *ae.Optimizer) Choice { return Choice{o.Name, o.Label} })
	schedules   = newMenu(ae.Schedules, func(s *ae.Schedule) Choice { return Choice{s.Name, s.Label} })

	levels = []float64{0, 0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1}
)

// Declared is every setting. The parser, the page's controls and docs/settings.md are all made from it.
var Declared = []Setting{
	{
		Name: "dataset", Label: "Data", Group: "data", Kind: OneOf, Default: "mnist", Choices: sources.choices,
		Other: "an upload's id or, on the command line, a path",
		Help:  "The images to learn from.",
	},
	{
		Name: "patch", Label: "Patch size", Group: "data", Kind: Whole, Default: 12, Min: 4, Max: dataset.MaxSide, Stops: []float64{4, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64},
		Help: "The side of a patch cut from the photographs, in pixels. Photos stop at 32.",
	},
	{
		Name: "size", Label: "Image size", Group: "images", Kind: Whole, Unset: "automatic", Min: 2, Max: dataset.MaxSide, Stops: []float64{8, 12, 16, 24, 28, 32, 48, 64},
		Help: "The side that your own images are scaled to, after their middle square is cut out. Automatic is their own size, or 32 if above 64.",
	},
	{
		Name: "invert", Label: "Invert", Group: "images", Kind: Switch, Default: false, Choices: []Choice{{false, "as they are"}, {true, "inverted"}},
		Help: "Swaps light and dark in your own images. Light ink on black learns best.",
	},
	{
		Name: "transpose", Label: "Transpose", Group: "images", Kind: Switch, Default: false, Choices: []Choice{{false, "as they are"}, {true, "transposed"}},
		Help: "Swaps rows and columns in your own images. EMNIST is stored sideways.",
	},
	{
		Name: "contrast", Label: "Contrast", Group: "images", Kind: OneOf, Unset: "automatic", Choices: []Choice{{"normalised", "normalised"}, {"kept", "kept"}},
		Help: "Your own photograph's patches are normalised as Photos are, or kept and turned as Scenes are. Automatic keeps them for convolutions, and above 32 pixels.",
	},
	{
		Name: "noise", Label: "Noise", Group: "noise", PerRun: true, Live: true, Kind: OneOf, Default: "gaussian", Choices: noises.choices,
		Help:     "What corrupts each input, afresh on every step.",
		Contrast: []any{"none", "gaussian", "masking"},
	},
	{
		Name: "level", Label: "Noise level", Group: "noise", PerRun: true, Live: true, Kind: Number, Default: 0.5, Max: 8, Stops: levels,
		Help:     "σ for Gaussian noise; for the others, the fraction of pixels hit.",
		Contrast: []any{0.1, 0.3, 0.5, 1},
	},
	{
		Name: "vary", Label: "Vary the level", Group: "noise", PerRun: true, Live: true, Kind: Switch, Default: false, Choices: []Choice{{false, "one level"}, {true, "varied levels"}},
		Help: "Each training image gets a level of its own, from 0 up to the noise level. The test noise stays fixed.",
	},
	{
		Name: "told", Label: "Tell it the level", Group: "noise", PerRun: true, Kind: Switch, Default: false, Choices: []Choice{{false, "not told σ"}, {true, "told σ"}},
		Help: "The σ of each image's Gaussian noise is one more input. With varied levels, that makes a diffusion model.",
	},
	{
		Name: "test_noise", Label: "Test noise", Group: "test", Live: true, Kind: OneOf, Unset: "the top-level noise at the start", Choices: noises.choices,
		Help: "The fixed noise that every run is shown and scored on.",
	},
	{
		Name: "test_level", Label: "Test level", Group: "test", Live: true, Kind: Number, Unset: "the top-level level at the start", Max: 8, Stops: levels,
		Help: "How strong the test noise is.",
	},
	{
		Name: "conv", Label: "Convolutions", Group: "network", PerRun: true, Kind: Widths, Default: []int{}, Min: 1, Max: MaxChannels,
		Help:     "The channels of 3×3 convolutions that come before the dense layers.",
		Contrast: []any{[]int{}, []int{16}, []int{16, 32}},
	},
	{
		Name: "strides", Label: "Strides", Group: "network", PerRun: true, Kind: Widths, Unset: "2 for each", Min: 1, Max: 2,
		Help: "One for each convolution. A stride of 2 halves the sides of its maps, and 1 keeps them.",
	},
	{
		Name: "layers", Label: "Layers", Group: "network", PerRun: true, Kind: Widths, Default: []int{128}, Min: 1, Max: 4096,
		Help:     "The encoder's dense widths. The last is the code, and the decoder mirrors them. After convolutions there may be none.",
		Contrast: []any{[]int{2}, []int{8}, []int{32}, []int{128}},
	},
	{
		Name: "skips", Label: "Skips", Group: "network", PerRun: true, Kind: Switch, Default: false, Choices: []Choice{{false, "no skips"}, {true, "skips"}},
		Help: "Adds each convolution's input to its mirror's sums, so that fine detail need not pass through the code.",
	},
	{
		Name: "hidden", Label: "Activation", Group: "network", PerRun: true, Kind: OneOf, Default: "relu", Choices: activations.choices,
		Help: "The function that each hidden unit applies to its weighted sum.",
	},
	{
		Name: "code", Label: "Code activation", Group: "network", PerRun: true, Kind: OneOf, Unset: "automatic", Choices: activations.choices,
		Help: "Automatic is linear for a variational code, and for a dense one above other layers unless it is sparse or pre-trained. It is otherwise as the hidden units.",
	},
	{
		Name: "output", Label: "Output", Group: "network", PerRun: true, Kind: OneOf, Default: "sigmoid", Choices: []Choice{{"sigmoid", "sigmoid"}, {"linear", "linear"}},
		Help: "A sigmoid keeps each pixel between 0 and 1.",
	},
	{
		Name: "tied", Label: "Weights", Group: "network", PerRun: true, Kind: Switch, Default: true, Choices: []Choice{{true, "tied"}, {false, "untied"}},
		Help: "A tied decoder uses the encoder's weights transposed, and its own biases.",
	},
	{
		Name: "variational", Label: "Variational", Group: "network", PerRun: true, Live: true, Kind: Number, Default: 0.0, Max: 100, Stops: []float64{0, 0.01, 0.03, 0.1, 0.3, 1, 2, 4, 10, 30},
		Help:     "Above 0, the code is sampled from a μ and a σ, and this weighs their KL from N(0, 1). Going to or from 0 starts training again.",
		Contrast: []any{0, 1, 4},
	},
	{
		Name: "beta", Label: "Sparsity β", Group: "sparsity", PerRun: true, Live: true, Kind: Number, Default: 0.0, Max: 100, Stops: []float64{0, 0.1, 0.3, 1, 3, 10},
		Help:     "The weight of the penalty Σ KL(ρ ‖ a unit's mean over the batch).",
		Contrast: []any{0, 0.3, 3},
	},
	{
		Name: "rho", Label: "Target activation ρ", Group: "sparsity", PerRun: true, Live: true, Kind: Number, Default: 0.05, Min: 0.0001, Max: 0.99, Stops: []float64{0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5},
		Help:     "How active each code unit should be on average.",
		Contrast: []any{0.02, 0.1, 0.3},
	},
	{
		Name: "l1", Label: "L1 penalty", Group: "sparsity", PerRun: true, Live: true, Kind: Number, Default: 0.0, Max: 100, Stops: []float64{0, 0.003, 0.01, 0.03, 0.1, 0.3, 1},
		Help:     "The weight of a price on each code unit's size, times the length of what it adds in the decoder.",
		Contrast: []any{0, 0.03, 0.3},
	},
	{
		Name: "topk", Label: "Top-k", Group: "sparsity", PerRun: true, Kind: Whole, Default: 0, Max: 4096, Stops: []float64{0, 2, 5, 10, 15, 25, 50},
		Help:     "Above 0, the code keeps only its k largest units. In training, k falls from 100 over the first half.",
		Contrast: []any{0, 5, 15},
	},
	{
		Name: "decay", Label: "Weight decay λ", Group: "sparsity", PerRun: true, Live: true, Kind: Number, Default: 0.0, Max: 10, Stops: []float64{0, 0.00001, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1},
		Help:     "Adds λ/2 Σ w², which shrinks the weights that do no work.",
		Contrast: []any{0, 0.001, 0.01},
	},
	{
		Name: "pretrain", Label: "Pre-training", Group: "stacking", PerRun: true, Kind: Whole, Default: 0, Max: 1000, Stops: []float64{0, 1, 2, 3, 5, 10},
		Help:     "Epochs for each layer in turn, on the codes of the layers below, before the whole is trained.",
		Contrast: []any{0, 2},
	},
	{
		Name: "labels", Label: "Labels", Group: "stacking", PerRun: true, Kind: Whole, Default: 0, Max: 1e6, Stops: []float64{0, 100, 300, 1000, 3000, 10_000, 60_000},
		Help:     "Above 0, the epochs train the encoder and a softmax on this many labelled clean images.",
		Contrast: []any{100, 1000, 10_000},
	},
	{
		Name: "epochs", Label: "Epochs", Group: "training", Live: true, Kind: Whole, Default: 5, Min: 1, Max: MaxEpochs, Stops: []float64{1, 2, 3, 5, 10, 20, 30, 50, 100, 240, 500},
		Help: "One epoch is as many images as the training set holds.",
	},
	{
		Name: "rate", Label: "Learning rate", Group: "training", PerRun: true, Live: true, Kind: Number, Default: 0.002, Min: 1e-9, Max: 1000, Stops: []float64{0.0001, 0.0003, 0.001, 0.002, 0.003, 0.005, 0.01, 0.03, 0.1, 0.3, 1, 3},
		Help:     "The size of a step. Adam likes about 0.002, and SGD about 0.1.",
		Contrast: []any{0.0001, 0.002, 0.03},
	},
	{
		Name: "optimizer", Label: "Optimizer", Group: "training", PerRun: true, Kind: OneOf, Default: "adam", Choices: optimizers.choices,
		Help: "SGD follows the gradient. Adam gives each weight a step size of its own.",
	},
	{
		Name: "schedule", Label: "Schedule", Group: "training", PerRun: true, Kind: OneOf, Default: "constant", Choices: schedules.choices,
		Help: "A cosine schedule lowers the rate to 0 by the end of each phase.",
	},
	{
		Name: "loss", Label: "Loss", Group: "training", PerRun: true, Kind: OneOf, Default: "squared", Choices: losses.choices,
		Help: "What training lowers, summed over pixels. Every run is still scored by squared error.",
	},
	{
		Name: "target", Label: "Target", Group: "training", PerRun: true, Kind: OneOf, Default: "clean", Choices: []Choice{{"clean", "clean image"}, {"input", "noisy input"}, {"twin", "noisy twin"}},
		Help: "What the output should match. Aiming at the noisy input teaches the network to copy. A twin is a second copy with noise of its own.",
	},
	{
		Name: "batch", Label: "Batch size", Group: "training", Kind: Whole, Default: 64, Min: 1, Max: 60_000, Stops: []float64{1, 4, 8, 16, 32, 64, 128, 256, 512},
		Help: "How many images each step averages over.",
	},
	{
		Name: "classes", Label: "Classes", Group: "training", Kind: Names, Unset: "all", Min: 1, Max: dataset.MaxClasses,
		Help: "Train on only these classes. The test set keeps them all, so the others are anomalies.",
	},
	{
		Name: "train_size", Label: "Training images", Group: "training", Kind: Whole, Unset: "all", Min: 1, Max: 1e6, Stops: []float64{20, 100, 500, 2000, 5000, 10_000},
		Help: "Train on only the first so many images, to show overfitting.",
	},
	{
		Name: "holdout", Label: "Held-out images", Group: "training", Kind: Whole, Default: 0, Max: 1e6, Stops: []float64{0, 1000, 2000, 5000},
		Help: "Score on this many of the last training images instead, to choose settings without seeing the test set.",
	},
	{
		Name: "seed", Label: "Seed", Group: "training", Kind: Whole, Default: 1, Max: 1<<53 - 1,
		Help: "Decides the starting weights, the order of the images and the noise.",
	},
	{
		Name: "repeats", Label: "Repeats", Group: "training", Kind: Whole, Default: 1, Min: 1, Max: MaxRepeats, Stops: []float64{1, 2, 3, 4, 5},
		Help: "Trains every run on this many seeds, to show how much is luck. Pictures and exports are of the first.",
	},
	{
		Name: "name", Label: "Name", Group: "run", PerRun: true, Live: true, Kind: Text, Unset: "what sets it apart", Min: 1, Max: 60,
		Help: "What the run is called in the figures.",
	},
	{
		Name: "colour", Label: "Colour", Group: "run", PerRun: true, Kind: Whole, Unset: "the first that is free", Min: 1, Max: MaxRuns,
		Help: "Which of the figures' colours the run has. No two share one.",
	},
}
