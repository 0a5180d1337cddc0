// Command features times each data set, figure and export through the API, and each kind of training and import
// on the command line, small and large. docs/performance.md says how to run it.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"autoencoder-playground/bench/rig"
)

var binary = flag.String("playground", "playground", "the program to measure")

func main() {
	flag.Parse()
	folder := rig.Must(os.MkdirTemp("", "features"))
	defer os.RemoveAll(folder)
	timeImports(folder)
	timeTraining()

	server := rig.Start(*binary, "127.0.0.1:0", filepath.Join(folder, "data"))
	defer server.Kill()
	visitor := rig.NewVisitor(server.Host)
	colour := rig.Must(visitor.Upload("colour-idx", idx(2000, 64, 64, 3))).ID
	for _, experiment := range []string{
		rig.Opening,
		`{"dataset": "spiral", "layers": [64, 64], "level": 0.04}`,
		`{"dataset": "photos", "patch": 32, "layers": [64]}`,
		`{"dataset": "fashion", "layers": [1000, 500, 250], "hidden": "sigmoid", "beta": 1, "runs": [{}, {"labels": 1000}]}`,
		`{"dataset": "` + colour + `", "layers": [128]}`,
	} {
		timeSession(visitor, experiment)
	}
}

// timing is how long something took, in milliseconds.
type timing struct {
	name string
	took int64
}

func timed(name string, do func()) timing {
	start := time.Now()
	do()
	return timing{name, time.Since(start).Milliseconds()}
}

func report(what string, timings []timing) {
	slices.SortFunc(timings, func(a, b timing) int { return int(b.took - a.took) })
	var words []string
	for _, t := range timings {
		words = append(words, fmt.Sprint(t.name, " ", t.took))
	}
	fmt.Printf("  %s, ms: %s\n", what, strings.Join(words, ", "))
}

// timeSession draws every figure at a card's size after each of two steps. The first also fits the baselines.
func timeSession(visitor rig.Visitor, experiment string) {
	var state rig.Message
	opening := timed("", func() { state = rig.Must(visitor.Ask("/api/sessions", experiment)) })
	path := "/api/sessions/" + state.ID
	fmt.Printf("%s opens in %d ms\n", experiment, opening.took)
	for _, what := range []string{"figures at first", "figures later"} {
		rig.Must(visitor.Ask(path+"/commands", `{"type": "step"}`))
		var timings []timing
		for run, r := range state.Runs {
			for _, name := range r.Figures {
				if !slices.ContainsFunc(timings, func(t timing) bool { return t.name == name }) {
					query := "?width=650&height=350&density=1&type=12&bare=true&baselines=true&off=true"
					if run > 0 {
						query += fmt.Sprint("&run=", run)
					}
					timings = append(timings, timed(name, func() { rig.Must(visitor.Fetch("GET", path+"/figures/"+name+".png"+query, "", nil)) }))
				}
			}
		}
		report(what, timings)
	}
	var files []struct {
		Name string
		Run  int
	}
	var timings []timing
	rig.Must(0, json.Unmarshal(rig.Must(visitor.Fetch("GET", path+"/files", "", nil)), &files))
	for _, file := range files {
		if file.Run <= 0 {
			timings = append(timings, timed(file.Name, func() { rig.Must(visitor.Fetch("GET", path+"/files/"+file.Name, "", nil)) }))
		}
	}
	report("exports", timings)
}
