package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"autoencoder-playground/bench/rig"
)

// term has students do every lesson, each in a session of its own, on their part of the default disk.
func term(data string, n int) {
	const gigabytesEach = 20.0 / 250
	server := rig.Start(*binary, "127.0.0.1:0", data, "--disk", fmt.Sprint(gigabytesEach*float64(n)))
	defer server.Kill()
	var catalogue struct {
		Lessons []struct {
			Name  string
			Steps int
		}
	}
	students := []rig.Visitor{}
	rig.Must(0, json.Unmarshal(rig.Must(rig.NewVisitor(server.Host).Fetch("GET", "/api/catalogue", "", nil)), &catalogue))
	for range n {
		v := rig.NewVisitor(server.Host)
		for _, lesson := range catalogue.Lessons {
			doLesson(v, lesson.Name, lesson.Steps)
		}
		students = append(students, v)
		fmt.Printf("student %d has %d MB, and the first now %d MB; the file has %d MB\n", len(students), megabytesOf(v), megabytesOf(students[0]),
			rig.Must(os.Stat(filepath.Join(data, "playground.db"))).Size()/1e6)
	}
}

func doLesson(v rig.Visitor, name string, steps int) {
	path := "/api/sessions/" + rig.Must(v.Ask("/api/sessions?passing=true", "{}")).ID
	command := func(format string, values ...any) { rig.Must(v.Ask(path+"/commands", fmt.Sprintf(format, values...))) }
	command(`{"type": "lesson", "name": %q}`, name)
	command(`{"type": "pace", "pace": "full"}`)
	for step := range steps {
		command(`{"type": "goto", "step": %d}`, step)
		command(`{"type": "answer", "step": %d, "answer": {"prediction": "0", "stage": 1}}`, step)
		command(`{"type": "play"}`)
		for rig.Must(v.Ask(path, "")).Status != "finished" {
			time.Sleep(50 * time.Millisecond)
		}
		command(`{"type": "answer", "step": %d, "answer": {"note": "What I saw.", "stage": 2}}`, step)
	}
}

func megabytesOf(v rig.Visitor) (total int) {
	var sessions []struct{ Bytes int }
	rig.Must(0, json.Unmarshal(rig.Must(v.Fetch("GET", "/api/sessions", "", nil)), &sessions))
	for _, s := range sessions {
		total += s.Bytes
	}
	return total / 1e6
}
