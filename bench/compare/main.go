// Command compare measures the playground, PyTorch and JAX on the same experiment files, taking turns so
// that all meet the same machine. It needs Linux, for taskset. docs/performance.md says how to run it.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"autoencoder-playground/internal/kernel"
)

var (
	python  = flag.String("python", "python3", "a Python that has torch, jax and optax")
	rounds  = flag.Int("rounds", 3, "how many times to measure each; the median is reported")
	shapes  = flag.Int("shapes", 0, "also measure this many random shapes")
	seed    = flag.Uint64("seed", 1, "of the random shapes")
	seconds = flag.Float64("seconds", 3, "how long to measure each time")
)

// contender is a program on some of the cores.
type contender struct{ program, cores string }

var contenders = []contender{{"torch", "0"}, {"torch", "0,1"}, {"jax", "0"}, {"jax", "0,1"}, {"playground", "0"}, {"playground", "0,1"}}

func main() {
	flag.Parse()
	folder, err := os.MkdirTemp("", "compare")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	binary := filepath.Join(folder, "playground")
	output(nil, "go", "build", "-o", binary, "./cmd/playground")

	fmt.Printf("Images a second, with %s kernels:\n\n", kernel.Name())
	fmt.Println("| Workload | PyTorch, 1 core | PyTorch, 2 | JAX, 1 core | JAX, 2 | Playground, 1 core | Playground, 2 | Ratio to the best peer |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for _, path := range flag.Args() {
		row(binary, path, "`"+strings.TrimSuffix(filepath.Base(path), ".json")+"`")
	}
	var ratios []float64
	random, path := rand.New(rand.NewPCG(*seed, 0)), filepath.Join(folder, "shape.json")
	for range *shapes {
		text, name := randomShape(random)
		if err := os.WriteFile(path, text, 0o600); err != nil {
			log.Panic(err)
		}
		ratios = append(ratios, row(binary, path, name))
	}
	if len(ratios) > 0 {
		fmt.Printf("\nOn the random shapes the geometric mean is %.2f, and the least %.2f.\n", stat.GeometricMean(ratios, nil), slices.Min(ratios))
	}
}

// row prints a workload's speeds, and returns the ratio of ours on two cores to the best peer's.
func row(binary, path, name string) (ratio float64) {
	speeds := measure(binary, path)
	fmt.Printf("| %s |", name)
	for _, speed := range speeds {
		fmt.Printf(" %.0f |", speed)
	}
	ratio = speeds[5] / slices.Max(speeds[:4])
	fmt.Printf(" %.2f |\n", ratio)
	return ratio
}

// randomShape draws one to three odd widths up to 999 and a batch of 8 to 512, evenly in their logarithms.
func randomShape(random *rand.Rand) (experiment []byte, name string) {
	between := func(low, high float64) int { return int(low * math.Pow(high/low, random.Float64())) }
	layers := make([]int, 1+random.IntN(3))
	for l := range layers {
		layers[l] = between(2, 1000) | 1
	}
	slices.SortFunc(layers, func(a, b int) int { return b - a })
	batch, tied := between(8, 513), random.IntN(2) == 0
	hidden, noise := []string{"relu", "sigmoid"}[random.IntN(2)], []string{"none", "gaussian", "masking"}[random.IntN(3)]
	experiment, _ = json.Marshal(map[string]any{"layers": layers, "batch": batch, "tied": tied, "hidden": hidden, "noise": noise}) // plain values
	return experiment, fmt.Sprintf("%v, batch %d, %s, %s, tied %v", layers, batch, hidden, noise, tied)
}

// measure returns each contender's median speed.
func measure(binary, path string) (medians []float64) {
	speeds := make([][]float64, len(contenders))
	for range *rounds {
		for i, c := range contenders {
			if c.program == "playground" {
				speeds[i] = append(speeds[i], ours(binary, c.cores, path))
			} else {
				peer := output(nil, "taskset", "-c", c.cores, *python, "bench/throughput.py", c.program, path, "--seconds", fmt.Sprint(*seconds))
				speeds[i] = append(speeds[i], lastLine(peer).Speed)
			}
		}
	}
	for _, measured := range speeds {
		slices.Sort(measured)
		medians = append(medians, measured[len(measured)/2])
	}
	return medians
}

// ours trains for whole epochs: one, and then enough to fill the time if one does not.
func ours(binary, cores, path string) float64 {
	text, err := os.ReadFile(path)
	var experiment map[string]any
	if err != nil || json.Unmarshal(text, &experiment) != nil {
		log.Fatalf("cannot read %s", path)
	}
	train := func(epochs int) line {
		experiment["epochs"] = epochs
		text, _ := json.Marshal(experiment) // it came from JSON
		return lastLine(output(text, "taskset", "-c", cores, binary, "train", "-", "--json"))
	}
	last := train(1)
	if last.Seconds < *seconds {
		last = train(int(*seconds/last.Seconds) + 1)
	}
	return last.Images / last.Seconds
}

type line struct {
	Speed           float64 `json:"images_per_second"`
	Images, Seconds float64
}

func lastLine(text []byte) (last line) {
	lines := bytes.Split(bytes.TrimSpace(text), []byte("\n"))
	if err := json.Unmarshal(lines[len(lines)-1], &last); err != nil {
		log.Fatal(err)
	}
	return last
}

func output(input []byte, program string, args ...string) []byte {
	var messages bytes.Buffer
	command := exec.Command(program, args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &messages
	out, err := command.Output()
	if err != nil {
		log.Fatalf("%s: %v\n%s", command, err, &messages)
	}
	return out
}
