package train

import (
	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/engine"
	"autoencoder-playground/internal/kernel"
)

// draw is all that decides a batch. Runs that agree on it can share one.
type draw struct {
	seed       ae.Key
	layer      int // the phase's, so that the whole network's batches do not depend on pre-training
	step       int // within the phase
	first, end int // the batch's place in the phase's endless stream of images
	pool       int // how many training images the stream is made of
	noise      config.Corruption
	twins      bool
	classifies bool
}

// batch is the images of one step, as the learning layers see them.
type batch struct {
	clean, noisy ae.Matrix
	twins        ae.Matrix // second noisy copies, if those are the target
	levels       []float32 // the σ of each noisy one
	classes      ae.Matrix // 1 at each image's class, if the phase classifies
}

// batcher makes the batches of one phase without allocating.
type batcher struct {
	images dataset.Images
	pass   *ae.Pass

	draw   draw
	order  []int32 // the pool, shuffled anew for each cycle through it
	cycle  int
	picks  []int
	pixels ae.Matrix
	room   batch
	shape  dataset.Shape
	stage  *engine.Stage
}

func newBatcher(images dataset.Images, s config.Settings, frozen ae.Network, pool int) *batcher {
	size := s.BatchSize()
	b := &batcher{
		images: images, pass: frozen.NewPass(size),
		order: make([]int32, pool), cycle: -1, picks: make([]int, size), pixels: kernel.NewMatrix(size, images.Pixels()),
	}
	b.room.clean, b.shape, b.stage = b.pixels, images.Shape, engine.NewStage(nil, b.fill)
	if len(frozen) > 0 {
		b.room.clean = b.pass.Output(len(frozen))
		b.shape = dataset.Shape{Width: b.room.clean.Cols, Height: 1}
	}
	b.room.noisy, b.room.classes = kernel.NewMatrix(size, b.room.clean.Cols), kernel.NewMatrix(size, len(s.Source().Classes))
	b.room.levels = make([]float32, size)
	if s.Target == "twin" {
		b.room.twins = kernel.NewMatrix(size, b.room.clean.Cols)
	}
	return b
}

// make returns a batch that is good until the next call.
func (b *batcher) make(d draw) batch {
	b.draw = d
	size := d.end - d.first
	for i := range size {
		if cycle := (d.first + i) / d.pool; cycle != b.cycle {
			b.shuffle(cycle)
		}
		b.picks[i] = int(b.order[(d.first+i)%d.pool])
	}
	b.stage.Run(size)
	made := batch{clean: b.room.clean.Slice(0, size), noisy: b.room.noisy.Slice(0, size), levels: b.room.levels, classes: b.room.classes.Slice(0, size)}
	if d.noise == config.Clean {
		made.noisy, made.twins = made.clean, made.clean
	} else if d.twins {
		made.twins = b.room.twins.Slice(0, size)
	}
	return made
}

// shuffle is Fisher and Yates's, in its inside-out form.
func (b *batcher) shuffle(cycle int) {
	key := b.draw.seed.With(forOrder).With(b.draw.layer).With(cycle)
	for i := range b.order {
		j := key.With(i).Below(i + 1)
		b.order[i] = b.order[j]
		b.order[j] = int32(i)
	}
	b.cycle = cycle
}

func (b *batcher) fill(slice engine.Slice) {
	d, from, to := b.draw, slice.From, slice.To
	for i := from; i < to; i++ {
		b.images.Prefetch(b.picks[min(i+3, to-1)])
		b.images.Read(b.pixels.Row(i), b.picks[i])
		if d.classifies {
			clear(b.room.classes.Row(i))
			b.room.classes.Row(i)[b.images.Labels[b.picks[i]]] = 1
		}
	}
	b.pass.ForwardRows(b.pixels, from, to)
	key := d.seed.With(forNoise).With(d.layer).With(d.step)
	for i := from; i < to && d.noise != config.Clean; i++ {
		d.noise.Apply(b.room.noisy.Row(i), b.room.clean.Row(i), b.shape, key.With(i))
		b.room.levels[i] = d.noise.Sigma(key.With(i))
		if d.twins {
			d.noise.Twin(b.room.twins.Row(i), b.room.clean.Row(i), b.shape, key.With(i))
		}
	}
}
