package denoise

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/kernel"
	"autoencoder-playground/internal/train"
)

// Model is a trained autoencoder, with what must be known of its data to use it on a picture.
type Model struct {
	ae.Model
	Settings config.Settings
	Gain     float32 // above 0, it learned from patches that were normalised with this
}

// ModelOf returns a run's model.
func ModelOf(run train.Run, data *train.Data) Model {
	return Model{run.Model, run.Settings, GainOf(data.Photo)}
}

// Given returns the model for pictures with some noise, which a told one must be before it cleans any.
func (m Model) Given(noise config.Corruption) Model {
	m.Model = m.At(noise.Sigma(0) * cmp.Or(m.Gain, 1))
	return m
}

// GainOf is that of the patches of a photograph, or 0 if they are not normalised.
func GainOf(photo *dataset.Photo) float32 {
	if photo == nil || photo.Plain {
		return 0
	}
	return photo.Gain
}

// slides reports whether the model can go over a picture in one piece. Normalising, and keeping the top k, are done
// to a patch as a whole.
func (m Model) slides() bool { return m.AnySize() && m.Gain == 0 && m.Settings.TopK == 0 }

// Method returns the way to clean pictures of a shape, or says why the model cannot.
func (m Model) Method(picture dataset.Shape) (method Method, err error) {
	own, noise, options := m.Settings.Shape(), m.Settings.Corruption(), m.Settings.Options()
	if options.Transpose {
		own.Width, own.Height = own.Height, own.Width
	}
	switch source := m.Settings.Source(); {
	case source.Points:
		return method, errors.New("this network takes points, and not pictures")
	case !m.Decodes():
		return method, errors.New("this network answers with a class, and not with a picture")
	case m.slides():
		method = m.inOnePiece(func(window dataset.Shape) ae.Model { return m.Resized(window.Width, window.Height) })
		method.margin, method.grid = m.Margin(), m.Stride()
	case source.Patches:
		method = PatchesOf(own.Width, m.Gain, noise).Through(train.DenoiserOf(m.Network()))
		method.products = float64(m.Size().Products) / float64(method.grid*method.grid*own.Channels())
	case picture.Width == own.Width && picture.Height == own.Height:
		method = m.inOnePiece(func(dataset.Shape) ae.Model { return m.Model })
		method.margin = max(own.Width, own.Height)
	default:
		return method, fmt.Errorf("this network takes only images of %d×%d pixels", own.Width, own.Height)
	}
	start := method.start
	method.averages = noise.Additive && noise.Level > 0 && m.Settings.Target != "input"
	method.start = func(window dataset.Shape) cleaner {
		window.Colour = own.Colour
		clean := asPrepared(start, window, options)
		switch {
		case picture.Colour == own.Colour:
			return clean
		case own.Colour:
			return asColour(clean)
		case noise.Additive && !m.DecodesCode(): // without skips, it would lose the brightness that goes beyond [0, 1] there
			return opponent.byPlanes(clean, clean, clean)
		}
		return rgb.byPlanes(clean, clean, clean)
	}
	return method, nil
}

func (m Model) inOnePiece(sized func(window dataset.Shape) ae.Model) Method {
	own := m.Settings.Shape()
	return Method{
		values: ceilDiv(m.Network().LeanValues(), own.Width*own.Height), products: float64(m.Size().Products) / float64(own.Pixels()),
		start: func(window dataset.Shape) cleaner {
			pass, x := sized(window).Network().NewLeanPass(1), kernel.NewMatrix(1, window.Pixels())
			return func(values []float32) []float32 {
				copy(x.Row(0), values)
				return pass.Forward(x).Row(0)
			}
		},
	}
}

// asPrepared inverts or transposes windows as the training images were, and the answers back again.
func asPrepared(start func(dataset.Shape) cleaner, window dataset.Shape, o dataset.Options) cleaner {
	if !o.Invert && !o.Transpose {
		return start(window)
	}
	turned := window
	if o.Transpose {
		turned.Width, turned.Height = window.Height, window.Width
	}
	clean, buffer, channels := start(turned), make([]float32, window.Pixels()), window.Channels()
	prepare := func(to, from []float32, shape dataset.Shape) []float32 {
		for i, value := range from {
			if p := i / channels; o.Transpose {
				i = (p%shape.Width*shape.Height+p/shape.Width)*channels + i%channels
			}
			if to[i] = value; o.Invert {
				to[i] = 1 - value
			}
		}
		return to
	}
	return func(values []float32) []float32 {
		return prepare(values, clean(prepare(buffer, values, window)), turned)
	}
}

// Misfit says why the model is not the one for a photograph with some noise, or nothing if it is.
func (m Model) Misfit(picture dataset.Shape, noise config.Corruption) string {
	trained := m.Settings.Corruption()
	noise.Level = max(noise.Level, Faintest)
	if trained.Additive && m.Gain > 0 {
		trained.Level = twoDigits(trained.Level / float64(m.Gain))
	}
	const tolerance = 1.35 // which costs up to about a decibel
	switch ratio := noise.Level / trained.Level; {
	case !m.Settings.Source().Patches:
		return "this network has not learned from photographs"
	case trained.Level == 0 || m.Settings.Target == "input":
		return "this network has not learned to remove noise"
	case m.Settings.Shape().Colour && !picture.Colour:
		return "this network learned from colour, and the picture is grey"
	case trained.Noise != noise.Noise:
		return fmt.Sprintf("this network learned to remove %s noise, which is another kind", trained.Label)
	case ratio > tolerance || trained.Varies && ratio > 1.1:
		return fmt.Sprintf("this network learned on less (%v), so it leaves some behind", trained)
	case ratio < 1/tolerance && !trained.Varies:
		return fmt.Sprintf("this network learned on more (%v), so it smooths away detail", trained)
	case !m.slides() || m.DecodesCode():
		return "a convolutional network with skips keeps more detail than this one"
	}
	return ""
}

// Offer is the start for photographs, set to remove some noise.
func Offer(noise config.Corruption) (config.Experiment, error) {
	scenes, err := config.Parse([]byte(`{"dataset": "scenes"}`))
	if err != nil {
		return scenes, err
	}
	offer, err := scenes.Preset("cleaning").Experiment.Edit(0, config.Edit{Set: config.Values{"noise": noise.Name, "level": max(noise.Level, Faintest)}})
	return offer.Experiment, err
}

func twoDigits(level float64) float64 {
	if level >= 0.1 {
		return math.Round(100*level) / 100
	}
	return math.Round(1000*level) / 1000
}
