package main

import (
	"bytes"
	"fmt"
	"log"
	"math/rand/v2"
	"sync"
	"time"

	"autoencoder-playground/bench/rig"
)

// worker changes a session and uploads images as fast as it can, and remembers what was acknowledged.
type worker struct {
	rig.Visitor
	path     string
	last     rig.Message
	uploads  []string
	lostMost int // steps
}

// kills ends the server with kill -9 at random moments, while sessions train, save and take uploads.
func kills(data string, n int) {
	server := rig.Start(*binary, "127.0.0.1:0", data)
	defer func() { server.Kill() }()
	workers := make([]*worker, 3)
	for i, experiment := range []string{
		`{"epochs": 9999, "runs": [{"layers": [8]}, {"layers": [128]}]}`,
		`{"epochs": 9999, "dataset": "fashion", "layers": [96, 16], "tied": false, "pretrain": 3, "hidden": "sigmoid", "beta": 0.1}`,
		`{"epochs": 9999, "dataset": "photos", "layers": [300], "schedule": "cosine"}`,
	} {
		w := &worker{Visitor: rig.NewVisitor(server.Host)}
		w.path, workers[i] = "/api/sessions/"+rig.Must(w.Ask("/api/sessions", experiment)).ID, w
		rig.Must(w.Ask(w.path+"/commands", `{"type": "pace", "pace": "full"}`))
		w.last = rig.Must(w.Ask(w.path+"/commands", `{"type": "play"}`))
	}
	each := func(do func(*worker)) *sync.WaitGroup {
		var group sync.WaitGroup
		for _, w := range workers {
			group.Go(func() { do(w) })
		}
		return &group
	}
	for range n {
		working := each((*worker).work)
		time.Sleep(rand.N(1500 * time.Millisecond))
		server.Kill()
		working.Wait()
		server = rig.Start(*binary, server.Host, data)
		each((*worker).check).Wait()
	}
	each((*worker).compareWithAnUnbrokenRun).Wait()
	for _, w := range workers {
		fmt.Printf("it has all of its %d commands and %d uploads, and after %d steps the weights of an unbroken run; the most steps lost in a kill were %d\n",
			w.last.Revision, len(w.uploads), w.last.Step, w.lostMost)
	}
}

func (w *worker) work() {
	images := append(rig.IDXHeader(8192, 32, 32), make([]byte, 8<<20)...)
	for err := error(nil); err == nil; time.Sleep(rand.N(100 * time.Millisecond)) {
		var answer rig.Message
		switch rand.IntN(8) {
		case 0:
			if answer, err = w.Upload("black-idx", images); err == nil {
				w.uploads = append(w.uploads, answer.ID)
			}
			continue
		case 1:
			answer, err = w.Ask(w.path+"/commands", fmt.Sprintf(`{"type": "set", "set": {"level": 0.%d}}`, 1+rand.IntN(8)))
		default:
			answer, err = w.Ask(w.path, "")
		}
		if err == nil {
			w.last = answer
		}
	}
}

func (w *worker) check() {
	state := rig.Must(w.Ask(w.path, ""))
	if state.Revision < w.last.Revision || !state.Owner || state.Status != "running" ||
		state.Revision == w.last.Revision && !bytes.Equal(state.Experiment, w.last.Experiment) {
		log.Panicf("the session was %+v, and has become %+v", w.last, state)
	}
	w.lostMost, w.last = max(w.lostMost, w.last.Step-state.Step), state
	listed := rig.Must(w.Fetch("GET", "/api/uploads", "", nil))
	for i, id := range w.uploads {
		if !bytes.Contains(listed, []byte(id)) {
			log.Panic("an upload is lost")
		} else if i >= len(w.uploads)-2 {
			rig.Must(w.Ask("/api/uploads/"+id, ""))
		}
	}
}

// compareWithAnUnbrokenRun trains a new session on the same experiment, and brings both to the same step.
func (w *worker) compareWithAnUnbrokenRun() {
	command := func(path, kind string) rig.Message { return rig.Must(w.Ask(path+"/commands", `{"type": `+kind+`}`)) }
	w.last = command(w.path, `"pause"`)
	other := "/api/sessions/" + rig.Must(w.Ask("/api/sessions", string(w.last.Experiment))).ID
	command(other, `"pace", "pace": "full"`)
	step := 0
	for step < w.last.Step {
		command(other, `"play"`)
		time.Sleep(time.Duration(min(1000, (w.last.Step-step)/20)) * time.Millisecond)
		step = command(other, `"pause"`).Step
	}
	for w.last.Step < step {
		w.last = command(w.path, `"step"`)
	}
	weights := func(path string) []byte { return rig.Must(w.Fetch("GET", path+"/files/run-0.safetensors", "", nil)) }
	if !bytes.Equal(weights(w.path), weights(other)) {
		log.Panic("the weights differ from an unbroken run's")
	}
}
