// Command browser measures the page in headless Chromium. docs/performance.md says how to run it.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/chromedp/chromedp"

	"autoencoder-playground/bench/rig"
)

var binary = flag.String("playground", "playground", "the program to measure")

//go:embed measure.js
var script string

func main() {
	flag.Parse()
	data := rig.Must(os.MkdirTemp("", "browser"))
	defer os.RemoveAll(data)
	server := rig.Start(*binary, "127.0.0.1:0", data)
	defer server.Kill()
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU)...)
	defer stop()
	tab, _ := chromedp.NewContext(allocator)

	var openings []float64
	for range 5 {
		rig.Must(0, chromedp.Do(tab, chromedp.EmulateViewport(1440, 900), chromedp.Navigate("http://"+server.Host), chromedp.Evaluate[chromedp.Void](script)))
		openings = append(openings, measure(tab, "opening()")[0])
		measure(tab, "pause()")
	}
	fmt.Printf("from opening the page to all its figures, the first time and four more: %.0f ms\n", openings)

	pace := measure(tab, "watchable()")
	fmt.Printf("the opening experiment at the watchable pace: %.1f s, at %.1f frames a second or more\n", pace[0], pace[1])

	for _, tool := range []string{"Walk", "Draw", "Code map", "Build up", "Slow motion", "Sliders", "One unit", "Timeline"} {
		times := slices.Sorted(slices.Values(measure(tab, fmt.Sprintf("latencies(%q)", tool))))
		fmt.Printf("%s: median %.0f ms, worst of %d: %.0f ms\n", tool, times[len(times)/2], len(times), slices.Max(times))
	}
}

// measure calls a function of measure.js in the page.
func measure(tab context.Context, call string) []float64 {
	return rig.Must(chromedp.Run(tab, chromedp.Evaluate[[]float64](call, chromedp.EvalAwaitPromise)))
}
