package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"autoencoder-playground/bench/rig"
)

const arrivals, lesson = 10 * time.Second, 45 * time.Second

// class has students open the page within ten seconds. Every other one then changes a setting now and then.
func class(data string, n int) { classBeside(data, n, func(string, *sync.WaitGroup) {}) }

func classBeside(data string, n int, startOthers func(host string, busy *sync.WaitGroup)) {
	server := rig.Start(*binary, "127.0.0.1:0", data)
	defer server.Kill()
	var attending sync.WaitGroup
	before := alone(server)
	startOthers(server.Host, &attending)
	start, written, students := time.Now(), server.Written(), make([]student, n)
	for i := range students {
		attending.Go(func() {
			time.Sleep(rand.N(arrivals))
			students[i] = attend(server.Host, i%2 == 0, start.Add(arrivals), start.Add(lesson))
		})
	}
	attending.Wait()
	fmt.Printf("most memory: %d MB; written: %.1f MB a second\n", server.Memory("VmHWM"), float64(server.Written()-written)/lesson.Seconds())

	var pictures, waits, decibels, commands, downloads []time.Duration
	var speeds []float64
	total, refused, failed := 0.0, 0, 0
	for _, s := range students {
		switch {
		case isFull(s.err):
			refused++
		case s.err != nil:
			failed++
			fmt.Println(s.err)
		default:
			pictures, waits, commands = append(pictures, s.firstPicture), append(waits, s.longestWait), append(commands, s.commands...)
			decibels, speeds = append(decibels, cmp.Or(s.fifteenDecibels, time.Hour)), append(speeds, s.images/max(1, s.seconds))
			total, downloads = total+speeds[len(speeds)-1], append(downloads, s.downloads...)
		}
	}
	fmt.Printf("%d served, %d refused with a message, %d errors\n", len(speeds), refused, failed)
	fmt.Println("first picture:", spread(pictures))
	fmt.Println("longest wait for a frame:", spread(waits))
	for name, times := range map[string][]time.Duration{"commands": commands, "downloads of curves.csv": downloads} {
		fmt.Printf("%d %s: 99th percentile %v; %s\n", len(times), name, percentile(times, 99).Round(time.Millisecond), spread(times))
	}
	fmt.Println("the widest run passes 15 dB:", spread(decibels))
	fmt.Printf("the slowest has %.0f%% of the mean speed\n", 100*percentile(speeds, 0)*float64(len(speeds))/total)

	server.Kill()
	server = rig.Start(*binary, "127.0.0.1:0", data)
	defer server.Kill()
	one := (before + alone(server)) / 2
	fmt.Printf("together: %.0f images a second, %.0f%% of the %.0f of one session alone\n", total, 100*total/one, one)
}

func isFull(err error) bool {
	refusal, _ := errors.AsType[rig.Refusal](err)
	return refusal.Status == http.StatusTooManyRequests
}

func spread(times []time.Duration) string {
	return fmt.Sprintf("median %v, worst %v", percentile(times, 50).Round(time.Millisecond), percentile(times, 100).Round(time.Millisecond))
}

// alone returns the speed of the opening experiment at full pace, with one viewer.
func alone(server *rig.Server) (imagesPerSecond float64) {
	v := teach(server, "full")
	defer v.Close()
	start := time.Now()
	return v.Until(func(m rig.Message) bool { return m.Status == "finished" }).Images / time.Since(start).Seconds()
}

func teach(server *rig.Server, pace string) *rig.Viewer {
	visitor := rig.NewVisitor(server.Host)
	v := rig.Must(visitor.Watch(rig.Must(visitor.Ask("/api/sessions", rig.Opening)).ID, *density))
	rig.Must(0, errors.Join(v.Send(`{"type": "pace", "pace": %q}`, pace), v.Send(`{"type": "play"}`)))
	return v
}
