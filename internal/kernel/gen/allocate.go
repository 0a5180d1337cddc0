package main

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

func (in instruction) uses() (used []*register) {
	for _, match := range place.FindAllStringSubmatch(in.text, -1) {
		used = append(used, in.registers[match[2]])
	}
	return used
}

// findLives marks each register's first and last use. One that comes into a loop lives to the loop's end.
func (r *routine) findLives() (all []*register) {
	for i, in := range r.code {
		for _, used := range in.uses() {
			if !slices.Contains(all, used) {
				all, used.first = append(all, used), i
			}
			used.last = i
		}
	}
	for _, loop := range r.loops {
		for _, used := range all {
			if used.first < loop[0] && used.last >= loop[0] {
				used.last = max(used.last, loop[1])
			}
		}
	}
	return all
}

// allocate names the registers in one scan, and returns the routine's text. Nothing is ever spilled. The name
// that was freed last is taken first, which turns most copies into nothing.
func (r *routine) allocate() string {
	all, free := r.findLives(), map[bool][]string{false: slices.Clone(r.scalars), true: slices.Clone(r.vectors)}
	var text strings.Builder
	for i, in := range r.code {
		for _, used := range all {
			if used.first < i && max(used.last, used.first+1) == i {
				free[used.vector] = slices.Insert(free[used.vector], 0, used.name)
			}
		}
		for _, used := range all {
			if used.first != i {
				continue
			}
			if len(free[used.vector]) == 0 {
				panic(r.name + " has no register left for " + in.text + " after\n" + text.String())
			}
			used.name, free[used.vector] = free[used.vector][0], free[used.vector][1:]
		}
		text.WriteString(r.line(in))
	}
	return text.String()
}

var move = regexp.MustCompile(`^(?:VMOVAPS|VMOV|MOVQ|MOVD) (\S+), (\S+)$`)

func (r *routine) line(in instruction) string {
	text := place.ReplaceAllStringFunc(in.text, func(found string) string {
		match := place.FindStringSubmatch(found)
		if name := in.registers[match[2]].name; match[1] == "" {
			return name
		}
		return in.registers[match[2]].name[1:]
	})
	switch moved := move.FindStringSubmatch(text); {
	case moved != nil && moved[1] == moved[2]:
		return ""
	case strings.HasSuffix(text, ":"):
		return text + "\n"
	case unicode.IsLower(rune(text[0])):
		return "\t" + r.encode(strings.ToLower(text)) + " // " + strings.ToLower(text) + "\n"
	}
	return "\t" + text + "\n"
}
