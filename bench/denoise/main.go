// Command denoise scores saved weights on a folder of clean pictures, as results on BSD68 are published: it adds Gaussian
// noise without clipping, clips the answer, and averages the pictures' PSNRs. docs/cleaning.md says how to run it.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"autoencoder-playground/bench/rig"
	"autoencoder-playground/internal/ae"
	"autoencoder-playground/internal/baseline"
	"autoencoder-playground/internal/config"
	"autoencoder-playground/internal/dataset/data"
	"autoencoder-playground/internal/denoise"
	"autoencoder-playground/internal/export"
	"autoencoder-playground/internal/importer"
	"autoencoder-playground/internal/train"
)

var (
	sigma   = flag.Float64("sigma", 25, "of the noise, where white is 255")
	seed    = flag.Int("seed", 1, "of the noise")
	filters = flag.Bool("filters", false, "also score the blur and the median, each tuned on every picture")
)

func main() {
	flag.Parse()
	if flag.NArg() != 2 || !(*sigma > 0) {
		log.Fatal("usage: go run ./bench/denoise [-sigma 25] [-seed 1] [-filters] WEIGHTS FOLDER")
	}
	model := rig.Must(export.ReadModel(rig.Must(os.ReadFile(flag.Arg(0))), nil, train.NewLoader(data.Files)))
	noise := config.Corruption{Noise: denoise.NoiseNamed("gaussian"), Level: *sigma / 255}
	sums, count := map[string]float64{}, 0
	for _, file := range rig.Must(os.ReadDir(flag.Arg(1))) {
		content, _ := os.ReadFile(filepath.Join(flag.Arg(1), file.Name())) // what cannot be read is no picture
		picture, err := importer.Whole(content, nil)
		if err != nil {
			log.Printf("left out %s: %v", file.Name(), err)
			continue
		}
		in := denoise.Input{Picture: picture, Added: noise, Key: ae.Key(*seed).With(count)}
		methods := map[string]denoise.Method{"network": rig.Must(model.Given(noise).Method(picture.Shape)), "noisy": denoise.Unchanged}
		if *filters {
			methods["blur"], methods["median"] = denoise.Filter(baseline.Blurs, in, noise), denoise.Filter(baseline.Medians, in, noise)
		}
		for name, method := range methods {
			sums[name] += rig.Must(denoise.Job{Input: in, Method: method}.Run(context.Background())).PSNR
		}
		count++
	}
	fmt.Printf("%d pictures, σ = %v/255\n", count, *sigma)
	for _, name := range []string{"noisy", "median", "blur", "network"} {
		if sum, ok := sums[name]; ok {
			fmt.Printf("%-8s %.3f dB\n", name, sum/float64(count))
		}
	}
}
