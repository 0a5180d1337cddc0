package ae

import "autoencoder-playground/internal/engine"

// Penalty is a term that the cost adds to the loss. It may keep what Measure finds for the calls that follow, so
// each trainer needs its own.
type Penalty interface {
	Name() string
	// Formula is its TeX.
	Formula() string
	// Applies reports whether it has a meaning in a task.
	Applies(task Task) bool
	// Measure returns its value for a batch with the codes z.
	Measure(t *Trainer, z Matrix) float64
	// Backward adds its derivative to dz, for the images with the codes z.
	Backward(dz, z Matrix)
	// Gradient adds its derivatives with respect to the parameters.
	Gradient(g *engine.Gradient)
}

// Cost is what training lowers.
type Cost struct {
	Total     float64            `json:"total"` // J
	Loss      float64            `json:"loss"`
	Penalties map[string]float64 `json:"penalties,omitempty"` // by name
}
