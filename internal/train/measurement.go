package train

import (
	"encoding/json"
	"math"
)

// Measurement is how a model does on a sample. What has no meaning for the model is NaN.
type Measurement struct {
	Error          float64 // the mean of ‖x̂ − x‖²
	Spread         float64 // the mean of ‖x̂ − the mean image‖²
	LabelError     float64 // the fraction misclassified, from clean images
	MeanActivation float64 // of the code
	Dead           int     // code units, or whole channels, that are zero for every image
}

// Finite reports whether a measured number has a meaning.
func Finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

func (m *Measurement) byName() map[string]*float64 {
	return map[string]*float64{"error": &m.Error, "spread": &m.Spread, "label_error": &m.LabelError, "mean_activation": &m.MeanActivation}
}

// MarshalJSON leaves out what has no meaning.
func (m Measurement) MarshalJSON() ([]byte, error) {
	members := map[string]float64{"dead": float64(m.Dead)}
	for name, value := range m.byName() {
		if Finite(*value) {
			members[name] = *value
		}
	}
	return json.Marshal(members)
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (m *Measurement) UnmarshalJSON(text []byte) error {
	var members map[string]float64
	err := json.Unmarshal(text, &members)
	m.Dead = int(members["dead"])
	for name, value := range m.byName() {
		var given bool
		if *value, given = members[name]; !given {
			*value = math.NaN()
		}
	}
	return err
}
