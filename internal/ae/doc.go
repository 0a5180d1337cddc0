// Package ae is the mathematics of autoencoders. It knows nothing of sessions, settings or pictures.
//
// One image goes through a model like this:
//
//	x̃ = noise(x)          the corrupted input                noise.go
//	z = f(W x̃ + b)        the code, from the encoder         layer.go, activation.go
//	x̂ = g(Vᵀ z + c)       the reconstruction; V = W if tied  model.go
//
// and training lowers, for a batch of B images,
//
//	J = 1/B Σ loss(x̂, x) + β Σⱼ KL(ρ ‖ ȳⱼ) + λ/2 Σ w²        loss.go, sparsity.go
//
// by backpropagation (trainer.go) and gradient descent (optimizer.go). A batch is a matrix with one
// image in each row. In a layer, a is the weighted sum, y = f(a) the output, and δ = ∂J/∂a times B.
package ae

import "autoencoder-playground/internal/kernel"

// Matrix is a matrix of float32.
type Matrix = kernel.Matrix
