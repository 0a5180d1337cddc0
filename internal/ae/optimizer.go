package ae

import (
	"math"

	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
)

// Optimizer turns a gradient g into a change of the weights w.
type Optimizer struct {
	Name, Label string
	UsualRate   float64
	Formula     string // in TeX, for the direction that a weight moves against, with \slope for g
	moments     bool   // it keeps running means of g and g², m and v
	// tune completes the update for step t, counted from 1.
	tune  func(u kernel.Update, t float64) kernel.Update
	apply engine.Rule
}

// Optimizers lists the choices.
var Optimizers = []*Optimizer{Adam, SGD}

// SGD is w −= rate × g.
var SGD = &Optimizer{
	Name: "sgd", Label: "SGD", UsualRate: 0.1, Formula: `\slope`,
	tune:  func(u kernel.Update, _ float64) kernel.Update { return u },
	apply: func(w, g, _, _ []float32, u kernel.Update) { kernel.Descend(w, g, u) },
}

const beta1, beta2, epsilon = 0.9, 0.999, 1e-8

// Adam is w −= rate × m̂ / (√v̂ + ε), from Kingma and Ba (2015), where m̂ = m / (1 − β₁ᵗ) and
// v̂ = v / (1 − β₂ᵗ). The two corrections are folded into the rate and ε.
var Adam = &Optimizer{
	Name: "adam", Label: "Adam", UsualRate: 0.002, moments: true, Formula: `\mathrm{Adam}\left(\slope\right)`,
	tune: func(u kernel.Update, t float64) kernel.Update {
		root := math.Sqrt(1 - math.Pow(beta2, t))
		u.Rate *= float32(root / (1 - math.Pow(beta1, t)))
		u.Beta1, u.Beta2, u.Epsilon = beta1, beta2, float32(epsilon*root)
		return u
	},
	apply: kernel.Adam,
}

// Schedule scales the learning rate as training goes on.
type Schedule struct {
	Name, Label string
	Factor      func(progress float64) float64 // progress runs from 0 to 1
}

// Schedules lists the choices.
var Schedules = []*Schedule{
	{Name: "constant", Label: "constant", Factor: func(float64) float64 { return 1 }},
	{Name: "cosine", Label: "cosine", Factor: func(progress float64) float64 { return (1 + math.Cos(math.Pi*progress)) / 2 }},
}
