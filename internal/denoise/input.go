package denoise

import (
	"image"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
)

// Input is a picture to clean: as it is, or with noise added, which makes the picture itself the right answer.
type Input struct {
	Picture
	Own   Estimate          // of the noise that it came with, if that is known
	Added config.Corruption // none, if its level is 0
	Key   ae.Key            // of that noise
}

// Grain is Gaussian noise that neighbouring pixels share, a little as a camera's is: each draw goes to a square of 2×2.
var Grain = &ae.Noise{
	Name: "grain", Label: "smeared Gaussian", Additive: true,
	Corrupt: func(noisy, clean []float32, shape dataset.Shape, level float32, key ae.Key) {
		channels := shape.Channels()
		line := (shape.Width + 1) * channels
		draws := make([]float32, (shape.Height+1)*line)
		kernel.Gaussian(draws, draws, uint64(key), level/2)
		for p, value := range clean {
			at := p + p/(shape.Width*channels)*channels
			noisy[p] = value + draws[at] + draws[at+channels] + draws[at+line] + draws[at+line+channels]
		}
	},
}

// Noise is what a network should have learned on, to remove the added noise. For grain, that is as an Estimate has it.
func (in Input) Noise() config.Corruption {
	if in.Added.Noise == Grain {
		return config.Corruption{Noise: NoiseNamed("gaussian"), Level: twoDigits(1.5 * in.Added.Level)}
	}
	return in.Added
}

// Scored reports whether the right answer is known.
func (in Input) Scored() bool { return in.Added.Level > 0 }

// Read is Picture.Read, with the noise. That is drawn cell by cell, so it is the same in any rectangle and takes no memory.
func (in Input) Read(r image.Rectangle, buffer []float32) []float32 {
	if !in.Scored() {
		return in.Picture.Read(r, buffer)
	}
	const side = 64
	values := resized(buffer, r.Dx()*r.Dy()*in.Channels())
	var clean, noisy []float32
	for top := r.Min.Y / side * side; top < r.Max.Y; top += side {
		for left := r.Min.X / side * side; left < r.Max.X; left += side {
			cell := image.Rect(left, top, left+side, top+side).Intersect(in.Bounds())
			clean = in.Picture.Read(cell, clean)
			noisy = resized(noisy, len(clean))
			in.Added.Apply(noisy, clean, in.shapeOf(cell), in.Key.With(top).With(left))
			copyShared(values, r, noisy, cell, in.Channels())
		}
	}
	return values
}

func (p Picture) shapeOf(r image.Rectangle) dataset.Shape {
	return dataset.Shape{Width: r.Dx(), Height: r.Dy(), Colour: p.Colour}
}

// copyShared copies the pixels that two rectangles have in common.
func copyShared(to []float32, toRect image.Rectangle, from []float32, fromRect image.Rectangle, channels int) {
	shared := toRect.Intersect(fromRect)
	for y := shared.Min.Y; y < shared.Max.Y; y++ {
		start := func(r image.Rectangle) int { return ((y-r.Min.Y)*r.Dx() + shared.Min.X - r.Min.X) * channels }
		copy(to[start(toRect):][:shared.Dx()*channels], from[start(fromRect):])
	}
}

// samples returns squares from all over a picture: as many as fit, up to about a count.
func (p Picture) samples(side, count int) (squares []image.Rectangle) {
	size := image.Pt(min(side, p.Width), min(side, p.Height))
	across, down := p.Width/size.X, p.Height/size.Y
	for across*down > count {
		if across*p.Height > down*p.Width && across > 1 || down == 1 {
			across--
		} else {
			down--
		}
	}
	for i := range across * down {
		corner := image.Pt((2*(i%across)+1)*p.Width/across-size.X, (2*(i/across)+1)*p.Height/down-size.Y).Div(2)
		squares = append(squares, image.Rectangle{Max: size}.Add(corner))
	}
	return squares
}
