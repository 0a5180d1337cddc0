package main

import (
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"autoencoder-playground/bench/rig"
)

// neighbours is a class beside visitors whose networks are near the largest allowed. Two sit paused with their pages
// open. A third downloads everything again and again or, in a second class, steps and resets.
func neighbours(data string, n int) {
	beside := func(experiment, name string, act func(v rig.Visitor, path string) error) {
		classBeside(data, n, func(host string, busy *sync.WaitGroup) {
			for range 2 {
				sitPaused(host, `{"layers": [4096, 2400]}`)
			}
			busy.Go(func() { repeat(host, experiment, time.Now().Add(lesson), name, act) })
		})
	}
	beside(`{"layers": [4096, 2400]}`, "results.zip", downloadAll)
	beside(`{"layers": [4096, 4096, 1200]}`, "step and reset", stepAndReset)
}

// sitPaused keeps its page open for as long as the server runs.
func sitPaused(host, experiment string) {
	v := rig.NewVisitor(host)
	id := rig.Must(v.Ask("/api/sessions", experiment)).ID
	rig.Must(v.Ask("/api/sessions/"+id+"/commands", `{"type": "step"}`))
	tab := rig.Must(v.Watch(id, 1))
	go func() {
		for err := error(nil); err == nil; {
			_, err = tab.NextText()
		}
	}()
}

func repeat(host, experiment string, until time.Time, name string, act func(v rig.Visitor, path string) error) {
	v, id, done, refused := rig.NewVisitor(host), "", 0, 0
	for time.Now().Before(until) {
		var err error
		if id == "" {
			var state rig.Message
			state, err = v.Ask("/api/sessions", experiment)
			id = state.ID
		} else if err = act(v, "/api/sessions/"+id); err == nil {
			done++
		}
		if isFull(err) {
			refused++
			time.Sleep(time.Second)
		} else {
			rig.Must(0, err)
		}
	}
	fmt.Printf("%s of %s: done %d times, and refused with a message %d times\n", name, experiment, done, refused)
}

func downloadAll(v rig.Visitor, path string) error {
	response, err := v.Get("http://" + v.Host + path + "/files/results.zip")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err = io.Copy(io.Discard, response.Body); response.StatusCode != http.StatusOK {
		return rig.Refusal{Status: response.StatusCode}
	}
	return err
}

func stepAndReset(v rig.Visitor, path string) error {
	_, err := v.Ask(path+"/commands", `{"type": "step"}`)
	if err == nil {
		_, err = v.Ask(path+"/commands", `{"type": "reset"}`)
	}
	return err
}
