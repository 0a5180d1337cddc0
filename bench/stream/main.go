// Command stream measures the playground through the page's own protocol, as one viewer with the page's
// opening figures. docs/performance.md says how to run it.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"autoencoder-playground/bench/rig"
)

var (
	binary  = flag.String("playground", "playground", "the program to measure")
	density = flag.Float64("density", 1, "of the viewer's screen")
)

func finished(m rig.Message) bool { return m.Status == "finished" }

func main() {
	flag.Parse()
	data := rig.Must(os.MkdirTemp("", "stream"))
	defer os.RemoveAll(data)
	start := time.Now()
	server := rig.Start(*binary, "127.0.0.1:0", data)
	defer server.Kill()
	rig.Must(rig.NewVisitor(server.Host).Fetch("GET", "/", "", nil))
	fmt.Printf("start to serving: %d ms\n", time.Since(start).Milliseconds())

	v := join(server, rig.Opening)
	v.Until(func(m rig.Message) bool { return m.ID == "triples" })
	fmt.Printf("start to the first reconstructions: %d ms\n", time.Since(start).Milliseconds())
	var shares, rates []float64
	for range 7 { // in turns, since the machine's own speed drifts
		v.send(`{"type": "reset", "ref": 1}`)
		v.Until(func(m rig.Message) bool { return m.Ref == 1 })
		images, frames := v.atFullPace(finished)
		shares, rates = append(shares, 100*images/commandLine()), append(rates, frames)
	}
	slices.Sort(shares)
	fmt.Printf("at full pace: %.0f%% of the command line's speed (median of %.0f); at least %.1f frames a second\n", shares[len(shares)/2], shares, slices.Min(rates))
	v.send(`{"type": "set", "set": {"epochs": 1000}}`)
	fmt.Println("a command's effect, during training:", v.commandLatencies())
	v.send(`{"type": "pause"}`)
	time.Sleep(2 * time.Second)
	before := server.ProcessorTime()
	time.Sleep(5 * time.Second)
	fmt.Printf("paused for 5 s: %v of processor time; most memory: %d MB\n", server.ProcessorTime()-before, server.Memory("VmHWM"))

	v = join(server, strings.Replace(rig.Opening, "{", `{"train_size": 500, "epochs": 1500, `, 1))
	_, early := v.atFullPace(func(m rig.Message) bool { return m.Epoch > 500 })
	v.Until(func(m rig.Message) bool { return m.Epoch > 1000 })
	_, late := v.atFullPace(finished)
	fmt.Printf("frames a second in epochs 1 to 500, and after 1,000: %.1f, %.1f\n", early, late)
}

type viewer struct{ *rig.Viewer }

func join(server *rig.Server, experiment string) viewer {
	visitor := rig.NewVisitor(server.Host)
	return viewer{rig.Must(visitor.Watch(rig.Must(visitor.Ask("/api/sessions", experiment)).ID, *density))}
}

func (v viewer) send(format string, values ...any) { rig.Must(0, v.Send(format, values...)) }

// atFullPace plays until a state is reached. Its frame rate is the lower of two figures'.
func (v viewer) atFullPace(reached func(rig.Message) bool) (imagesPerSecond, framesPerSecond float64) {
	v.send(`{"type": "pace", "pace": "full"}`)
	v.send(`{"type": "play"}`)
	start, frames := time.Now(), map[string]float64{}
	var last rig.Message
	for !reached(last) {
		text := rig.Must(v.NextText())
		frames[rig.FrameID(text)]++
		if rig.FrameID(text) == "" {
			rig.Must(0, json.Unmarshal(text, &last))
		}
	}
	seconds := time.Since(start).Seconds()
	return last.Images / seconds, min(frames["triples"], frames["filters"]) / seconds
}

// commandLatencies changes the noise again and again, and waits for the reconstructions that show it.
func (v viewer) commandLatencies() string {
	var times []time.Duration
	for percent := 11; percent < 90; percent += 2 {
		start := time.Now()
		v.send(`{"type": "set", "set": {"level": 0.%d, "test_level": 0.%[1]d}}`, percent)
		v.Until(func(m rig.Message) bool {
			return m.ID == "triples" && strings.Contains(m.Alt, fmt.Sprint("σ = 0.", percent))
		})
		times = append(times, time.Since(start))
		v.Until(func(rig.Message) bool { return time.Since(start) > 137*time.Millisecond })
	}
	slices.Sort(times)
	return fmt.Sprintf("median %d ms, worst of %d: %d ms", times[len(times)/2].Milliseconds(), len(times), times[len(times)-1].Milliseconds())
}

func commandLine() (imagesPerSecond float64) {
	train := exec.Command(*binary, "train", "-", "--json")
	train.Stdin = strings.NewReader(rig.Opening)
	lines := strings.Split(strings.TrimSpace(string(rig.Must(train.Output()))), "\n")
	var last struct{ Images, Seconds float64 }
	rig.Must(0, json.Unmarshal([]byte(lines[len(lines)-1]), &last))
	return last.Images / last.Seconds
}
