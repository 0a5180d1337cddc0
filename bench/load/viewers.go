package main

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"autoencoder-playground/bench/rig"
)

// viewers has many follow one session at the default pace, and a few more connect and never read.
func viewers(data string, n int) {
	const stalled = 10
	server := rig.Start(*binary, "127.0.0.1:0", data)
	defer server.Kill()
	teacher := teach(server, "watchable")
	defer teacher.Close()
	train := func() time.Duration {
		start := time.Now()
		teacher.Until(func(m rig.Message) bool { return m.Status == "finished" })
		return time.Since(start)
	}
	unwatched := train()
	rig.Must(0, teacher.Send(`{"type": "reset"}`))
	id := teacher.Until(func(m rig.Message) bool { return m.Status == "paused" }).ID

	var watching sync.WaitGroup
	crowd, frames := make([]*rig.Viewer, n+stalled), make([]map[string]float64, n)
	for i := range crowd {
		crowd[i] = rig.Must(rig.NewVisitor(server.Host).Watch(id, *density))
		if i < n {
			frames[i] = map[string]float64{}
			watching.Go(func() {
				for text, err := crowd[i].NextText(); err == nil; text, err = crowd[i].NextText() {
					frames[i][rig.FrameID(text)]++
				}
			})
		}
	}
	rig.Must(0, teacher.Send(`{"type": "play"}`))
	watched := train()
	for _, v := range crowd {
		_ = v.Close()
	}
	watching.Wait()
	var rates []float64
	for _, count := range frames {
		rates = append(rates, (min(count["triples"], count["filters"])-1)/watched.Seconds())
	}
	fmt.Printf("frames a second: median %.1f, least %.1f\n", percentile(rates, 50), slices.Min(rates))
	fmt.Printf("the training takes %.1f s, and %.1f s with no viewers; most memory: %d MB\n", watched.Seconds(), unwatched.Seconds(), server.Memory("VmHWM"))
}
