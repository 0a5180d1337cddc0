package main

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"autoencoder-playground/bench/rig"
)

// student is what one visitor met with.
type student struct {
	err                        error
	firstPicture, longestWait  time.Duration // for reconstructions
	fifteenDecibels            time.Duration
	commands, downloads        []time.Duration
	images, seconds, firstSeen float64 // trained while the whole class was there
}

// attend opens the page, which presses play, and stays until a time. A student who is active also sends a
// command every five seconds or so, which makes the server keep the session. The others download their curves.
func attend(host string, active bool, measureFrom, until time.Time) (s student) {
	opened, visitor := time.Now(), rig.NewVisitor(host)
	defer visitor.CloseIdleConnections()
	s.err = visitor.LoadPage()
	if s.err != nil {
		return s
	}
	state, err := visitor.Ask("/api/sessions?passing=true", rig.Opening)
	for isFull(err) && time.Until(until) > 10*time.Second { // as the page does
		time.Sleep(5*time.Second + rand.N(5*time.Second))
		state, err = visitor.Ask("/api/sessions?passing=true", rig.Opening)
	}
	if err != nil {
		return student{err: err}
	}
	v, err := visitor.Watch(state.ID, *density)
	if err != nil {
		return student{err: err}
	}
	defer v.Close()
	var sent sync.Map
	go func() {
		sent.Store(1, time.Now())
		for ref, err := 2, v.Send(`{"type": "play", "ref": 1}`); err == nil && active; ref++ {
			time.Sleep(rand.N(10 * time.Second))
			sent.Store(ref, time.Now())
			err = v.Send(`{"type": "set", "set": {"rate": %v}, "ref": %d}`, []float64{0.002, 0.003}[ref%2], ref)
		}
	}()
	if !active {
		downloads := make(chan []time.Duration)
		go func(id string) { downloads <- download(visitor, id, until) }(state.ID)
		defer func() { s.downloads = <-downloads }()
	}
	_ = v.SetReadDeadline(until)
	var lastPicture, firstCounted time.Time
	for state.Status != "finished" {
		text, err := v.NextText()
		switch id := rig.FrameID(text); {
		case err != nil:
			s.longestWait = max(s.longestWait, time.Since(lastPicture))
			if time.Now().Before(until) {
				s.err = err
			}
			return s
		case id == "triples" && lastPicture.IsZero():
			s.firstPicture, lastPicture = time.Since(opened), time.Now()
		case id == "triples":
			s.longestWait, lastPicture = max(s.longestWait, time.Since(lastPicture)), time.Now()
		case id == "":
			state = (rig.Message{})
			if json.Unmarshal(text, &state) != nil || state.Type == "error" {
				return student{err: errors.New(string(text))}
			}
			if at, ok := sent.Load(state.Ref); ok {
				s.commands = append(s.commands, time.Since(at.(time.Time)))
			}
			if s.fifteenDecibels == 0 && state.Runs[3].PSNR > 15 {
				s.fifteenDecibels = time.Since(opened)
			}
			if firstCounted.IsZero() && time.Now().After(measureFrom) {
				firstCounted, s.firstSeen = time.Now(), state.Images
			} else if !firstCounted.IsZero() {
				s.images, s.seconds = state.Images-s.firstSeen, time.Since(firstCounted).Seconds()
			}
		}
	}
	time.Sleep(time.Until(until))
	return s
}

func download(v rig.Visitor, id string, until time.Time) (times []time.Duration) {
	for time.Sleep(rand.N(10 * time.Second)); time.Now().Before(until); time.Sleep(min(time.Until(until), rand.N(10*time.Second))) {
		start := time.Now()
		rig.Must(v.Fetch("GET", "/api/sessions/"+id+"/files/curves.csv", "", nil))
		times = append(times, time.Since(start))
	}
	return times
}
