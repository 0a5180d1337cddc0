package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Members splits a JSON object into its members. What names the object in an error.
func Members(text []byte, what string) (map[string]json.RawMessage, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("%s may be %d KB at most", what, MaxBytes>>10)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, fmt.Errorf("%s must be a JSON object such as {}, but it is empty", what)
	}
	var members map[string]json.RawMessage
	err := json.Unmarshal(text, &members)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, brokenJSON(text[:syntax.Offset], syntax)
	}
	if members == nil {
		return nil, fmt.Errorf("%s must be a JSON object in braces, not %s", what, excerpt(text))
	}
	return members, refuseRepeats(text)
}

var memberName = regexp.MustCompile(`"(\w{1,40})"\s*:`)

// brokenJSON names the last setting before the fault, which is how NaN gets blamed on its setting.
func brokenJSON(before []byte, fault error) error {
	place := fmt.Sprint("line ", 1+bytes.Count(before, []byte("\n")))
	if names := memberName.FindAllSubmatch(before, -1); names != nil {
		place += fmt.Sprintf(", after %q", names[len(names)-1][1])
	}
	return fmt.Errorf("the JSON is broken on %s: %w", place, fault)
}

func refuseRepeats(object []byte) error {
	decoder, seen := json.NewDecoder(bytes.NewReader(object)), map[json.Token]bool{}
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		name, _ := decoder.Token()
		if seen[name] {
			return fmt.Errorf("%.40q is given twice", name)
		}
		seen[name], err = true, decoder.Decode(new(json.RawMessage))
	}
	return err
}

func take(members map[string]json.RawMessage, name string) (json.RawMessage, bool) {
	raw, ok := members[name]
	delete(members, name)
	return raw, ok
}

func excerpt(raw []byte) string {
	text := []rune(strings.Join(strings.Fields(string(raw[:min(len(raw), 400)])), " "))
	if len(text) > 40 {
		return string(text[:40]) + "…"
	}
	return string(text)
}

// parseList reads a list of objects, and says which of them an error is in.
func parseList[T any](raw json.RawMessage, name string, fewest, most int, parse func(map[string]json.RawMessage) (T, error)) ([]T, error) {
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) != nil || items == nil || len(items) < fewest || len(items) > most {
		return nil, fmt.Errorf("%q must be a list of %d to %d objects, not %s", name, fewest, most, excerpt(raw))
	}
	list := make([]T, len(items))
	for i, item := range items {
		members, err := Members(item, "it")
		if err == nil {
			list[i], err = parse(members)
		}
		if err != nil {
			return nil, fmt.Errorf("%s[%d]: %w", name, i, err)
		}
	}
	return list, nil
}
