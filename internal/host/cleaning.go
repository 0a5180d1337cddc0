package host

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"image"
	"strings"

	"autoencoder-playground/internal/baseline"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/denoise"
	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/figure"
	"autoencoder-playground/internal/measure"
	"autoencoder-playground/internal/parallel"
	"autoencoder-playground/internal/turns"
)

const (
	maxShrink                          = 64
	quickProducts, mostProducts        = 1e11, 1e13 // about a second of one core, and a few minutes
	quickPixels                        = 4_000_000
	quickWindowBytes, slowWindowsBytes = 24 << 20, 128 << 20 // for each core, and for all
)

// Cleaning asks for a picture to be cleaned. docs/api.md explains its options.
type Cleaning struct {
	Method string  `json:"method"`
	Run    int     `json:"run"`
	Step   int     `json:"step"`
	Noise  string  `json:"noise"` // to add
	Level  float64 `json:"level"`
	Region [4]int  `json:"region"` // left, top, width and height
	Shrink int     `json:"shrink"`
}

// ReadCleaning reads the options from a JSON object.
func ReadCleaning(text []byte) (Cleaning, error) {
	c := Cleaning{Method: "network", Step: figure.Now, Noise: "gaussian", Shrink: 1}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&c)
	switch noise := denoise.NoiseNamed(c.Noise); {
	case err != nil:
		return c, errs.New(errs.Invalid, "these are no options for cleaning: %.120s", strings.TrimPrefix(err.Error(), "json: "))
	case noise == nil || noise.Name == "none":
		return c, errs.New(errs.Invalid, `"noise" must be a kind of noise, such as "gaussian", not %.40q`, c.Noise)
	case c.Level < 0 || c.Level > 1:
		return c, errs.New(errs.Invalid, `"level" must be from 0 to 1, not %v`, c.Level)
	case c.Shrink < 1 || c.Shrink > maxShrink:
		return c, errs.New(errs.Invalid, `"shrink" must be from 1 to %d, not %d`, maxShrink, c.Shrink)
	case c.Step < figure.Now:
		return c, errs.New(errs.Invalid, `"step" cannot be %d`, c.Step)
	}
	return c, nil
}

// input returns the picture with any noise that is to be added, and the noise that it then has.
func (c Cleaning) input(p *Picture) (denoise.Input, config.Corruption) {
	in := denoise.Input{Picture: p.Picture, Own: p.Noise, Added: config.Corruption{Noise: denoise.NoiseNamed(c.Noise), Level: c.Level}}
	if in.Scored() {
		return in, in.Noise()
	}
	return in, p.Noise.Corruption
}

// model returns the one that is asked for, its name, and the step that it is from.
func (v *View) model(c Cleaning) (model denoise.Model, name string, step int, err error) {
	snapshot, err := v.snapshotAt(c.Step)
	if err != nil {
		return model, "", 0, err
	} else if c.Run < 0 || c.Run >= len(snapshot.Runs) {
		return model, "", 0, errs.New(errs.Invalid, `"run" must be from 0 to %d, not %d`, len(snapshot.Runs)-1, c.Run)
	}
	return denoise.ModelOf(snapshot.Runs[c.Run], snapshot.Data), snapshot.Runs[c.Run].Name, snapshot.Step, nil
}

// Verdict is how a run suits a picture.
type Verdict struct {
	Cleans bool               `json:"cleans"`
	Misfit string             `json:"misfit,omitempty"`
	Offer  *config.Experiment `json:"offer,omitempty"` // which would suit it
}

// Judge says whether a run can clean a picture, and offers a better one if there is.
func (v *View) Judge(p *Picture, c Cleaning) (Verdict, error) {
	model, _, _, err := v.model(c)
	if err != nil {
		return Verdict{}, err
	}
	_, noise := c.input(p)
	verdict := Verdict{Cleans: true, Misfit: model.Misfit(p.Shape, noise)}
	if _, err := model.Method(p.Shape); err != nil {
		verdict = Verdict{Misfit: err.Error()}
	}
	if verdict.Misfit == "" {
		return verdict, nil
	}
	offer, err := denoise.Offer(noise)
	verdict.Offer = &offer
	return verdict, err
}

// Cleaned is a picture, or a part of it, and what cleaned it.
type Cleaned struct {
	denoise.Picture `json:"-"`
	Name            string          `json:"name"`
	Step            int             `json:"step"`
	PSNR            measure.Reading `json:"psnr,omitzero"`
}

// Clean cleans a picture in turns with the sessions that train, unless the context ends first.
func (v *View) Clean(ctx context.Context, p *Picture, c Cleaning, progress func(float64)) (cleaned Cleaned, err error) {
	h := v.session.host
	job := denoise.Job{Shrink: c.Shrink, Progress: progress, Turn: h.inTurns(), WindowBytes: quickWindowBytes}
	job.Input, _ = c.input(p)
	if job.Region = image.Rect(0, 0, c.Region[2], c.Region[3]).Add(image.Pt(c.Region[0], c.Region[1])); c.Region == [4]int{} {
		job.Depth = min(p.Depth, denoise.Bits16)
	} else if job.Depth = denoise.Bits8; min(c.Region[2], c.Region[3]) < 1 || job.Region.Empty() || !job.Region.In(p.Bounds()) {
		return cleaned, errs.New(errs.Invalid, `"region" must be the left, top, width and height of a part of the %d×%d pixels`, p.Width, p.Height)
	}
	if job.Method, cleaned.Step, err = v.method(p, c); err != nil {
		return cleaned, err
	}
	places, area := h.pictures.quick, cmp.Or(job.Region, p.Bounds()).Size()
	if _, products := job.Cost(); products > quickProducts || area.X*area.Y > quickPixels {
		places, job.WindowBytes = h.pictures.slow, slowWindowsBytes/parallel.Workers
	}
	bytes, products := job.Cost()
	if products > mostProducts {
		return cleaned, errs.New(errs.Invalid, "this network would take too long over so large a picture here; save its weights, and use playground denoise")
	}
	if places.Acquire(ctx, 1) != nil {
		return cleaned, errStopping
	}
	defer places.Release(1)
	if err := h.makeRoom(bytes); err != nil {
		return cleaned, err
	}
	result, err := job.Run(ctx)
	if ctx.Err() != nil {
		return cleaned, errStopping
	}
	cleaned.Picture, cleaned.Name, cleaned.PSNR = result.Picture, job.Method.Name, measure.Reading(result.PSNR)
	return cleaned, err
}

func (v *View) method(p *Picture, c Cleaning) (method denoise.Method, step int, err error) {
	in, noise := c.input(p)
	for _, family := range []baseline.Family{baseline.Blurs, baseline.Medians} {
		if c.Method == family.Name {
			return p.filters.Get([2]any{family.Name, in.Added}, func() denoise.Method { return denoise.Filter(family, in, noise) }), 0, nil
		}
	}
	if c.Method == denoise.Unchanged.Name {
		return denoise.Unchanged, 0, nil
	} else if c.Method != "network" {
		return method, 0, errs.New(errs.Invalid, `"method" must be "network", "input", "blur" or "median", not %.40q`, c.Method)
	}
	model, name, step, err := v.model(c)
	if err != nil {
		return method, 0, err
	}
	method, err = model.Given(noise).Method(p.Shape)
	method.Name = name
	return method, step, errs.AsInvalid(err)
}

// inTurns gives each of a job's cores the share that a session with its owner watching has.
func (h *Host) inTurns() func(do func()) {
	jobs := make(chan *turns.Job, parallel.Workers)
	for range cap(jobs) {
		jobs <- h.queue.NewJob()
	}
	return func(do func()) {
		job := <-jobs
		defer func() {
			job.Leave()
			jobs <- job
		}()
		<-job.Ask(1)
		job.Begin()
		do()
	}
}
