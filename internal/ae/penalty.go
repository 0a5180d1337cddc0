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

// reader is a penalty that is given the outputs of other layers in place of the code.
type reader interface{ reads(task Task) Network }

// placed is a penalty, with the number of layers that lead to what it reads.
type placed struct {
	Penalty
	layers int
}

func place(p Penalty, task Task) placed {
	if other, ok := p.(reader); ok {
		return placed{p, len(other.reads(task))}
	}
	return placed{p, len(task.Encode())}
}

// Cost is what training lowers.
type Cost struct {
	Total     float64            `json:"total"` // J
	Loss      float64            `json:"loss"`
	Penalties map[string]float64 `json:"penalties,omitempty"` // by name
}
