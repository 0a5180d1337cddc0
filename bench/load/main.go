// Command load puts a playground under the loads of a classroom, through the page's own protocol.
// docs/performance.md says how to run it.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"

	"autoencoder-playground/bench/rig"
)

var (
	binary  = flag.String("playground", "playground", "the program to measure")
	count   = flag.Int("n", 0, "how many students, viewers, kills or minutes, if not the usual number")
	density = flag.Float64("density", 1, "of the visitors' screens")
)

var loads = map[string]struct {
	usual int
	run   func(data string, n int)
}{"class": {60, class}, "neighbours": {60, neighbours}, "term": {8, term}, "viewers": {300, viewers}, "kills": {50, kills}, "soak": {15, soak}}

func main() {
	flag.Parse()
	for _, name := range flag.Args() {
		load, ok := loads[name]
		if !ok {
			log.Fatal("the loads are class, neighbours, term, viewers, kills and soak")
		}
		data := rig.Must(os.MkdirTemp("", "load"))
		fmt.Printf("== %s, %d\n", name, cmp.Or(*count, load.usual))
		load.run(data, cmp.Or(*count, load.usual))
		rig.Must(0, os.RemoveAll(data))
	}
}

func percentile[T cmp.Ordered](values []T, percent int) (value T) {
	if len(values) == 0 {
		return value
	}
	return slices.Sorted(slices.Values(values))[(len(values)-1)*percent/100]
}
