package train

// LastBatch returns the first run's images, and the noise on the first pixel.
func (t *Training) LastBatch() (picks []int, noise float32) {
	r := t.runs[0]
	return r.batcher.picks[:r.batch.clean.Rows], r.batch.noisy.Row(0)[0] - r.batch.clean.Row(0)[0]
}
