package export

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"autoencoder-playground/internal/config"
)

func (s Subject) writeExperiment(w io.Writer) error {
	_, err := io.WriteString(w, document(s.Snapshot.Experiment))
	return err
}

// document is the experiment as a person would lay it out: a line for each setting, run and change.
func document(e config.Experiment) string {
	var members []string
	for _, setting := range config.Declared {
		if value, ok := e.Top[setting.Name]; ok {
			members = append(members, fmt.Sprintf("%q: %s", setting.Name, compact(value)))
		}
	}
	if e.Source().Own != nil {
		members = append(members, `"digest": `+compact(e.Source().Digest()))
	}
	members = append(members, `"runs": `+listed(e.Runs), `"changes": `+listed(e.Changes))
	return "{\n  " + strings.Join(members, ",\n  ") + "\n}\n"
}

func listed[T any](items []T) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = compact(item)
	}
	if len(lines) <= 1 {
		return "[" + strings.Join(lines, "") + "]"
	}
	return "[\n    " + strings.Join(lines, ",\n    ") + "\n  ]"
}

// compact writes settings, which came from JSON and so cannot fail to go back.
func compact(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
