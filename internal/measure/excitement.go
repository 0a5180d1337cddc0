package measure

import (
	"image"
	"math"
	"slices"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/train"
)

// Reads returns the places of a convolution's input that some places of its output are made from.
func Reads(conv ae.Conv, out image.Rectangle) image.Rectangle {
	step, one := conv.Stride, image.Pt(1, 1)
	in := image.Rectangle{out.Min.Mul(step).Sub(one), out.Max.Sub(one).Mul(step).Add(one.Mul(2))}
	if conv.Transposed {
		in = image.Rectangle{out.Min.Add(one.Mul(2*step - 2)).Div(step).Sub(one), out.Max.Div(step).Add(one)}
	}
	return in.Intersect(image.Rect(0, 0, conv.In().Width, conv.In().Height))
}

// Seen returns the pixels that can affect one place of the last of some blocks. A dense block sees them all.
func (s Scorer) Seen(blocks []ae.Block, at image.Point) image.Rectangle {
	seen := image.Rectangle{at, at.Add(image.Pt(1, 1))}
	for _, block := range slices.Backward(blocks) {
		conv, ok := block.Conv()
		if !ok {
			return image.Rect(0, 0, s.Data.Test.Width, s.Data.Test.Height)
		}
		seen = Reads(conv, seen)
	}
	return seen
}

// Piece is the part of a test image that a unit sees from one place, and its activation there.
type Piece struct {
	Image      int
	Pixels     image.Rectangle
	Activation float32
}

// Excitement is how a unit, or a convolution's map, answers clean test images.
type Excitement struct {
	Best []Piece // of different images, the most exciting first
	Mean float32 // over images and places
}

// Excitements returns that of each unit, in each of the encoder's layers.
func (s Scorer) Excitements(run train.Run) [][]Excitement {
	chunk := min(24, run.Whole.Encode().AtOnce())
	return s.Remember([2]any{"excitements", run.Index}, func() (layers [][]Excitement) {
		sample, pass := s.Data.TestProbe, run.Whole.At(0).Encode().NewPass(chunk)
		if run.Exact {
			sample = s.Data.LabelProbe
		}
		var views []map[int]image.Rectangle
		for l, block := range run.Whole.Encoder {
			layers, views = append(layers, make([]Excitement, block.Maps().Channels)), append(views, s.fullViews(run.Whole.Encoder[:l+1]))
		}
		for picks := range slices.Chunk(sample.Picks, chunk) {
			clean, _ := s.Evaluator.Images(sample.Only(picks...), config.Clean)
			pass.Forward(clean)
			for l, units := range layers {
				outputs := pass.Output(len(run.Whole.EncodeTo(l + 1)))
				for i, pick := range picks {
					excite(units, pick, outputs.Row(i), views[l], 1/float32(len(sample.Picks)))
				}
			}
		}
		return layers
	})
}

// fullViews returns what the places of a block see, by their number. It leaves out those that see less than others
// do, since the edge of the image would excite them more than anything in it.
func (s Scorer) fullViews(blocks []ae.Block) map[int]image.Rectangle {
	maps, views, most := blocks[len(blocks)-1].Maps(), map[int]image.Rectangle{}, 0
	for place := range maps.Width * maps.Height {
		seen := s.Seen(blocks, image.Pt(place%maps.Width, place/maps.Width))
		if area := seen.Dx() * seen.Dy(); area > most {
			views, most = map[int]image.Rectangle{place: seen}, area
		} else if area == most {
			views[place] = seen
		}
	}
	return views
}

// excite adds one image's activations, which count for a share of the means.
func excite(units []Excitement, pick int, activations []float32, views map[int]image.Rectangle, share float32) {
	const kept = 12
	best, places := make([]Piece, len(units)), len(activations)/len(units)
	for place := range places {
		seen, full := views[place]
		for unit, value := range activations[place*len(units):][:len(units)] {
			units[unit].Mean += value * share / float32(places)
			if full && (value > best[unit].Activation || best[unit].Pixels.Empty()) {
				best[unit] = Piece{pick, seen, value}
			}
		}
	}
	for unit, piece := range best {
		pieces, at := units[unit].Best, len(units[unit].Best)
		for at > 0 && pieces[at-1].Activation < piece.Activation {
			at--
		}
		if at < kept {
			units[unit].Best = slices.Insert(pieces[:min(len(pieces), kept-1)], at, piece)
		}
	}
}

// Agreement is the share of a layer's most exciting images that are of their unit's commonest class among those.
func (s Scorer) Agreement(run train.Run, layer int) (share float64) {
	if len(s.Data.Test.Labels) == 0 {
		return math.NaN()
	}
	units := s.Excitements(run)[layer]
	for _, unit := range units {
		var counts [256]int
		for _, piece := range unit.Best {
			counts[s.Data.Test.Labels[piece.Image]]++
		}
		share += float64(slices.Max(counts[:])) / float64(len(unit.Best)*len(units))
	}
	return share
}
