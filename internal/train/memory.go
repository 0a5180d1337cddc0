package train

import (
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/parallel"
)

// MapBytes is about the memory that feature maps take while an experiment is scored or drawn: a chunk of them on
// each core, and the widest for a whole probe. Dense layers take too little to count.
func MapBytes(e config.Experiment) int {
	chunks, widest := 0, 0
	for _, s := range e.SettingsAt(0) {
		model := s.Architecture().Model()
		if !model.Convolutional() {
			continue
		}
		chunks += chunkFor(model.Network()) * model.Network().Values()
		for _, block := range model.Encoder {
			widest = max(widest, probeSize(s)*block.Outputs())
		}
	}
	return 4 * (parallel.Workers*chunks + widest)
}
