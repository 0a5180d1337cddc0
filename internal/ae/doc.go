// Package ae is the mathematics of autoencoders. It knows nothing of sessions, settings or pictures.
//
// One image goes through a model like this:
//
//	x̃ = noise(x)          the corrupted input                noise.go
//	z = f(W x̃ + b)        the code, from the encoder         dense.go, activation.go, topk.go
//	x̂ = g(Vᵀ z + c)       the reconstruction; V = W if tied  model.go
//
// In place of W x̃, the outer layers may be convolutions (conv.go), with skips to their mirrors (skip.go).
// A model generates images if it is told the level of its noise (tell.go, diffusion.go), or samples its code
// (variational.go).
//
// and training lowers, for a batch of B images,
//
//	J = 1/B Σ loss(x̂, x) + the penalties                     loss.go; sparsity.go, l1.go, decay.go
//
// by backpropagation (trainer.go) and gradient descent (optimizer.go). The folder reference has the same in
// plain loops.
//
// A batch is a matrix with one image in each row. For any value v of an image, dv is ∂J/∂v times B.
//
// Each part also gives its formula in TeX, where \clean, \noisy, \code and \out stand for x, x̃, z and x̂.
package ae

import "autoencoder-playground/internal/engine"

// Matrix is a matrix of float32.
type Matrix = engine.Matrix

// Parameter is a matrix or a vector that learns.
type Parameter = engine.Parameter
