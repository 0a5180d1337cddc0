// Command stream measures the playground through the page's own protocol, as one viewer with the page's
// opening figures. It needs Linux, for /proc. docs/performance.md says how to run it.
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

const sweep = `{"runs": [{"layers": [2]}, {"layers": [8]}, {"layers": [32]}, {"layers": [128]}]}`

var (
	binary  = flag.String("playground", "playground", "the program to measure")
	density = flag.Float64("density", 1, "of the viewer's screen")
)

// opening is what the page watches at 1440×900: a name, a run, a width and a height.
var opening = [][4]any{
	{"clean", 2, 116, 112}, {"noisy", 2, 140, 112}, {"code", 2, 140, 112}, {"answer", 2, 116, 112}, {"triples", -1, 650, 350}, {"loss", -1, 434, 350},
	{"filters", 0, 270, 130}, {"filters", 1, 270, 130}, {"filters", 2, 270, 130}, {"filters", 3, 270, 130},
}

func check[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func main() {
	flag.Parse()
	server := exec.Command(*binary, "--addr", "127.0.0.1:0")
	printed, start := check(server.StdoutPipe()), time.Now()
	check(0, server.Start())
	defer server.Process.Kill() //nolint:errcheck // it may have ended already
	_, host, _ := strings.Cut(strings.TrimSpace(check(bufio.NewReader(printed).ReadString('\n'))), "http://")
	check(http.Get("http://" + host)).Body.Close() //nolint:bodyclose // it is
	fmt.Printf("start to serving: %d ms\n", time.Since(start).Milliseconds())

	v := join(host, sweep)
	v.until(func(m message) bool { return m.Name == "triples" })
	fmt.Printf("start to the first reconstructions: %d ms\n", time.Since(start).Milliseconds())
	images, frames := v.atFullPace(func(m message) bool { return m.Status == "finished" })
	ours := commandLine()
	fmt.Printf("at full pace: %.0f images a second, %.0f%% of the command line's %.0f; %.1f frames a second\n", images, 100*images/ours, ours, frames)
	v.send(`{"type": "set", "set": {"epochs": 1000}}`)
	fmt.Println("a command's effect, during training:", v.commandLatencies())
	v.send(`{"type": "pause"}`)
	time.Sleep(time.Second)
	ticks := processorTicks(server)
	time.Sleep(5 * time.Second)
	fmt.Printf("paused for 5 s: %d ms of processor time; most memory: %s\n", 10*(processorTicks(server)-ticks), status(server, "VmHWM:"))

	v = join(host, strings.Replace(sweep, "{", `{"train_size": 500, "epochs": 1500, `, 1))
	_, early := v.atFullPace(func(m message) bool { return m.Epoch > 500 })
	v.until(func(m message) bool { return m.Epoch > 1000 })
	_, late := v.atFullPace(func(m message) bool { return m.Status == "finished" })
	fmt.Printf("frames a second in epochs 1 to 500, and after 1,000: %.1f, %.1f\n", early, late)
}

type message struct {
	Type, ID, Name, Status, Alt string
	Images, Epoch               float64
}

type viewer struct{ *websocket.Conn }

func join(host, experiment string) viewer {
	jar := check(cookiejar.New(nil))
	response := check((&http.Client{Jar: jar}).Post("http://"+host+"/api/sessions", "", strings.NewReader(experiment))) //nolint:bodyclose // it is
	defer response.Body.Close()
	var state message
	check(0, json.NewDecoder(response.Body).Decode(&state))
	conn, _, err := (&websocket.Dialer{Jar: jar}).Dial("ws://"+host+"/api/sessions/"+state.ID+"/stream?figures=none", nil) //nolint:bodyclose // gorilla does
	v := viewer{check(conn, err)}
	for id, f := range opening {
		v.send(fmt.Sprintf(`{"type": "watch", "id": "%d", "figure": {"name": %q, "run": %d, "width": %d, "height": %d, "density": %v, "type": 12, "bare": true}}`,
			id, f[0], f[1], f[2], f[3], *density))
	}
	return v
}

func (v viewer) send(text string) { check(0, v.WriteMessage(websocket.TextMessage, []byte(text))) }

func (v viewer) until(reached func(message) bool) message {
	for {
		var m message
		kind, data, err := v.ReadMessage()
		if check(kind, err) == websocket.TextMessage && json.Unmarshal(data, &m) == nil && reached(m) {
			return m
		}
	}
}

// atFullPace plays until a state is reached. Its frame rate is the lower of two figures'.
func (v viewer) atFullPace(reached func(message) bool) (imagesPerSecond, framesPerSecond float64) {
	v.send(`{"type": "pace", "pace": "full"}`)
	v.send(`{"type": "play"}`)
	start, frames := time.Now(), map[string]float64{}
	last := v.until(func(m message) bool {
		frames[m.ID]++
		return reached(m)
	})
	seconds := time.Since(start).Seconds()
	return last.Images / seconds, min(frames["4"], frames["9"]) / seconds
}

// commandLatencies changes the noise again and again, and waits for the reconstructions that show it.
func (v viewer) commandLatencies() string {
	var times []time.Duration
	for percent := 11; percent < 90; percent += 2 {
		start := time.Now()
		v.send(fmt.Sprintf(`{"type": "set", "set": {"level": 0.%d, "test_level": 0.%[1]d}}`, percent))
		v.until(func(m message) bool {
			return m.Name == "triples" && strings.Contains(m.Alt, fmt.Sprint("σ = 0.", percent))
		})
		times = append(times, time.Since(start))
		v.until(func(message) bool { return time.Since(start) > 137*time.Millisecond })
	}
	slices.Sort(times)
	return fmt.Sprintf("median %d ms, worst of %d: %d ms", times[len(times)/2].Milliseconds(), len(times), times[len(times)-1].Milliseconds())
}

func commandLine() (imagesPerSecond float64) {
	train := exec.Command(*binary, "train", "-", "--json")
	train.Stdin = strings.NewReader(sweep)
	lines := strings.Split(strings.TrimSpace(string(check(train.Output()))), "\n")
	var last struct{ Images, Seconds float64 }
	check(0, json.Unmarshal([]byte(lines[len(lines)-1]), &last))
	return last.Images / last.Seconds
}

func processorTicks(server *exec.Cmd) (ticks int) {
	var user, system int
	fields := strings.Fields(string(check(os.ReadFile(fmt.Sprintf("/proc/%d/stat", server.Process.Pid)))))
	check(fmt.Sscan(fields[13]+" "+fields[14], &user, &system))
	return user + system
}

func status(server *exec.Cmd, name string) string {
	_, rest, _ := strings.Cut(string(check(os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Pid)))), name)
	return strings.Join(strings.Fields(rest)[:2], " ")
}
