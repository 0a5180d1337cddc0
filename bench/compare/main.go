// Command compare measures the playground, PyTorch and JAX on the same experiment files, taking turns so
// that all meet the same machine. It needs Linux, for taskset. docs/performance.md says how to run it.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"autoencoder-playground/internal/kernel"
)

var (
	python  = flag.String("python", "python3", "a Python that has torch, jax and optax")
	rounds  = flag.Int("rounds", 7, "how many times to measure each; the median is reported")
	shapes  = flag.Int("shapes", 0, "also measure this many random shapes")
	conv    = flag.Bool("conv", false, "make the random shapes convolutional")
	avx2    = flag.Bool("avx2", false, "hold all to AVX2, on a processor that has AVX-512")
	seed    = flag.Uint64("seed", 1, "of the random shapes")
	seconds = flag.Float64("seconds", 1, "how long to measure each time")
)

func main() {
	flag.Parse()
	folder, err := os.MkdirTemp("", "compare")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	binary := filepath.Join(folder, "playground")
	output(nil, "go", "build", "-o", binary, "./cmd/playground")

	instructions := kernel.Name()
	if *avx2 {
		holdToAVX2(folder)
		instructions = "AVX2"
	}

	fmt.Printf("Images a second, with %s kernels:\n\n", instructions)
	fmt.Println("| Workload | PyTorch, 1 core | PyTorch, 2 | JAX, 1 core | JAX, 2 | Playground, 1 core | Playground, 2 | Ratio to the best peer |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for _, path := range flag.Args() {
		row(binary, path, "`"+strings.TrimSuffix(filepath.Base(path), ".json")+"`")
	}
	var ratios []float64
	random, path := rand.New(rand.NewPCG(*seed, 0)), filepath.Join(folder, "shape.json")
	draw := randomDense
	if *conv {
		draw = randomConvolutional
	}
	for range *shapes {
		text, name := draw(random)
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

// measure returns each contender's median speed, in the order of the table. The machine's own speed drifts,
// so they take many short turns.
func measure(binary, path string) (medians []float64) {
	var contenders []func() line
	for _, program := range []string{"torch", "jax"} {
		for _, cores := range []string{"0", "0,1"} {
			turn, stop := peer(program, cores, path)
			defer stop()
			contenders = append(contenders, turn)
		}
	}
	contenders = append(contenders, ours(binary, "0", path), ours(binary, "0,1", path))
	speeds := make([][]float64, len(contenders))
	for range *rounds {
		for i, turn := range contenders {
			done := turn()
			speeds[i] = append(speeds[i], done.Images/done.Seconds)
		}
	}
	for _, measured := range speeds {
		slices.Sort(measured)
		medians = append(medians, measured[len(measured)/2])
	}
	return medians
}
