package importer

import (
	"encoding/binary"
	"image"
	"slices"

	"golang.org/x/sync/semaphore"
)

// readPictures decodes pictures, and gives them the classes and the split of their folders or of a list of their names.
func (j *job) readPictures(pictures []*entry, lists []*survey) ([]sample, error) {
	var decoded, stored int64
	for _, picture := range pictures {
		decoded += int64(picture.bounds.X * picture.bounds.Y)
		stored += storedArea(picture.bounds.X, picture.bounds.Y)
	}
	if decoded > MaxTotalPixels {
		return nil, errTotalPixels
	}
	if stored > MaxStoredBytes {
		return nil, errStored
	}
	if err := j.room.ask(min(3*stored, MaxStoredBytes) + int64(len(pictures))*bytesPerSample); err != nil { // they may be in colour
		return nil, err
	}
	samples, err := j.decodeAll(pictures, 0xffff)
	if err != nil {
		return nil, err
	}
	j.labelPictures(samples, lists)
	return samples, nil
}

// decodeAll skips damaged pictures. white is the level of a 16-bit grey picture that counts as white.
func (j *job) decodeAll(pictures []*entry, white uint16) ([]sample, error) {
	j.stored.Store(0)
	samples, peaks := make([]sample, len(pictures)), make([]uint16, len(pictures))
	memory := semaphore.NewWeighted(MaxPixels)
	faults, err := j.onAllCores(pictures, func(i int) error {
		e := pictures[i]
		weight := min(MaxPixels, int64(e.bounds.X*e.bounds.Y)+e.size/4)
		if err := memory.Acquire(j.ctx, weight); err != nil {
			return err
		}
		defer memory.Release(weight)
		data, err := e.readAll(MaxHeldBytes)
		if err != nil {
			return err
		}
		picture, orientation, err := decodePicture(data, j.room)
		if err != nil {
			return err
		}
		if deep, ok := picture.(*image.Gray16); ok {
			peaks[i] = stretch(deep, white)
		}
		samples[i] = sampleOf(picture, orientation, len(pictures) == 1)
		samples[i].name = e.name
		return j.store(int64(len(samples[i].pixels)))
	})
	if err != nil {
		return nil, err
	}
	var sound []*entry
	for i, picture := range pictures {
		if faults[i] != nil {
			j.skip(picture.name, faults[i])
		} else {
			sound = append(sound, picture)
		}
	}
	// Two things show only once all are decoded: that one is alone, and that a camera used few of its 16 bits.
	if peak := slices.Max(append(peaks, 0)); white == 0xffff && peak > 0 && peak < leastFull16Bit {
		j.note("The 16-bit pictures reach only %d, which was taken as white.", peak)
		return j.decodeAll(sound, peak)
	}
	if len(sound) == 1 && len(pictures) > 1 {
		return j.decodeAll(sound, white)
	}
	return slices.DeleteFunc(samples, func(s sample) bool { return s.pixels == nil }), nil
}

// stretch makes a level white, and returns the brightest that there was.
func stretch(picture *image.Gray16, white uint16) (peak uint16) {
	for p := picture.Pix; len(p) >= 2; p = p[2:] {
		level := binary.BigEndian.Uint16(p)
		peak = max(peak, level)
		binary.BigEndian.PutUint16(p, uint16(uint32(min(level, white))*0xffff/uint32(white)))
	}
	return peak
}
