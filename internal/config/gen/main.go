// Command gen rewrites the tables at the end of docs/settings.md from the settings' declarations.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"autoencoder-playground/internal/config"
)

const marker = "<!-- The rest is written by go generate. -->\n"

func main() {
	page, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(page), marker)
	text := prose + marker + table("For the whole experiment", false) + table("For each run", true) + limits()
	if err := os.WriteFile(os.Args[1], []byte(text), 0o644); err != nil {
		log.Fatal(err)
	}
}

func table(title string, perRun bool) string {
	text := "\n## " + title + "\n\n| Setting | Default | Values | Live | Meaning |\n|---|---|---|---|---|\n"
	for _, s := range config.Declared {
		if s.PerRun != perRun {
			continue
		}
		byDefault, live := s.Unset, ""
		if s.Default != nil {
			value, _ := json.Marshal(s.Default) // a plain value cannot fail
			byDefault = "`" + string(value) + "`"
		}
		if s.Live {
			live = "yes"
		}
		text += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", s.Name, byDefault, s.Allowed(), live, s.Help)
	}
	return text
}

func limits() string {
	return fmt.Sprintf(`
## Limits

| What | At most |
|---|---|
| The document | %d KB |
| Runs | %d |
| Changes | %d |
| Weights, in all runs together | %d million |
| A batch's values in every layer, in all runs together | %d million |
| The same for one image | %d million |
| Multiplications on one image's way through all runs | %d million |
`, config.MaxBytes>>10, config.MaxRuns, config.MaxChanges, config.MaxWeights/1_000_000, config.MaxActivations/1_000_000,
		config.MaxImageValues/1_000_000, config.MaxProducts/1_000_000)
}
