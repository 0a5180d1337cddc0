package config

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"autoencoder-playground/internal/ae"
)

// Kind is the sort of value that a setting takes.
type Kind string

// The kinds, with the Go types that hold them.
const (
	OneOf  Kind = "choice" // string
	Switch Kind = "switch" // bool
	Number Kind = "number" // float64
	Whole  Kind = "whole"  // int
	Widths Kind = "widths" // []int
	Names  Kind = "names"  // []string
	Text   Kind = "text"   // string
)

// Setting declares one setting.
type Setting struct {
	Name     string    `json:"name"`
	Label    string    `json:"label"`
	Help     string    `json:"help"`
	Group    string    `json:"group"`
	Kind     Kind      `json:"kind"`
	Default  any       `json:"default"`
	Unset    string    `json:"unset,omitempty"` // what it means when absent or null, if it has no default
	Min      float64   `json:"min"`             // of the number, each width, or the length of the text or of the list of names
	Max      float64   `json:"max"`
	Choices  []Choice  `json:"choices,omitempty"`
	Other    string    `json:"-"`                  // what text it takes besides its choices
	Stops    []float64 `json:"stops,omitempty"`    // the values that a slider offers
	Contrast []any     `json:"contrast,omitempty"` // the values to compare first, if not all the choices
	PerRun   bool      `json:"per_run"`
	Live     bool      `json:"live"` // it can change without a restart
}

// Choice is a value that a setting may take.
type Choice struct {
	Value any    `json:"value"`
	Label string `json:"label"`
}

// menu finds things by the name that a setting gives them.
type menu[T any] struct {
	choices []Choice
	named   map[string]T
}

func newMenu[T any](items []T, describe func(T) Choice) menu[T] {
	m := menu[T]{named: map[string]T{}}
	for _, item := range items {
		choice := describe(item)
		m.choices, m.named[choice.Value.(string)] = append(m.choices, choice), item
	}
	return m
}

func declared(name string) (Setting, bool) {
	i := slices.IndexFunc(Declared, func(s Setting) bool { return s.Name == name })
	if i < 0 {
		return Setting{}, false
	}
	return Declared[i], true
}

// parse returns a value in the setting's Go type, or nil for null where that is allowed.
func (s Setting) parse(raw json.RawMessage) (parsed any, ok bool) {
	var value any
	if json.Unmarshal(raw, &value) != nil {
		return nil, false
	}
	if value == nil {
		return nil, s.Unset != ""
	}
	switch s.Kind {
	case Number:
		number, ok := value.(float64)
		return number, ok && s.inRange(number)
	case Whole:
		return s.whole(value)
	case Widths:
		list, ok := value.([]any)
		widths := make([]int, len(list))
		for i := range list {
			if widths[i], ok = s.whole(list[i]); !ok {
				break
			}
		}
		return widths, ok && len(widths) <= MaxLayers
	case Names:
		list, _ := value.([]any)
		return namesOf(list), len(namesOf(list)) == len(list) && s.inRange(float64(len(list)))
	case Text:
		text, ok := value.(string)
		return text, ok && s.inRange(float64(utf8.RuneCountInString(text))) && !strings.ContainsFunc(text, unprintable)
	default:
		if text, _ := value.(string); s.Other != "" && text != "" {
			return text, true
		}
		return value, slices.ContainsFunc(s.Choices, func(c Choice) bool { return c.Value == value })
	}
}

// namesOf takes a number for its digits, and leaves out whatever else is not text.
func namesOf(list []any) (names []string) {
	for _, item := range list {
		switch item := item.(type) {
		case string:
			names = append(names, item)
		case float64:
			names = append(names, ae.Number(item))
		}
	}
	return names
}

func unprintable(r rune) bool { return unicode.IsControl(r) || r == 0xfffe || r == 0xffff }

func (s Setting) whole(value any) (int, bool) {
	number, ok := value.(float64)
	return int(number), ok && number == math.Trunc(number) && s.inRange(number)
}

func (s Setting) inRange(number float64) bool { return number >= s.Min && number <= s.Max }

// Allowed says in words which values the setting takes.
func (s Setting) Allowed() string {
	between := "from " + ae.Number(s.Min) + " to " + ae.Number(s.Max)
	switch s.Kind {
	case Number:
		return "a number " + between
	case Whole:
		return "a whole number " + between
	case Widths:
		return fmt.Sprintf("a list of up to %d whole numbers %s", MaxLayers, between)
	case Names:
		return "a list of " + strings.TrimPrefix(between, "from ") + " names"
	case Text:
		return "one line of text, " + between + " characters long"
	default:
		var names []string
		for _, choice := range s.Choices {
			names = append(names, fmt.Sprintf("%#v", choice.Value))
		}
		if s.Other != "" {
			names = append(names, s.Other)
		}
		return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
	}
}

var fieldIndex = func() map[string]int {
	index := map[string]int{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Settings]()) {
		index[field.Tag.Get("json")] = field.Index[0]
	}
	return index
}()

// Value returns the setting of a declared name.
func (s Settings) Value(name string) any {
	return reflect.ValueOf(s).Field(fieldIndex[name]).Interface()
}

func (s *Settings) assign(values Values) {
	for name, value := range values {
		if field := reflect.ValueOf(s).Elem().Field(fieldIndex[name]); value == nil {
			field.SetZero()
		} else {
			field.Set(reflect.ValueOf(value))
		}
	}
}

// Differences returns the values in which other differs from s.
func (s Settings) Differences(other Settings) Values {
	values := Values{}
	for _, setting := range Declared {
		if value := other.Value(setting.Name); !reflect.DeepEqual(value, s.Value(setting.Name)) {
			values[setting.Name] = value
			if value == "" {
				values[setting.Name] = nil
			}
		}
	}
	return values
}
